// One lap of one car, kept apart from any replay so that it can be raced against. It is stored and sent as JSON.
import { interpolate } from '../../engine/interpolation/motion.ts';
import { clamp, lerp, wrapAround } from '../../math/scalar.ts';
import type { Scoreboard } from '../rules/scoreboard.ts';
import { copyPose, createPose, type Pose } from '../sim/pose.ts';
import { GHOST } from '../sim/state.ts';
import { TICK_MS } from '../sim/time.ts';
import { createPlace, locate } from '../track/place.ts';
import type { Track } from '../track/track.ts';
import { POSE_TICKS } from './format.ts';

const GHOST_VERSION = 1;
export const GHOST_SAMPLE_MS = POSE_TICKS * TICK_MS;
/** A slower lap has no ghost. This bounds a ghost to about 200 KB. */
const MAX_LAP_MS = 600_000;

type Sample = readonly [xCm: number, yCm: number, vxDmPerS: number, vyDmPerS: number, headingMrad: number];

export interface Ghost {
  version: number;
  lapMs: number;
  /** The time of the first sample, counted from the start of the lap. The others follow every `GHOST_SAMPLE_MS`. */
  firstMs: number;
  samples: Sample[];
}

/** Keeps a ghost of each player's best valid lap so far. */
export class GhostRecorder {
  /** By slot. A better lap makes a new object. */
  readonly ghosts = new Map<number, Ghost>();
  /** By slot: the samples of the current lap, and the race time of the last. */
  readonly #runs = new Map<number, { samples: Sample[]; lastMs: number }>();

  /** Call it for each car every `GHOST_SAMPLE_MS`, with the board as it stands then. */
  record(board: Scoreboard, slot: number, raceTimeMs: number, { x, y, vx, vy, headingRad }: Pose): void {
    if (board.entrants[slot].bot || board.entrants[slot].spare) return;
    const run = this.#runs.get(slot) ?? { samples: [], lastMs: 0 };
    this.#runs.set(slot, run);
    const { round } = Math;
    run.samples.push([round(100 * x), round(100 * y), round(10 * vx), round(10 * vy), round(1000 * headingRad)]);
    run.lastMs = raceTimeMs;
    this.#keepBestLap(board, slot);

    const { lapStartsMs, lapsMs } = board.scores[slot];
    const lapAgeMs = raceTimeMs - (lapStartsMs.at(lapsMs.length) ?? raceTimeMs);
    const needed = lapAgeMs > MAX_LAP_MS ? 1 : Math.ceil(Math.max(lapAgeMs, 0) / GHOST_SAMPLE_MS) + 1;
    if (run.samples.length > needed) run.samples = run.samples.slice(-needed);
  }

  /** Call it at the end, for a lap that ended after the last sample. */
  finish(board: Scoreboard): void {
    for (const slot of this.#runs.keys()) this.#keepBestLap(board, slot);
  }

  #keepBestLap(board: Scoreboard, slot: number): void {
    const { bestLapMs: lapMs, bestLapAtMs } = board.scores[slot];
    const run = this.#runs.get(slot);
    if (!run || lapMs === null || lapMs > MAX_LAP_MS || lapMs === this.ghosts.get(slot)?.lapMs) return;
    const firstMs = Math.round(run.lastMs - (run.samples.length - 1) * GHOST_SAMPLE_MS - (bestLapAtMs - lapMs));
    this.ghosts.set(slot, { version: GHOST_VERSION, lapMs, firstMs, samples: [...run.samples] });
  }
}

/** Plays a ghost. Times count from the start of its lap. */
export class GhostPlayer {
  readonly #ghost: Ghost;
  readonly #poses: Pose[];
  /** The furthest that the car had come along the lap at each sample. */
  readonly #distancesM: number[] = [];

  constructor(track: Track, ghost: Ghost) {
    const place = createPlace();
    let distanceM = 0;
    this.#ghost = ghost;
    this.#poses = ghost.samples.map(([xCm, yCm, vx, vy, headingMrad]) => {
      const [x, y] = [xCm / 100, yCm / 100];
      const { segment } = locate(track, x, y, place.segment, place);
      distanceM += wrapAround(place.distanceM - distanceM, track.lengthM);
      this.#distancesM.push(Math.max(distanceM, this.#distancesM.at(-1) ?? -Infinity));
      return { ...createPose(), x, y, vx: vx / 10, vy: vy / 10, headingRad: headingMrad / 1000, segment, flags: GHOST };
    });
  }

  /** Null outside the lap. */
  poseAt(timeMs: number, out: Pose): Pose | null {
    const position = (timeMs - this.#ghost.firstMs) / GHOST_SAMPLE_MS;
    if (timeMs < 0 || timeMs > this.#ghost.lapMs) return null;
    const from = clamp(Math.floor(position), 0, this.#poses.length - 2);
    const span = { from: this.#poses[from], to: this.#poses[from + 1], spanS: GHOST_SAMPLE_MS / 1000 };
    interpolate(span, position - from, copyPose(span.from, out));
    return out;
  }

  /** When the ghost first reached this far along the lap. */
  timeAtMs(distanceM: number): number {
    const distancesM = this.#distancesM;
    const after = distancesM.findIndex((reachedM) => reachedM >= distanceM);
    if (after < 0) return this.#ghost.lapMs;
    const share = after === 0 ? 1 : (distanceM - distancesM[after - 1]) / (distancesM[after] - distancesM[after - 1]);
    return this.#ghost.firstMs + lerp(after - 1, after, share) * GHOST_SAMPLE_MS;
  }
}
