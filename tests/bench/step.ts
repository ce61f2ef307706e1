// One 240 Hz step of eight racing cars: ours, against the same forces in a lasting planck World.
import { Chain, Polygon, World } from 'planck';
import { readBody } from '../../shared/racing/sim/bodies.ts';
import { settleBoosts } from '../../shared/racing/sim/boosts.ts';
import { CAR } from '../../shared/racing/sim/car.ts';
import { HULL } from '../../shared/racing/sim/contacts.ts';
import { applyForces } from '../../shared/racing/sim/forces.ts';
import type { Input } from '../../shared/racing/sim/input.ts';
import { createGrid } from '../../shared/racing/sim/placement.ts';
import { createPose, readPose } from '../../shared/racing/sim/pose.ts';
import { BOUNCE, CAR_FRICTION, WALL_FRICTION } from '../../shared/racing/sim/solver.ts';
import {
  HEADING,
  INPUT,
  SEGMENT,
  type SimState,
  STRIDE,
  VX,
  VY,
  X,
  Y,
  YAW_RATE,
} from '../../shared/racing/sim/state.ts';
import { advanceTick } from '../../shared/racing/sim/step.ts';
import { STEP_S, STEPS_PER_TICK, TICKS_PER_S } from '../../shared/racing/sim/time.ts';
import { spotAt } from '../../shared/racing/track/place.ts';
import type { Track } from '../../shared/racing/track/track.ts';
import { mixedField } from '../support/driving.ts';

const CARS = 8;
const TICKS = 40 * TICKS_PER_S;
const ROUNDS = 7;
/** Some kernels count a thread's CPU in steps of 4 ms, so a round replays its race for at least this long. */
const ROUND_US = 250_000;

type Engine = (state: SimState, track: Track) => (inputs: Input[]) => void;

const ours: Engine = (state, track) => (inputs) => advanceTick(state, track, inputs);

/** As planck's manual advises: chain loops for the walls, forces applied before each step, the default iterations. */
const lastingWorld: Engine = (state, track) => {
  const world = new World({ gravity: { x: 0, y: 0 } });
  const ground = world.createBody();
  for (const offsetsM of [track.leftWallM, track.rightWallM.map((metres) => -metres)]) {
    const posts = Array.from(offsetsM, (offsetM, node) => spotAt(track, node * track.segmentM, offsetM));
    // planck mixes two frictions by their geometric mean.
    ground.createFixture(new Chain(posts, true), { friction: WALL_FRICTION ** 2 / CAR_FRICTION });
  }
  const bodies = Array.from({ length: CARS }, (_, slot) => {
    const at = slot * STRIDE;
    const body = world.createDynamicBody({ x: state[at + X], y: state[at + Y] }, state[at + HEADING]);
    body.createFixture(new Polygon(HULL), { density: 1, friction: CAR_FRICTION, restitution: BOUNCE });
    body.setMassData({ mass: CAR.massKg, I: CAR.yawInertiaKgM2, center: { x: 0, y: 0 } });
    return body;
  });
  const force = { x: 0, y: 0 };

  const push = (slot: number) => {
    const at = slot * STRIDE;
    const body = bodies[slot];
    const car = readBody(state, track, slot);
    state[at + SEGMENT] = car.place.segment;
    applyForces(state, track, car);
    force.x = ((state[at + VX] - body.getLinearVelocity().x) * CAR.massKg) / STEP_S;
    force.y = ((state[at + VY] - body.getLinearVelocity().y) * CAR.massKg) / STEP_S;
    body.applyForceToCenter(force, true);
    body.applyTorque(((state[at + YAW_RATE] - body.getAngularVelocity()) * CAR.yawInertiaKgM2) / STEP_S, true);
  };
  const readBack = (slot: number) => {
    const at = slot * STRIDE;
    const body = bodies[slot];
    state[at + X] = body.getPosition().x;
    state[at + Y] = body.getPosition().y;
    state[at + VX] = body.getLinearVelocity().x;
    state[at + VY] = body.getLinearVelocity().y;
    state[at + HEADING] = body.getAngle();
    state[at + YAW_RATE] = body.getAngularVelocity();
  };
  return (inputs) => {
    for (let slot = 0; slot < CARS; slot++) {
      state[slot * STRIDE + INPUT] = inputs[slot];
      settleBoosts(state, track, slot * STRIDE);
    }
    for (let step = 0; step < STEPS_PER_TICK; step++) {
      for (let slot = 0; slot < CARS; slot++) push(slot);
      world.step(STEP_S);
      for (let slot = 0; slot < CARS; slot++) readBack(slot);
    }
  };
};

/** The same bots race in each engine, since inputs recorded in one would soon crash in the other. */
function recordRace(engine: Engine, track: Track): Input[][] {
  const state = createGrid(track, CARS, 0);
  const tick = engine(state, track);
  const bots = mixedField(track, CARS);
  const poses = bots.map(createPose);
  return Array.from({ length: TICKS }, () => {
    for (const [slot, pose] of poses.entries()) readPose(state, slot, pose);
    const inputs = bots.map((bot, slot) => bot.drive(poses, slot));
    tick(inputs);
    return inputs;
  });
}

function replayUs(engine: Engine, track: Track, race: Input[][]): number {
  let [usedUs, steps] = [0, 0];
  while (usedUs < ROUND_US) {
    const tick = engine(createGrid(track, CARS, 0), track);
    const before = process.threadCpuUsage();
    for (const inputs of race) tick(inputs);
    const { user, system } = process.threadCpuUsage(before);
    usedUs += user + system;
    steps += TICKS * STEPS_PER_TICK;
  }
  return usedUs / steps;
}

/** Microseconds of CPU for one step, with its share of the tick's own work: the median of alternating rounds. */
export function measureStep(track: Track): { ours: number; baseline: number } {
  const engines = [ours, lastingWorld];
  const races = engines.map((engine) => recordRace(engine, track));
  const rounds = Array.from({ length: ROUNDS }, () =>
    engines.map((engine, index) => replayUs(engine, track, races[index])),
  );
  const median = (index: number) => rounds.map((round) => round[index]).sort((a, b) => a - b)[ROUNDS >> 1];
  return { ours: median(0), baseline: median(1) };
}
