import { sequenceDistance } from './sequence.ts';

/** Loss and rate are averaged over about this long. */
const MEMORY_MS = 2000;
/** A longer gap in the numbering means that the sender has started again. */
const MAX_GAP = 256;

/** What the sequence numbers of one stream say about its link. */
export class Arrivals {
  #newest: number | null = null;
  #lastAtMs = Number.NEGATIVE_INFINITY;
  #received = 0;
  #expected = 0;

  get lossPct(): number {
    return this.#expected > 0 ? Math.max(100 * (1 - this.#received / this.#expected), 0) : 0;
  }

  perS(nowMs: number): number {
    return (this.#received * this.#fade(nowMs) * 1000) / MEMORY_MS;
  }

  silenceMs(nowMs: number): number {
    return nowMs - this.#lastAtMs;
  }

  /** One that was overtaken makes up for the gap that it left. */
  add(sequence: number, nowMs: number): void {
    const gap = this.#newest === null ? 1 : sequenceDistance(this.#newest, sequence);
    if (gap === 0) return;
    const restarted = Math.abs(gap) > MAX_GAP;
    const fade = this.#fade(nowMs);
    this.#received = this.#received * fade + 1;
    this.#expected = this.#expected * fade + (restarted ? 1 : Math.max(gap, 0));
    this.#lastAtMs = nowMs;
    if (gap > 0 || restarted) this.#newest = sequence;
  }

  #fade(nowMs: number): number {
    return Math.max(1 - (nowMs - this.#lastAtMs) / MEMORY_MS, 0);
  }
}
