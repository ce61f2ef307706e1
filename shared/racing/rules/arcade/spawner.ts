import { Random } from '../../../math/random.ts';
import { length } from '../../../math/scalar.ts';
import { cos, sin } from '../../../math/trig.ts';
import * as Car from '../../sim/state.ts';
import { TICKS_PER_S } from '../../sim/time.ts';
import { spotAt } from '../../track/place.ts';
import type { Track } from '../../track/track.ts';
import type { DroneSpawn } from '../events.ts';
import type { Race } from '../race.ts';

/** A driver is taken to see this far: down the road, and through a cone ahead of the car. */
const SIGHT_M = 200;
const COS_HALF_CONE = 0.7;
/** And this far all round. */
const NEAR_M = 40;
const ROAD_PER_DRONE_M = 350;
const MAX_DRONES = 12;
/** Clear of the grid and the finish. */
const LINE_CLEARANCE_M = 60;
const MEAN_WAIT_TICKS = TICKS_PER_S;

export function isInSight(track: Track, state: Car.SimState, slot: number, distanceM: number): boolean {
  if (Car.hasFlag(state, slot, Car.GONE)) return false;
  const car = slot * Car.STRIDE;
  const aheadM = (distanceM - state[car + Car.SEGMENT] * track.segmentM + track.lengthM) % track.lengthM;
  const spot = spotAt(track, distanceM, 0);
  const dx = spot.x - state[car + Car.X];
  const dy = spot.y - state[car + Car.Y];
  const rangeM = length(dx, dy);
  const forwardM = dx * cos(state[car + Car.HEADING]) + dy * sin(state[car + Car.HEADING]);
  return aheadM < SIGHT_M || rangeM < NEAR_M || (rangeM < SIGHT_M && forwardM > COS_HALF_CONE * rangeM);
}

/** Decides each spawn at the tick when it happens, from a seed that never leaves the server. */
export class DroneSpawner {
  readonly #random: Random;

  constructor(seed: number) {
    this.#random = new Random(seed);
  }

  next({ setup, track, state, arena, tick }: Race): DroneSpawn | null {
    const random = this.#random;
    const mostDrones = Math.min(Math.ceil(track.lengthM / ROAD_PER_DRONE_M), MAX_DRONES);
    if (tick < setup.startTick || arena.drones.size >= mostDrones || !random.chance(1 / MEAN_WAIT_TICKS)) return null;
    const distanceM = Math.floor(random.between(LINE_CLEARANCE_M, track.lengthM - LINE_CLEARANCE_M));
    if (setup.entrants.some((_, slot) => isInSight(track, state, slot, distanceM))) return null;
    return { type: 'drone', distanceM, periodTicks: Math.floor(random.between(3, 6) * TICKS_PER_S) };
  }
}
