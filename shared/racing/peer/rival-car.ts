import { length } from '../../math/scalar.ts';
import { Arrivals } from '../../net/arrivals.ts';
import { Playback } from '../../netcode/playback.ts';
import { decodeTelemetry } from '../../protocol/telemetry.ts';
import type { ViewOptions } from '../race-client.ts';
import { copyPose, type Pose } from '../sim/pose.ts';
import { GHOST } from '../sim/state.ts';
import { TICK_MS } from '../sim/time.ts';
import { createPlace, locate } from '../track/place.ts';
import type { Track } from '../track/track.ts';
import { poseOf } from './pose-telemetry.ts';

/** No clock is this far out, and no packet this old is worth drawing. */
const MAX_AHEAD_MS = 2000;
const MAX_AGE_MS = 60_000;
const MAX_SPEED_MPS = 200;
/** A car is never this far beyond a wall: it has been followed to the wrong piece of road, or is nowhere near one. */
const ASTRAY_M = 10;

const place = createPlace();

/** Another peer's car, as its telemetry tells it. */
export class RivalCar {
  readonly playback = new Playback(1);
  readonly arrivals = new Arrivals();
  readonly #track: Track;
  readonly #slot: number;
  readonly #view: ViewOptions;
  #last: Pose;
  #lastMs = -1;

  constructor(track: Track, slot: number, view: ViewOptions, onGrid: Pose) {
    this.#track = track;
    this.#slot = slot;
    this.#view = view;
    this.#last = onGrid;
  }

  /** Its newest state, or null if none has come. */
  get last(): Pose | null {
    return this.#lastMs < 0 ? null : this.#last;
  }

  /** Returns false for what cannot be this car at about this time. */
  receive(bytes: Uint8Array, clockMs: number, nowMs: number): boolean {
    const telemetry = decodeTelemetry(bytes);
    if (telemetry?.slot !== this.#slot) return false;
    const { timeMs: roundedMs, position, velocity } = telemetry;
    if (roundedMs > clockMs + MAX_AHEAD_MS || roundedMs < clockMs - MAX_AGE_MS) return false;
    const segment = this.#segmentAt(position[0], position[1]);
    if (segment === null || length(velocity[0], velocity[1]) > MAX_SPEED_MPS) return false;

    this.arrivals.add(telemetry.sequence, nowMs);
    // States fall on ticks. Half a millisecond of rounding would be 6 cm at top speed.
    const timeMs = Math.round(roundedMs / TICK_MS) * TICK_MS;
    if (timeMs <= this.#lastMs) return true;
    this.#last = poseOf(telemetry, segment);
    this.#lastMs = timeMs;
    this.playback.push(timeMs, [this.#last], this.drawnMs(clockMs, nowMs), nowMs);
    return true;
  }

  /** The moment at which the car is drawn when the viewer's own is drawn at `ownMs`. */
  drawnMs(ownMs: number, nowMs: number): number {
    return this.#view.interpolation ? this.playback.buffer.playheadMs(nowMs) : ownMs;
  }

  draw(ownMs: number, nowMs: number, out: Pose): void {
    if (this.playback.draw(0, this.drawnMs(ownMs, nowMs), nowMs, this.#view.smoothing, out)) return;
    copyPose(this.#last, out).flags |= GHOST;
  }

  /** Follows the car from where it was. After a gap it may be anywhere, so the whole lap is searched. */
  #segmentAt(x: number, y: number): number | null {
    const track = this.#track;
    const isOnRoad = (near: number) => {
      const { segment, offsetM } = locate(track, x, y, near, place);
      const fromNodeM = length(x - track.x[segment], y - track.y[segment]);
      return fromNodeM < (offsetM > 0 ? track.leftWallM : track.rightWallM)[segment] + track.segmentM + ASTRAY_M;
    };
    if (isOnRoad(this.#last.segment)) return place.segment;
    let nearest = 0;
    const rangeM = (node: number) => length(x - track.x[node], y - track.y[node]);
    for (let node = 1; node < track.segments; node++) if (rangeM(node) < rangeM(nearest)) nearest = node;
    return isOnRoad(nearest) ? place.segment : null;
  }
}
