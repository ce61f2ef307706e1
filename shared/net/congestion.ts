import { RttEstimator } from './rtt-estimator.ts';

/** A round trip this far over the link's own floor is a queue, not jitter. */
const QUEUE_MS = 80;
/** Acks are overdue when the oldest unanswered packet is this much older than a round trip. */
const OVERDUE_MS = 400;
/** A link has recovered after this long without trouble. The wait doubles with each relapse. */
const FIRST_WAIT_MS = 1000;
const LONGEST_WAIT_MS = 16_000;
/** Congestion that returns within this of a recovery is a relapse. */
const RELAPSE_MS = 10_000;

/**
 * Decides from acks whether a link is congested. Distance alone is not, as the round trip is held against its own
 * minimum. Nor is light loss, since a later ack will do.
 */
export class Congestion {
  readonly #rtt = new RttEstimator();
  #unansweredSinceMs: number | null = null;
  #congested = false;
  #troubleAtMs = 0;
  #recoveredAtMs = Number.NEGATIVE_INFINITY;
  #waitMs = FIRST_WAIT_MS;

  /** Null until the first ack. */
  get rttMs(): number | null {
    return this.#rtt.rttMs;
  }

  get congested(): boolean {
    return this.#congested;
  }

  sent(nowMs: number): void {
    this.#unansweredSinceMs ??= nowMs;
  }

  /** For when the sender itself was not listening. */
  forgetUnanswered(): void {
    this.#unansweredSinceMs = null;
  }

  acked(rttMs: number, nowMs: number): void {
    this.#unansweredSinceMs = null;
    this.#rtt.add(rttMs, nowMs);
  }

  /** Call it before each send. */
  update(nowMs: number): void {
    if (this.#inTrouble(nowMs)) {
      if (!this.#congested) {
        const relapsed = nowMs - this.#recoveredAtMs < RELAPSE_MS;
        this.#waitMs = relapsed ? Math.min(2 * this.#waitMs, LONGEST_WAIT_MS) : FIRST_WAIT_MS;
      }
      this.#congested = true;
      this.#troubleAtMs = nowMs;
    } else if (this.#congested && nowMs - this.#troubleAtMs >= this.#waitMs) {
      this.#congested = false;
      this.#recoveredAtMs = nowMs;
    }
  }

  #inTrouble(nowMs: number): boolean {
    const { rttMs, minRttMs: floorMs } = this.#rtt;
    if (rttMs === null) return false;
    const isOverdue = this.#unansweredSinceMs !== null && nowMs - this.#unansweredSinceMs > floorMs + OVERDUE_MS;
    return isOverdue || rttMs > floorMs + Math.max(QUEUE_MS, floorMs / 4);
  }
}
