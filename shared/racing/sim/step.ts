// The simulation: a pure function of the state, the track and the inputs, with the same bits on every machine.
import type { Track } from '../track/track.ts';
import { type Body, readBody } from './bodies.ts';
import { settleBoosts } from './boosts.ts';
import { areNeighbours, findCarContacts, findWallContacts } from './contacts.ts';
import { applyForces } from './forces.ts';
import { type Input, NO_INPUT, released } from './input.ts';
import { solveContacts, type Touched } from './solver.ts';
import * as Car from './state.ts';
import { carCount, type SimState } from './state.ts';
import { STEP_S, STEPS_PER_TICK, TICKS_PER_S } from './time.ts';
import { roundToGrid } from './wire-grid.ts';

export { WALL } from './solver.ts';

// Local, for speed: see forces.ts.
const { FLAGS, GHOST, GONE, HEADING, HOLD, INPUT, INPUT_AGE, PHANTOM, SEGMENT, STRIDE, STUN, VX, VY, X, Y, YAW_RATE } =
  Car;

/** A missing input repeats the last for 250 ms: longer than a burst of loss, shorter than a braking zone. */
const REPEAT_TICKS = TICKS_PER_S / 4;

/** Neither call may run the simulation, whose scratch objects are in use. Only `stepped` may change the state. */
export interface SimObserver {
  /** After each of a tick's steps, counted from 0. The state is not yet rounded. */
  stepped?(stepIndex: number): void;
  touched?: Touched;
}

const moving: Body[] = [];

/** Runs one tick, on one input for each car, and leaves the state on the wire grid. */
export function advanceTick(state: SimState, track: Track, inputs: ArrayLike<Input>, observer?: SimObserver): void {
  for (let slot = 0, at = 0; at < state.length; slot++, at += STRIDE) {
    if (state[at + FLAGS] & (GONE | PHANTOM)) continue;
    takeInput(state, at, inputs[slot]);
    settleBoosts(state, track, at);
  }
  for (let index = 0; index < STEPS_PER_TICK; index++) {
    step(state, track, observer);
    observer?.stepped?.(index);
  }
  for (let at = 0; at < state.length; at += STRIDE) {
    if (state[at + HOLD] > 0) state[at + HOLD]--;
    if (state[at + STUN] > 0) state[at + STUN]--;
  }
  roundToGrid(state);
}

function takeInput(state: SimState, at: number, input: Input): void {
  if (input !== NO_INPUT) {
    state[at + INPUT] = input;
    state[at + INPUT_AGE] = 0;
  } else if (state[at + INPUT_AGE] < REPEAT_TICKS) {
    state[at + INPUT_AGE]++;
  } else {
    state[at + INPUT] = released(state[at + INPUT]);
    state[at + INPUT_AGE] = REPEAT_TICKS + 1;
  }
}

function step(state: SimState, track: Track, observer?: SimObserver): void {
  let count = 0;
  for (let slot = 0, cars = carCount(state); slot < cars; slot++) {
    if (state[slot * STRIDE + FLAGS] & (GONE | PHANTOM)) continue;
    const body = readBody(state, track, slot);
    state[body.at + SEGMENT] = body.place.segment;
    applyForces(state, track, body);
    moving[count++] = body;
  }
  for (let first = 0; first < count; first++) {
    const car = moving[first];
    if (state[car.at + FLAGS] & GHOST) continue;
    for (let second = first + 1; second < count; second++) {
      const other = moving[second];
      if (areNeighbours(track, car, other) && !(state[other.at + FLAGS] & GHOST))
        findCarContacts(state, track, car, other);
    }
  }
  // Walls come last, so that they have the last word when one car presses another against them.
  for (let index = 0; index < count; index++) findWallContacts(state, track, moving[index]);
  solveContacts(state, observer);
  for (let index = 0; index < count; index++) {
    const { at } = moving[index];
    state[at + X] += state[at + VX] * STEP_S;
    state[at + Y] += state[at + VY] * STEP_S;
    state[at + HEADING] += state[at + YAW_RATE] * STEP_S;
  }
}
