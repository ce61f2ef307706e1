import { clamp } from '../math/scalar.ts';
import { Recent } from './recent.ts';
import { Slew } from './slew.ts';

/** Nobody notices a game that runs this much fast or slow. */
const MAX_RATE = 0.05;
const SETTLE_MS = 500;
/** A timeline that is further than this from where it should be jumps there, and does not slew. */
export const RESYNC_MS = 250;
/** Kept in hand on a perfect link, for the server's own timer. */
const SAFETY_MS = 3;

/**
 * A client's timeline: the server's, brought forward by just enough for inputs to arrive before they are needed.
 *
 * The server says how early an input was. Less the offset at which it was sent, that gives the offset that would
 * have been just enough, whatever the timeline has done since. So the loop has no feedback to make it swing.
 */
export class Lead {
  readonly #slew = new Slew();
  /** Half a second of reports, to follow a change of route quickly. */
  readonly #neededMs = new Recent(15);
  /** Half a minute of them. A lead that fell between bursts would lose control in the next, and leave opponents more to guess. */
  readonly #excessMs = new Recent(900);

  constructor(offsetMs: number) {
    this.#slew.jump(offsetMs);
  }

  /** The timeline is the local clock plus this. */
  offsetMs(nowMs: number): number {
    return this.#slew.offsetMs(nowMs);
  }

  /**
   * An input that fell due at an offset of `sentOffsetMs` was `earlyMs` early. Jitter and bursts of loss are covered
   * by more lead, up to `maxCoverMs`. Returns whether the timeline jumped.
   */
  report(sentOffsetMs: number, earlyMs: number, maxCoverMs: number, nowMs: number): boolean {
    const neededMs = sentOffsetMs - earlyMs;
    this.#neededMs.add(neededMs);
    const typicalMs = this.#neededMs.median();
    this.#excessMs.add(neededMs - typicalMs);
    const targetMs = typicalMs + clamp(this.#excessMs.max(), 0, maxCoverMs) + SAFETY_MS;

    const outOfStep = Math.abs(targetMs - this.offsetMs(nowMs)) > RESYNC_MS;
    if (outOfStep) this.#slew.jump(targetMs);
    else this.#slew.ease(targetMs, SETTLE_MS, MAX_RATE, nowMs);
    return outOfStep;
  }
}
