import { JitterBuffer } from '../../net/jitter-buffer.ts';
import { Smoother } from '../../net/smoother.ts';
import type { FrameBuffer } from '../frame-buffer.ts';
import type { State } from '../game.ts';
import type { Layout } from '../layout.ts';
import { createMotion, isRespawn, type Motion, motionAt, type Span } from './motion.ts';

/**
 * When the buffer has been dry for longer, a body stops where it is, and is stale. One that is drawn in the present is
 * always dead-reckoned, and the player reacts to it, so it is carried through a longer outage.
 */
const MAX_RECKONING_MS = { interpolated: 250, present: 500 };

const motion = createMotion();

/**
 * Draws bodies from one sender's states alone: behind the jitter buffer, or dead-reckoned to a later moment.
 * Moments are on the sender's clock.
 */
export class Playback {
  readonly buffer = new JitterBuffer<State>();
  readonly #layout: Layout;
  /** By body, for those that the sender tells of. */
  readonly #bodies: Map<number, { smoother: Smoother; before: Motion }>;
  #newest: { timeMs: number; state: State } | null = null;

  constructor(layout: Layout, bodies: readonly number[]) {
    this.#layout = layout;
    this.#bodies = new Map(
      bodies.map((body) => [body, { smoother: new Smoother(layout.toleranceM), before: createMotion() }]),
    );
  }

  /**
   * `state` is kept. `drawnMs` is the moment that is on the screen now, if any is: what the new state changes there is
   * smoothed away.
   */
  push(timeMs: number, state: State, drawnMs: number | null, nowMs: number): void {
    const last = this.#newest;
    const wasGuessing = last !== null && drawnMs !== null && drawnMs > last.timeMs;
    if (wasGuessing) for (const [body, { before }] of this.#bodies) this.locate(body, drawnMs, nowMs, before);
    if (!this.buffer.push(timeMs, state, nowMs)) return;
    this.#newest = { timeMs, state };
    if (!wasGuessing) return;
    for (const [body, { smoother, before }] of this.#bodies) {
      if (isRespawn(this.#spanOf(body, last, this.#newest), this.#layout.toleranceM)) smoother.reset();
      else if (this.locate(body, drawnMs, nowMs, motion)) smoother.absorb(before, motion, nowMs);
    }
  }

  /** Returns false, and leaves the frame alone, until there is a state. */
  draw(body: number, drawnMs: number, nowMs: number, smoothing: boolean, frame: FrameBuffer<unknown>): boolean {
    const source = this.locate(body, drawnMs, nowMs, motion);
    if (!source) return false;
    if (smoothing) this.#bodies.get(body)?.smoother.apply(motion, nowMs);
    this.#layout.writeBody(source, body, motion, frame.state);
    frame.stale[body] = this.#stoppedForMs(drawnMs, nowMs) > 0;
    return true;
  }

  /** Fills `out`, unsmoothed. Returns the state from which to take the body's other fields, or null if there is none. */
  locate(body: number, drawnMs: number, nowMs: number, out: Motion): State | null {
    const bracket = this.buffer.bracket(drawnMs);
    if (!bracket) return null;
    const { from, to } = bracket;
    const timeMs = drawnMs - this.#stoppedForMs(drawnMs, nowMs);
    motionAt(this.#spanOf(body, from, to), Math.max(timeMs - from.timeMs, 0) / 1000, this.#layout.toleranceM, out);
    return timeMs < to.timeMs ? from.state : to.state;
  }

  /** The newest tick of inputs that goes into drawing a moment. */
  inputTickAt(drawnMs: number): number {
    return Math.round((this.buffer.bracket(drawnMs)?.to.timeMs ?? 0) / this.#layout.tickMs) - 1;
  }

  #stoppedForMs(drawnMs: number, nowMs: number): number {
    const newestMs = this.#newest?.timeMs ?? 0;
    if (drawnMs <= newestMs) return 0;
    const playheadMs = this.buffer.playheadMs(nowMs);
    const limitMs = drawnMs > playheadMs ? MAX_RECKONING_MS.present : MAX_RECKONING_MS.interpolated;
    return Math.max(playheadMs - newestMs - limitMs, 0);
  }

  #spanOf(body: number, from: { timeMs: number; state: State }, to: { timeMs: number; state: State }): Span {
    return this.#layout.readSpan(from.state, to.state, body, to.timeMs - from.timeMs);
  }
}
