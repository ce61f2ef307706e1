import { clamp } from '../math/scalar.ts';

/**
 * An offset between two clocks that moves towards a target at a bounded rate, so that the time read through it is
 * smooth and, at rates under 1, never runs backwards. It is a function of the time alone: how often it is read
 * makes no difference.
 */
export class Slew {
  #fromMs = 0;
  #sinceMs = 0;
  #targetMs = 0;
  #rate = 0;

  offsetMs(nowMs: number): number {
    const reachMs = Math.max(nowMs - this.#sinceMs, 0) * this.#rate;
    return this.#fromMs + clamp(this.#targetMs - this.#fromMs, -reachMs, reachMs);
  }

  /** `rate` is in milliseconds a millisecond. */
  steer(targetMs: number, rate: number, nowMs: number): void {
    this.#fromMs = this.offsetMs(nowMs);
    this.#sinceMs = nowMs;
    this.#targetMs = targetMs;
    this.#rate = rate;
  }

  /** Closes a gap in about `settleMs`, but at no more than `maxRate`: noise in the target barely changes the pace. */
  ease(targetMs: number, settleMs: number, maxRate: number, nowMs: number): void {
    this.steer(targetMs, Math.min(Math.abs(targetMs - this.offsetMs(nowMs)) / settleMs, maxRate), nowMs);
  }

  jump(offsetMs: number): void {
    this.#fromMs = offsetMs;
    this.#targetMs = offsetMs;
  }
}
