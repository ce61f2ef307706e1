import { clamp, length } from '../../math/scalar.ts';
import { encodeTelemetry } from '../../protocol/telemetry.ts';
import type { Impact } from '../race-client.ts';
import type { EventPayload } from '../rules/events.ts';
import { overlap } from '../rules/footprint.ts';
import { ghostNudge } from '../rules/nudge.ts';
import type { RaceSetup } from '../rules/setup.ts';
import { Steward } from '../rules/steward.ts';
import { CAR } from '../sim/car.ts';
import { type Input, NO_INPUT } from '../sim/input.ts';
import { createGrid } from '../sim/placement.ts';
import { createPose, type Pose, readPose, readPoseBetween } from '../sim/pose.ts';
import * as Car from '../sim/state.ts';
import { advanceTick, type SimObserver } from '../sim/step.ts';
import { STEPS_PER_TICK, TICK_MS, TICKS_PER_S } from '../sim/time.ts';
import { impactOf, Touches } from '../touches.ts';
import type { Track } from '../track/track.ts';
import { telemetryOf } from './pose-telemetry.ts';

const MAX_IMPACTS = 32;

/** The one car that a peer simulates. Opponents are in its state only as drawn, to give it a slipstream. */
export class OwnCar {
  readonly slot: number;
  readonly steward: Steward;
  readonly #setup: RaceSetup;
  readonly #track: Track;
  readonly #state: Car.SimState;
  readonly #previous: Car.SimState;
  readonly #inputs: Int32Array;
  readonly #pose = createPose();
  readonly #touches = new Touches();
  readonly #nudge = { dvx: 0, dvy: 0 };
  readonly #observer: SimObserver = {
    stepped: (step) => {
      this.#state[this.slot * Car.STRIDE + Car.VX] += this.#nudge.dvx / STEPS_PER_TICK;
      this.#state[this.slot * Car.STRIDE + Car.VY] += this.#nudge.dvy / STEPS_PER_TICK;
      this.steward.afterStep(this.#tick, step);
    },
    touched: (_slot, other, x, y, impulseNs) => this.#noteImpact(other, x, y, impulseNs),
  };
  #impacts: Impact[] = [];
  #touching = false;
  #tick = 0;

  constructor(setup: RaceSetup, track: Track, slot: number, announce: (payload: EventPayload) => void) {
    const state = createGrid(track, setup.entrants.length, setup.startTick);
    this.slot = slot;
    this.#setup = setup;
    this.#track = track;
    this.#state = state;
    this.#previous = state.slice();
    this.#inputs = new Int32Array(setup.entrants.length).fill(NO_INPUT);
    this.steward = new Steward({ setup, track, state, announce, isClear: () => !this.#touching }, slot);
  }

  /** The tick that the car's state is at. */
  get tick(): number {
    return this.#tick;
  }

  get isGone(): boolean {
    return Car.hasFlag(this.#state, this.slot, Car.GONE);
  }

  /** Takes the race up at a later tick. A car that has left the grid starts again from rest. */
  skipTo(tick: number): void {
    const { startTick } = this.#setup;
    const onGrid = this.#tick <= startTick && this.steward.progress.distanceM < 0;
    this.#tick = tick;
    if (onGrid) this.#state[this.slot * Car.STRIDE + Car.HOLD] = Math.max(startTick - tick, 0);
    else if (!this.isGone) this.steward.putBack(tick);
    this.#previous.set(this.#state);
  }

  /** Runs one tick among the cars as they are drawn at its start. */
  advance(input: Input, drawn: readonly Pose[]): void {
    this.#meet(drawn);
    this.#inputs[this.slot] = input;
    this.#previous.set(this.#state);
    advanceTick(this.#state, this.#track, this.#inputs, this.#observer);
    const { distanceM } = this.steward.progress;
    this.steward.afterTick(++this.#tick);
    const respawned = this.steward.progress.distanceM !== distanceM;
    if (respawned) this.#previous.set(this.#state);
  }

  /** The nearest moment to `timeMs` that can be drawn: one within the last tick. */
  momentMs(timeMs: number): number {
    return clamp(timeMs, (this.#tick - 1) * TICK_MS, this.#tick * TICK_MS);
  }

  pose(timeMs: number, out: Pose): Pose {
    return readPoseBetween(
      this.#previous,
      this.#state,
      this.momentMs(timeMs) / TICK_MS - this.#tick + 1,
      this.slot,
      out,
    );
  }

  /** Returns what encodes the car's present state under a sequence number. */
  telemetry(): (sequence: number) => Uint8Array {
    const { vx, vy } = readPose(this.#previous, this.slot, this.#pose);
    const pose = readPose(this.#state, this.slot, this.#pose);
    const gainMps2 = (length(pose.vx, pose.vy) - length(vx, vy)) * TICKS_PER_S;
    const telemetry = telemetryOf(pose, gainMps2, { sequence: 0, timeMs: this.#tick * TICK_MS, slot: this.slot });
    return (sequence) => encodeTelemetry({ ...telemetry, sequence });
  }

  takeImpacts(): Impact[] {
    const impacts = this.#impacts;
    this.#impacts = [];
    return impacts;
  }

  #meet(drawn: readonly Pose[]): void {
    const own = readPose(this.#state, this.slot, this.#pose);
    this.#nudge.dvx = 0;
    this.#nudge.dvy = 0;
    this.#touching = false;
    for (const [slot, other] of drawn.entries()) {
      if (slot === this.slot) continue;
      const isSolid = (other.flags & (Car.GONE | Car.GHOST)) === 0;
      this.#standIn(slot, other, isSolid);
      const contact = isSolid && overlap(this.#track, own, other);
      if (!contact) continue;
      this.#touching = true;
      const nudge = (own.flags & (Car.GONE | Car.GHOST)) === 0 && ghostNudge(own, other, contact);
      if (!nudge) continue;
      this.#nudge.dvx += nudge.dvx;
      this.#nudge.dvy += nudge.dvy;
      const [x, y] = [(own.x + other.x) / 2, (own.y + other.y) / 2];
      this.steward.noteContact(this.#tick, x, y);
      this.#noteImpact(slot, x, y, CAR.massKg * length(nudge.dvx, nudge.dvy));
    }
  }

  #standIn(slot: number, pose: Pose, isSolid: boolean): void {
    const state = this.#state;
    const car = slot * Car.STRIDE;
    state[car + Car.X] = pose.x;
    state[car + Car.Y] = pose.y;
    state[car + Car.VX] = pose.vx;
    state[car + Car.VY] = pose.vy;
    state[car + Car.HEADING] = pose.headingRad;
    state[car + Car.SEGMENT] = pose.segment;
    state[car + Car.FLAGS] = isSolid ? Car.PHANTOM : Car.GONE;
  }

  #noteImpact(other: number, x: number, y: number, impulseNs: number): void {
    if (!this.#touches.begins(this.slot, other, this.#tick) || this.#impacts.length >= MAX_IMPACTS) return;
    this.#impacts.push(impactOf(this.slot, other, x, y, impulseNs));
  }
}
