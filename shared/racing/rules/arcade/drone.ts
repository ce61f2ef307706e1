import { TAU } from '../../../math/scalar.ts';
import { sin } from '../../../math/trig.ts';
import { TICKS_PER_S } from '../../sim/time.ts';
import { spotAt } from '../../track/place.ts';
import { areOnTwoLevels } from '../../track/surface.ts';
import type { Spot, Track } from '../../track/track.ts';
import type { DroneSpawn } from '../events.ts';
import type { RocketPath } from './rocket.ts';

const LIFE_TICKS = 30 * TICKS_PER_S;
/** Generous, as it is aimed at with a whole car at 100 m/s. */
const ROCKET_REACH_M = 3;
/** It turns round this far inside the edges of the road. */
const EDGE_M = 1.5;

/** A drone's whole patrol from edge to edge, which follows from its spawn alone. */
export class DronePath {
  readonly startTick: number;
  readonly endTick: number;
  readonly segment: number;
  readonly #track: Track;
  readonly #periodTicks: number;
  readonly #right: Spot;
  readonly #left: Spot;

  constructor(track: Track, { distanceM, periodTicks }: DroneSpawn, startTick: number) {
    const segment = Math.floor(distanceM / track.segmentM) % track.segments;
    this.#track = track;
    this.segment = segment;
    this.startTick = startTick;
    this.endTick = startTick + LIFE_TICKS;
    this.#periodTicks = periodTicks;
    this.#right = spotAt(track, distanceM, EDGE_M - track.rightM[segment]);
    this.#left = spotAt(track, distanceM, track.leftM[segment] - EDGE_M);
  }

  at(tick: number): { x: number; y: number } {
    const share = (1 + sin((TAU * (tick - this.startTick)) / this.#periodTicks)) / 2;
    const right = this.#right;
    return { x: right.x + (this.#left.x - right.x) * share, y: right.y + (this.#left.y - right.y) * share };
  }

  /** False where a bridge lies between it and `segment`. */
  isLevelWith(segment: number): boolean {
    return !areOnTwoLevels(this.#track, this.segment, segment);
  }

  /** The tick at which a rocket would strike it, if nothing stops either first. Server and client both ask this. */
  struckAt(rocket: RocketPath): number | null {
    const lastTick = Math.min(rocket.endTick, this.endTick);
    for (let tick = Math.max(rocket.startTick, this.startTick) + 1; tick <= lastTick; tick++) {
      if (this.isStruck(rocket, tick)) return tick;
    }
    return null;
  }

  isStruck(rocket: RocketPath, tick: number): boolean {
    const { x, y } = this.at(tick);
    return rocket.passes(tick, x, y, this.segment, ROCKET_REACH_M);
  }
}
