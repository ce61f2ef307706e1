import { clamp, lerp } from '../../shared/math/scalar.ts';
import type { Input } from '../../shared/racing/sim/input.ts';
import { TICK_MS } from '../../shared/racing/sim/time.ts';

/** The longest step. A machine that needs longer for a frame gets slow motion, and never a backlog. */
export const MAX_STEP_MS = 100;
/** A longer gap between frames is a pause, a hidden tab or a new track, and says nothing about the machine's pace. */
const BREAK_MS = 1500;
/** The time constant with which `pace` is smoothed. */
const PACE_MEMORY_MS = 2000;
/** A request goes out earlier than the slowest recent reply needed by this much, as timers fire late. */
const SPARE_MS = 3;
/** The estimate of the slowest recent reply shrinks by this factor with each faster one. */
const REPLY_DECAY = 0.98;
/** The estimate of the display's frame period rises by at most this much a frame. */
const PERIOD_RISE_MS = 0.1;

/**
 * Ties virtual time to the wall clock, one step for each frame. Each step is requested as late as it can be for its
 * reply to arrive by the next frame, so the worker adds only its working time between a key press and the screen.
 */
export class Pacer {
  /** Virtual time over wall time, lately. */
  pace = 1;
  #frameAtMs: number | null = null;
  #periodMs = TICK_MS;
  #replyMs = 0;
  #requestAtMs = 0;
  #sampledAtMs = 0;

  /** Call it at each frame that is drawn. Returns the next step, and when to request it. */
  plan(frameAtMs: number): { stepMs: number; requestAtMs: number } {
    const gapMs = frameAtMs - (this.#frameAtMs ?? Number.NEGATIVE_INFINITY);
    const elapsedMs = gapMs > BREAK_MS ? TICK_MS : Math.max(gapMs, 1);
    const stepMs = Math.min(elapsedMs, MAX_STEP_MS);
    this.#frameAtMs = frameAtMs;
    this.pace = lerp(this.pace, stepMs / elapsedMs, elapsedMs / PACE_MEMORY_MS);
    // A missed frame must not pass for a slower display, or the next request would be late too.
    this.#periodMs = Math.min(stepMs, this.#periodMs + PERIOD_RISE_MS);
    this.#requestAtMs = frameAtMs + Math.max(this.#periodMs - this.#replyMs - SPARE_MS, 0);
    return { stepMs, requestAtMs: this.#requestAtMs };
  }

  replied(nowMs: number): void {
    this.#replyMs = clamp(nowMs - this.#requestAtMs, this.#replyMs * REPLY_DECAY, MAX_STEP_MS);
  }

  /** The controls since the last call, read once for each tick of the step, so that slow frames lose no key press. */
  sample(controlsAt: (atMs: number) => Input, stepMs: number, nowMs: number): Input[] {
    const fromMs = Math.max(this.#sampledAtMs, nowMs - BREAK_MS);
    const length = Math.max(Math.round(stepMs / TICK_MS), 1);
    this.#sampledAtMs = nowMs;
    return Array.from({ length }, (_, index) => controlsAt(lerp(fromMs, nowMs, (index + 1) / length)));
  }
}
