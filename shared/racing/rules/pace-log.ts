// How one car drove the last lap's worth of road, and how long a stretch of it would have taken within track limits.
import { clamp, length, lerp } from '../../math/scalar.ts';
import { CAR, DRAG } from '../sim/car.ts';
import * as Car from '../sim/state.ts';
import { nodeAt } from '../track/place.ts';
import type { Track } from '../track/track.ts';
import type { ReferenceLine } from './setup.ts';

/** A driver's pace is the share of the reference speed that they carry through slow corners: the median of so many. */
const CORNERS_KEPT = 5;
const SLOW_CORNER_MPS = 60;
/** A corner's slowest node is the slowest for this many nodes either way. */
const APEX_REACH = 10;
/** For a driver who has taken no slow corner cleanly. */
const ASSUMED_PACE = 0.88;
/** Anything slower is a mistake or traffic, and would make the next short cut seem to gain more than it did. */
const SLOWEST_PACE = 0.65;
const FASTEST_PACE = 1.15;

export class PaceLog {
  readonly #track: Track;
  readonly #reference: ReferenceLine;
  /** By node, as the car last reached it. */
  readonly #timesMs: Float64Array;
  readonly #speedsMps: Float64Array;
  readonly #boosting: Uint8Array;
  readonly #cornerPaces: number[] = [];
  /** The first and the latest node in the log, numbered on from lap to lap without wrapping. */
  #first = Infinity;
  #latest = -Infinity;
  #distanceM = 0;
  #timeMs = 0;

  constructor(track: Track, reference: ReferenceLine) {
    this.#track = track;
    this.#reference = reference;
    this.#timesMs = new Float64Array(track.segments);
    this.#speedsMps = new Float64Array(track.segments);
    this.#boosting = new Uint8Array(track.segments);
  }

  get knowsPace(): boolean {
    return this.#cornerPaces.length > 0;
  }

  get pace(): number {
    const paces = this.#cornerPaces.toSorted((a, b) => a - b);
    return clamp(paces[paces.length >> 1] ?? ASSUMED_PACE, SLOWEST_PACE, FASTEST_PACE);
  }

  /** Only a car's first arrival at a node counts. `clean` says that its speed here owes nothing to an excursion. */
  record(state: Car.SimState, slot: number, distanceM: number, timeMs: number, clean: boolean): void {
    const track = this.#track;
    const reached = Math.floor(distanceM / track.segmentM);
    if (this.#first === Infinity) [this.#first, this.#latest] = [reached + 1, reached];
    while (this.#latest < reached) {
      const share = (++this.#latest * track.segmentM - this.#distanceM) / (distanceM - this.#distanceM);
      const node = nodeAt(track, this.#latest);
      this.#timesMs[node] = lerp(this.#timeMs, timeMs, share);
      this.#speedsMps[node] = length(state[slot * Car.STRIDE + Car.VX], state[slot * Car.STRIDE + Car.VY]);
      this.#boosting[node] = Number(Car.hasFlag(state, slot, Car.BOOSTING));
      if (clean && this.#isApex(node)) this.#noteCorner(this.#speedsMps[node] / this.#limitMps(node));
    }
    this.#distanceM = distanceM;
    this.#timeMs = timeMs;
  }

  /**
   * How much sooner the car got from one place to the other than it would have on the reference line, from the same
   * speed, with the same nitro, and at `pace` times that line's speeds. Negative if it lost time.
   */
  gainMs(fromM: number, toM: number, pace: number): number {
    const track = this.#track;
    const to = Math.min(Math.floor(toM / track.segmentM), this.#latest);
    const from = Math.max(Math.floor(fromM / track.segmentM), this.#first, this.#latest - track.segments + 1);
    if (from >= to) return 0;
    let speedMps = Math.max(this.#speedsMps[nodeAt(track, from)], 1);
    let onRoadMs = 0;
    for (let index = from; index < to; index++) {
      const node = nodeAt(track, index);
      const spanM = this.#reference.spansCm[node] / 100;
      const driveN = Math.min(CAR.maxDriveN, CAR.powerW / speedMps) + this.#boosting[node] * CAR.nitroThrustN;
      const gainMps2 = Math.max(driveN - DRAG * speedMps * speedMps, 0) / CAR.massKg;
      const reachedMps = Math.sqrt(speedMps * speedMps + 2 * gainMps2 * spanM);
      const nextMps = Math.min(reachedMps, pace * this.#limitMps(index + 1));
      onRoadMs += (2000 * spanM) / (speedMps + nextMps);
      speedMps = nextMps;
    }
    return onRoadMs - (this.#timesMs[nodeAt(track, to)] - this.#timesMs[nodeAt(track, from)]);
  }

  #limitMps(index: number): number {
    return this.#reference.speedsDmPerS[nodeAt(this.#track, index)] / 10;
  }

  #isApex(node: number): boolean {
    const limitMps = this.#limitMps(node);
    if (limitMps > SLOW_CORNER_MPS) return false;
    for (let step = 1; step <= APEX_REACH; step++) {
      if (this.#limitMps(node - step) <= limitMps || this.#limitMps(node + step) < limitMps) return false;
    }
    return true;
  }

  #noteCorner(pace: number): void {
    if (this.#cornerPaces.push(pace) > CORNERS_KEPT) this.#cornerPaces.shift();
  }
}
