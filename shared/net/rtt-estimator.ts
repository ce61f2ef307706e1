import { Recent } from './recent.ts';

/** Enough that a few delayed packets don't move the median; few enough that a queue shows within five samples. */
const SAMPLES_KEPT = 9;
/** The minimum covers this long and the same before it, so a new, longer route stops looking like a queue. */
const MIN_MEMORY_MS = 10_000;

/** The round-trip time of one path. Whatever times a round trip on the path adds it here. */
export class RttEstimator {
  readonly #samplesMs = new Recent(SAMPLES_KEPT);
  #rttMs: number | null = null;
  #minMs = Number.POSITIVE_INFINITY;
  #earlierMinMs = Number.POSITIVE_INFINITY;
  #minSinceMs = Number.NEGATIVE_INFINITY;

  /** The median of the last few samples. Null until there is one. */
  get rttMs(): number | null {
    return this.#rttMs;
  }

  /** The lowest `rttMs` of late: the path with empty queues. Infinite until there is a sample. */
  get minRttMs(): number {
    return Math.min(this.#minMs, this.#earlierMinMs);
  }

  /** `sampleMs` leaves out any time for which the other end held its answer. */
  add(sampleMs: number, nowMs: number): void {
    this.#samplesMs.add(Math.max(sampleMs, 0));
    this.#rttMs = this.#samplesMs.median();
    if (nowMs - this.#minSinceMs > MIN_MEMORY_MS) {
      this.#earlierMinMs = this.#minMs;
      this.#minMs = this.#rttMs;
      this.#minSinceMs = nowMs;
    }
    this.#minMs = Math.min(this.#minMs, this.#rttMs);
  }
}
