import { clamp } from '../math/scalar.ts';
import { Recent } from './recent.ts';
import { Slew } from './slew.ts';

/** The delay's limits, in intervals between states: 35 to 75 ms at 30 Hz. Faster streams get the same. */
const LEAST_DELAY = 1.05;
const MOST_DELAY = 2.25;
const SHORTEST_INTERVAL_MS = 1000 / 30;
/** Over a second's worth at any rate, so there are always states on both sides of the playhead. */
const STATES_KEPT = 64;
/** The playhead closes a gap in about this long, and runs no more than `MAX_RATE` fast or slow to do so. */
const SETTLE_MS = 400;
const MAX_RATE = 0.1;
/** Further out than this, it jumps. */
const RESYNC_MS = 250;

/** The two states to blend for some moment. After the newest state they are the newest two; with only one, both are that one. */
export interface Bracket<State> {
  from: { timeMs: number; state: State };
  to: { timeMs: number; state: State };
}

/**
 * Holds timestamped states, and plays them a little late so that the next has usually arrived.
 * The sender's clock and the local one need not agree: their difference is part of the measured transit time.
 */
export class JitterBuffer<State> {
  readonly #entries: { timeMs: number; state: State }[] = [];
  readonly #transitsMs = new Recent(15);
  readonly #intervalsMs = new Recent(7);
  /** For the last three seconds of states, the delay that would have kept the buffer from running dry. */
  readonly #neededMs = new Recent(90);
  readonly #slew = new Slew();
  #delayMs = 0;

  /** How late it plays, on top of the transit time. */
  get delayMs(): number {
    return this.#delayMs;
  }

  /** The moment to draw, on the sender's clock. It is smooth, unless the link changes by over 250 ms. */
  playheadMs(nowMs: number): number {
    return nowMs + this.#slew.offsetMs(nowMs);
  }

  /** How many states lie after a moment. None means that the buffer is dry. */
  countAfter(timeMs: number): number {
    let index = this.#entries.length;
    while (index > 0 && this.#entries[index - 1].timeMs > timeMs) index--;
    return this.#entries.length - index;
  }

  /** Returns false, and keeps nothing, for a state that is no newer than the last. */
  push(timeMs: number, state: State, nowMs: number): boolean {
    const newest = this.#entries.at(-1);
    if (newest && timeMs <= newest.timeMs) return false;
    if (this.#entries.push({ timeMs, state }) > STATES_KEPT) this.#entries.shift();

    this.#transitsMs.add(nowMs - timeMs);
    const transitMs = this.#transitsMs.median();
    this.#intervalsMs.add(newest ? timeMs - newest.timeMs : SHORTEST_INTERVAL_MS);
    this.#neededMs.add(newest ? nowMs - newest.timeMs - transitMs : 0);
    const intervalMs = Math.max(this.#intervalsMs.median(), SHORTEST_INTERVAL_MS);
    this.#delayMs = clamp(this.#neededMs.max(), LEAST_DELAY * intervalMs, MOST_DELAY * intervalMs);

    const offsetMs = -transitMs - this.#delayMs;
    if (!newest || Math.abs(offsetMs - this.#slew.offsetMs(nowMs)) > RESYNC_MS) this.#slew.jump(offsetMs);
    else this.#slew.ease(offsetMs, SETTLE_MS, MAX_RATE, nowMs);
    return true;
  }

  /** Null until the first state. */
  bracket(timeMs: number): Bracket<State> | null {
    const last = this.#entries.length - 1;
    if (last < 0) return null;
    const to = Math.min(this.#entries.length - this.countAfter(timeMs), last);
    return { from: this.#entries[Math.max(to - 1, 0)], to: this.#entries[to] };
  }
}
