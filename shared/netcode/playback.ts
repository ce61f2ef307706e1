import { JitterBuffer } from '../net/jitter-buffer.ts';
import { Smoother } from '../net/smoother.ts';
import { isRespawn, poseAt } from '../racing/motion.ts';
import { createPose, type Pose } from '../racing/sim/pose.ts';
import { GHOST } from '../racing/sim/state.ts';

/**
 * When the buffer has been dry for longer, a car stops where it is, as a ghost. One that is drawn in the present is a
 * guess at the best of times, and is raced against, so it is carried through a longer outage.
 */
const MAX_RECKONING_MS = { interpolated: 250, present: 500 };

const scratch = createPose();

/**
 * Draws cars from their received states alone: behind the jitter buffer, or dead-reckoned to a later moment.
 * Moments are on the sender's clock.
 */
export class Playback {
  readonly buffer = new JitterBuffer<readonly Pose[]>();
  readonly #cars: { smoother: Smoother; before: Pose }[];
  #newest: { timeMs: number; cars: readonly Pose[] } | null = null;

  constructor(cars: number) {
    this.#cars = Array.from({ length: cars }, () => ({ smoother: new Smoother(), before: createPose() }));
  }

  /** `drawnMs` is the moment that is on the screen now, if any is: what the news changes there is smoothed away. */
  push(timeMs: number, cars: readonly Pose[], drawnMs: number | null, nowMs: number): void {
    const last = this.#newest;
    const wasGuessing = last !== null && drawnMs !== null && drawnMs > last.timeMs;
    if (wasGuessing) for (const [car, { before }] of this.#cars.entries()) this.#locate(car, drawnMs, nowMs, before);
    if (!this.buffer.push(timeMs, cars, nowMs)) return;
    this.#newest = { timeMs, cars };
    if (!wasGuessing) return;
    for (const [car, { smoother, before }] of this.#cars.entries()) {
      if (isRespawn(last.cars[car], cars[car], (timeMs - last.timeMs) / 1000)) smoother.reset();
      else if (this.#locate(car, drawnMs, nowMs, scratch)) smoother.absorb(before, scratch, nowMs);
    }
  }

  /** Returns false, and leaves `out` alone, until there is a state. */
  draw(car: number, drawnMs: number, nowMs: number, smoothing: boolean, out: Pose): boolean {
    if (!this.#locate(car, drawnMs, nowMs, out)) return false;
    if (smoothing) this.#cars[car].smoother.apply(out, nowMs);
    return true;
  }

  /** The time of the newest state that goes into drawing a moment. */
  sourceMs(drawnMs: number): number {
    return this.buffer.bracket(drawnMs)?.to.timeMs ?? 0;
  }

  #locate(car: number, drawnMs: number, nowMs: number, out: Pose): boolean {
    const bracket = this.buffer.bracket(drawnMs);
    if (!bracket) return false;
    const playheadMs = this.buffer.playheadMs(nowMs);
    const limitMs = drawnMs > playheadMs ? MAX_RECKONING_MS.present : MAX_RECKONING_MS.interpolated;
    const stoppedMs = Math.max(playheadMs - bracket.to.timeMs - limitMs, 0);
    poseAt(bracket, car, drawnMs - stoppedMs, out);
    if (stoppedMs > 0) out.flags |= GHOST;
    return true;
  }
}
