import { cos, sin } from '../../../math/trig.ts';
import * as Car from '../../sim/state.ts';
import { TICKS_PER_S } from '../../sim/time.ts';
import { createPlace, locate } from '../../track/place.ts';
import { areOnTwoLevels } from '../../track/surface.ts';
import type { Track } from '../../track/track.ts';
import type { RocketLaunch } from '../events.ts';

/** Well over a car's top speed, so that nobody catches their own. */
export const ROCKET_MPS = 240;
export const ROCKET_RELOAD_TICKS = (3 * TICKS_PER_S) / 2;
const RANGE_TICKS = (3 * TICKS_PER_S) / 2;

const place = createPlace();

/** A launch from where a car is. The state is on the wire grid, so the event loses nothing on its way. */
export function launchFrom(state: Car.SimState, slot: number, shot: number): RocketLaunch {
  const car = slot * Car.STRIDE;
  const [x, y, headingRad, segment] = [Car.X, Car.Y, Car.HEADING, Car.SEGMENT].map((field) => state[car + field]);
  return { type: 'rocket', slot, shot, x, y, headingRad, segment };
}

/** A rocket's whole flight, which follows from its launch alone. */
export class RocketPath {
  readonly launch: RocketLaunch;
  readonly startTick: number;
  /** When it meets a wall or burns out, if it has hit nothing before. */
  readonly endTick: number;
  /** How far it goes in a tick. */
  readonly dx: number;
  readonly dy: number;
  readonly #track: Track;
  /** The segment that it is over, for each tick from its start. */
  readonly #segments: number[];

  constructor(track: Track, launch: RocketLaunch, startTick: number) {
    this.#track = track;
    this.#segments = [launch.segment];
    this.launch = launch;
    this.startTick = startTick;
    this.dx = (cos(launch.headingRad) * ROCKET_MPS) / TICKS_PER_S;
    this.dy = (sin(launch.headingRad) * ROCKET_MPS) / TICKS_PER_S;
    let tick = startTick + 1;
    for (let { segment } = launch; tick < startTick + RANGE_TICKS; tick++) {
      ({ segment } = locate(track, this.x(tick), this.y(tick), segment, place));
      this.#segments.push(segment);
      if (place.offsetM > track.leftWallM[segment] || -place.offsetM > track.rightWallM[segment]) break;
    }
    this.endTick = tick;
  }

  x(tick: number): number {
    return this.launch.x + this.dx * (tick - this.startTick);
  }

  y(tick: number): number {
    return this.launch.y + this.dy * (tick - this.startTick);
  }

  /** Whether, in the tick that ends at `tick`, it passes within `radiusM` of a point on `segment`. */
  passes(tick: number, x: number, y: number, segment: number, radiusM: number): boolean {
    if (!sweeps(this.x(tick) - x, this.y(tick) - y, this.dx, this.dy, radiusM)) return false;
    const own = this.#segments[Math.min(tick - this.startTick, this.#segments.length - 1)];
    return !areOnTwoLevels(this.#track, own, segment);
  }
}

/** Whether something that has just moved by (dx, dy), to (x, y), came within `radiusM` of the origin on its way. */
export function sweeps(x: number, y: number, dx: number, dy: number, radiusM: number): boolean {
  const back = Math.min(Math.max((x * dx + y * dy) / (dx * dx + dy * dy || 1), 0), 1);
  const nearestX = x - back * dx;
  const nearestY = y - back * dy;
  return nearestX * nearestX + nearestY * nearestY <= radiusM * radiusM;
}
