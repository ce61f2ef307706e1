// The race as stock Colyseus carries it: what its server and its client share.
import { schema, t } from '@colyseus/schema';
import { raceGame } from '../../../shared/racing/game.ts';
import { MAX_LAPS } from '../../../shared/racing/rules/setup.ts';
import * as Car from '../../../shared/racing/sim/state.ts';
import { setupOf } from '../../support/virtual.ts';

export const PLAYERS = 8;
export const SETUP = setupOf({ players: PLAYERS, laps: MAX_LAPS });
export const GAME = raceGame(SETUP);

/** Room for the road's width and its run-off. */
const MARGIN_M = 50;

const within = (limit, bits = 16) => t.quantized({ min: -limit, max: limit, bits });

function across(axis) {
  const places = SETUP.track.points.map((point) => point[axis]);
  return t.quantized({ min: Math.min(...places) - MARGIN_M, max: Math.max(...places) + MARGIN_M, bits: 16 });
}

/** All that a client needs to step a car, and where it lies in the state. A patch has only the fields that changed. */
const FIELDS = {
  x: [Car.X, across(0)],
  y: [Car.Y, across(1)],
  vx: [Car.VX, within(100)],
  vy: [Car.VY, within(100)],
  heading: [Car.HEADING, t.angle()],
  yawRate: [Car.YAW_RATE, within(8)],
  steer: [Car.STEER, within(0.6)],
  segment: [Car.SEGMENT, t.number()],
  nitro: [Car.NITRO, t.quantized({ min: 0, max: 1, bits: 8 })],
  flags: [Car.FLAGS, t.uint8()],
  hold: [Car.HOLD, t.uint16()],
};
const OFFSETS = Object.entries(FIELDS).map(([name, [offset]]) => [name, offset]);
const types = Object.fromEntries(Object.entries(FIELDS).map(([name, [, type]]) => [name, type]));

/** `controls` is the newest input that the server has from the driver, which other clients take to be held. */
export const CarState = schema({ ...types, controls: t.uint32() }, 'CarState');
export const RaceState = schema({ tick: t.uint16(), cars: t.array(CarState) }, 'RaceState');
/** Chicane's packed input, as one field. */
export const DriveInput = schema({ controls: t.uint32() }, 'DriveInput');

export function publishCar(state, slot, car) {
  for (const [name, offset] of OFFSETS) car[name] = state[slot * Car.STRIDE + offset];
}

export function adoptCar(state, slot, car) {
  for (const [name, offset] of OFFSETS) state[slot * Car.STRIDE + offset] = car[name] ?? 0;
}
