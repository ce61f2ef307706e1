// Track limits for one car: whether all four wheels are off the road, and what that gained in a race.
import { cos, sin } from '../../math/trig.ts';
import { CAR } from '../sim/car.ts';
import * as Car from '../sim/state.ts';
import { valueAt } from '../track/place.ts';
import type { Place, Track } from '../track/track.ts';
import type { Cut } from './events.ts';
import type { PaceLog } from './pace-log.ts';

/** A car is timed from this far before it leaves the road, since a cut lets it brake later. */
const APPROACH_M = 90;
/** It is timed until this far after it rejoins, which counts its exit speed and lets its driver give the time back. */
const EXIT_M = 120;
/** A gentler bend has no inside worth cutting. */
const BEND_RADIUS_M = 400;
/** A smaller gain can't be told from the spread of a driver's own laps. */
const LEAST_GAIN_MS = 50;
/** A car that leaves the road this soon after it was hit was pushed off. */
const PUSHED_FOR_MS = 1500;
/** A contact further forward than this is the car's own nose running into another car. */
const NOSE_M = CAR.lengthM / 2 - 0.4;

/** In whole seconds, and with room for the estimate of the gain to be short. */
const penaltyForMs = (gainedMs: number) => 1000 * Math.ceil(1 + (2 * gainedMs) / 1000);

/** The side beyond whose white line all four wheels are: 1 for the left, -1 for the right, 0 for neither. */
export function offRoadSide(track: Track, { segment, distanceM, offsetM }: Place, headingRad: number): number {
  const pastEdgeM = Math.abs(offsetM) - valueAt(track, offsetM > 0 ? track.leftM : track.rightM, distanceM);
  if (pastEdgeM <= 0) return 0;
  const side = Math.sign(offsetM);
  const [x, y] = [cos(headingRad), sin(headingRad)];
  const along = x * track.tangentX[segment] + y * track.tangentY[segment];
  const outwards = side * (y * track.tangentX[segment] - x * track.tangentY[segment]);
  const nearestAxleM = outwards > 0 ? outwards * CAR.rearAxleM : -outwards * CAR.frontAxleM;
  return pastEdgeM > nearestAxleM + (Math.abs(along) * CAR.widthM) / 2 ? side : 0;
}

/** A stretch in which a car left the road once or more. */
interface Excursion {
  leftAtMs: number;
  fromM: number;
  toM: number;
  /** Whether any of it was on the inside of a bend. */
  inside: boolean;
}

/** Finds the excursions of one car in a race that gained it time. */
export class CutJudge {
  readonly #track: Track;
  readonly #log: PaceLog;
  readonly #slot: number;
  readonly #announce: (cut: Cut) => void;
  #excursion: Excursion | null = null;
  /** Those that wait to be judged, each with its approach and exit. */
  readonly #closed: Excursion[] = [];
  /** No stretch of road is judged twice. */
  #closedToM = -Infinity;
  /** When the car was last shoved towards each side. */
  readonly #pushedAtMs = { left: -Infinity, right: -Infinity };
  #wasOff = false;
  #pushedOff = false;

  constructor(track: Track, log: PaceLog, slot: number, announce: (cut: Cut) => void) {
    this.#track = track;
    this.#log = log;
    this.#slot = slot;
    this.#announce = announce;
  }

  /** Another car touched this one at (x, y). */
  noteContact(state: Car.SimState, x: number, y: number, timeMs: number): void {
    const car = this.#slot * Car.STRIDE;
    const [dx, dy] = [x - state[car + Car.X], y - state[car + Car.Y]];
    const [headingX, headingY] = [cos(state[car + Car.HEADING]), sin(state[car + Car.HEADING])];
    const aheadM = dx * headingX + dy * headingY;
    const toLeftM = dy * headingX - dx * headingY;
    if (aheadM > NOSE_M) return;
    const fromBehind = aheadM < -NOSE_M;
    if (fromBehind || toLeftM <= 0) this.#pushedAtMs.left = timeMs;
    if (fromBehind || toLeftM >= 0) this.#pushedAtMs.right = timeMs;
  }

  /** Call it after each tick, with the car's `offRoadSide`. A cut is announced once the car is far enough past it. */
  follow(state: Car.SimState, distanceM: number, side: number, timeMs: number): void {
    this.#log.record(state, this.#slot, distanceM, timeMs, side === 0 && !this.#excursion);
    if (side !== 0 && !this.#wasOff) {
      this.#pushedOff = timeMs - this.#pushedAtMs[side > 0 ? 'left' : 'right'] <= PUSHED_FOR_MS;
    }
    this.#wasOff = side !== 0;
    if (side !== 0 && !this.#pushedOff) {
      this.#excursion ??= { leftAtMs: timeMs, fromM: distanceM, toM: distanceM, inside: false };
      this.#excursion.toM = Math.max(this.#excursion.toM, distanceM);
      this.#excursion.inside ||= side * valueAt(this.#track, this.#track.curvature, distanceM) > 1 / BEND_RADIUS_M;
    }
    // The log holds one lap, so nothing waits until the car comes round.
    const isOld = ({ fromM }: Excursion) => distanceM >= fromM + this.#track.lengthM / 2;
    const excursion = this.#excursion;
    if (excursion && (distanceM >= excursion.toM + EXIT_M || isOld(excursion))) this.#close(distanceM);
    // A cut at the first corner waits for the next, which shows the driver's pace.
    if (this.#closed.length > 0 && (this.#log.knowsPace || isOld(this.#closed[0]))) this.#judge();
  }

  /** At the finish: judges what is left, on the road up to here. */
  settle(distanceM: number): void {
    this.#close(distanceM);
    this.#judge();
  }

  #close(distanceM: number): void {
    if (!this.#excursion) return;
    const fromM = Math.max(this.#excursion.fromM - APPROACH_M, this.#closedToM);
    this.#closed.push({ ...this.#excursion, fromM, toM: distanceM });
    this.#excursion = null;
    this.#closedToM = distanceM;
  }

  #judge(): void {
    for (const { leftAtMs, fromM, toM, inside } of this.#closed.splice(0)) {
      // A slow driver gains by a short cut even if a fast one would be quicker on the road. Running wide is no short cut.
      const pace = inside ? this.#log.pace : Math.max(this.#log.pace, 1);
      const gainedMs = Math.round(this.#log.gainMs(fromM, toM, pace));
      if (gainedMs < LEAST_GAIN_MS) continue;
      const timeMs = Math.round(leftAtMs);
      this.#announce({ type: 'cut', slot: this.#slot, timeMs, gainedMs, penaltyMs: penaltyForMs(gainedMs) });
    }
  }
}
