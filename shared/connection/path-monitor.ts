import { RttEstimator } from '../net/rtt-estimator.ts';
import { decodeHeartbeat, encodeHeartbeat } from '../protocol/heartbeat.ts';

/** How long a path may be silent before a heartbeat is sent. In a race it is a little over the slowest snapshots' gap. */
export const QUIET_MS = { racing: 150, resting: 1000 };

/** A path is down when this many heartbeats in a row, and the round trip of the last, have gone unanswered. */
const MISSES = 4;
const ASK_AGAIN_MS = 80;
/** A path that is down is tried this often. */
const RETRY_MS = 250;

const stampOf = (nowMs: number) => (nowMs * 1000) >>> 0;

/**
 * Tells whether a path works both ways. Traffic that arrives is proof enough, so a busy path carries no heartbeats.
 * It counts unanswered heartbeats and not only time, so a stall of this process never marks a path as down.
 */
export class PathMonitor {
  up = false;
  readonly rtt = new RttEstimator();
  readonly #send: (bytes: Uint8Array) => void;
  #heardAtMs = -Infinity;
  #askedAtMs = -Infinity;
  #misses = 0;
  /** When the path is marked as down, unless something arrives first. */
  #downAtMs = Infinity;

  constructor(send: (bytes: Uint8Array) => void) {
    this.#send = send;
  }

  /** Takes every packet from the path. Returns whether it was a heartbeat, and so is dealt with. */
  receive(bytes: Uint8Array, nowMs: number): boolean {
    const heartbeat = decodeHeartbeat(bytes);
    if (heartbeat && !heartbeat.answer) {
      // The other end asks because it hears nothing: that is no sign of health.
      this.#send(encodeHeartbeat({ ...heartbeat, answer: true }));
      return true;
    }
    if (heartbeat) {
      this.rtt.add(((stampOf(nowMs) - heartbeat.stampUs) | 0) / 1000, nowMs);
      this.up = true;
    }
    if (this.up) {
      this.#heardAtMs = nowMs;
      this.#misses = 0;
      this.#downAtMs = Infinity;
    }
    return heartbeat !== null;
  }

  check(nowMs: number, quietMs: number): void {
    if (nowMs >= this.#downAtMs) this.up = false;
    if (this.up && nowMs - this.#heardAtMs < quietMs) return;
    if (nowMs - this.#askedAtMs < (this.up ? ASK_AGAIN_MS : RETRY_MS)) return;
    this.ask(nowMs);
    if (++this.#misses === MISSES) this.#downAtMs = nowMs + ASK_AGAIN_MS + (this.rtt.rttMs ?? 0);
  }

  ask(nowMs: number): void {
    this.#askedAtMs = nowMs;
    this.#send(encodeHeartbeat({ answer: false, stampUs: stampOf(nowMs), rttMs: this.rtt.rttMs }));
  }

  /** Heartbeats in a row with nothing heard since. */
  get misses(): number {
    return this.#misses;
  }
}
