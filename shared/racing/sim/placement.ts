// Putting cars on the track: on the starting grid, and back on the road.
import { nodeAt, spotAt, valueAt } from '../track/place.ts';
import type { Spot, Track } from '../track/track.ts';
import { readBody } from './bodies.ts';
import { CAR } from './car.ts';
import { areNeighbours, comeWithin } from './contacts.ts';
import * as Car from './state.ts';
import { roundToGrid } from './wire-grid.ts';

const POLE_BEHIND_LINE_M = 6;
/** More than a car's length, so that the grid fits even where a narrow road puts both columns in one. */
const GRID_STAGGER_M = 7;
const GRID_OFFSET_M = 3;
/** A car counts as clear only with this much room, so that it does not turn solid straight into a hit. */
const CLEAR_M = 0.5;

const gridDistanceM = (slot: number): number => -POLE_BEHIND_LINE_M - slot * GRID_STAGGER_M;

/** Where the middle of a car stands on the grid. */
function gridSpot(track: Track, slot: number): Spot {
  const distanceM = gridDistanceM(slot);
  const onLeft = slot % 2 === 0;
  const roomM = valueAt(track, onLeft ? track.leftM : track.rightM, distanceM) - CAR.widthM;
  return spotAt(track, distanceM, Math.min(GRID_OFFSET_M, roomM) * (onLeft ? 1 : -1));
}

/** Cars at rest behind the start line, with full tanks. The first tick on which they can move is `holdTicks`. */
export function createGrid(track: Track, cars: number, holdTicks: number): Car.SimState {
  const state = Car.createState(cars);
  for (let slot = 0; slot < cars; slot++) {
    state[slot * Car.STRIDE + Car.NITRO] = 1;
    state[slot * Car.STRIDE + Car.HOLD] = holdTicks;
    park(state, track, slot, gridDistanceM(slot), gridSpot(track, slot));
  }
  return state;
}

/** Puts a car at rest on the centre line, `distanceM` from the start line on any lap. */
export function respawn(state: Car.SimState, track: Track, slot: number, distanceM: number): void {
  Car.setFlag(state, slot, Car.BOOSTING | Car.DRS_OPEN | Car.SLIPSTREAM, false);
  park(state, track, slot, distanceM, spotAt(track, distanceM, 0));
}

/** Whether a car has room around it. Ghosts count, or two could turn solid inside each other. */
export function isClear(state: Car.SimState, track: Track, slot: number): boolean {
  const car = readBody(state, track, slot);
  for (let otherSlot = 0; otherSlot < Car.carCount(state); otherSlot++) {
    if (otherSlot === slot || Car.hasFlag(state, otherSlot, Car.GONE)) continue;
    const other = readBody(state, track, otherSlot);
    if (areNeighbours(track, car, other) && comeWithin(car, other, CLEAR_M)) return false;
  }
  return true;
}

function park(state: Car.SimState, track: Track, slot: number, distanceM: number, spot: Spot): void {
  const at = slot * Car.STRIDE;
  for (const field of [Car.VX, Car.VY, Car.YAW_RATE, Car.STEER]) state[at + field] = 0;
  state[at + Car.X] = spot.x;
  state[at + Car.Y] = spot.y;
  state[at + Car.HEADING] = spot.headingRad;
  state[at + Car.SEGMENT] = nodeAt(track, Math.floor(distanceM / track.segmentM));
  roundToGrid(state.subarray(at, at + Car.STRIDE));
}
