import { ClockSync } from '../net/clock-sync.ts';
import { SentLog } from '../net/sent-log.ts';
import { decodeProbe, decodeProbeReply, encodeProbe, encodeProbeReply, MAX_PROBE_HELD_MS } from '../protocol/probe.ts';

/** At first, for a hundred probes by the time the clock has settled. */
export const FAST_PROBE_MS = 50;
/** After it, only drift is left to follow. */
export const SLOW_PROBE_MS = 400;
export const SETTLING_MS = 5000;
/** Honest probes never pile up like this, so a flood earns no more replies than that. */
const MAX_WAITING = 8;

/** The asking end of clock probes. */
export class Prober {
  readonly clock = new ClockSync();
  readonly #match: number;
  readonly #sentAtMs = new SentLog<number>(64);
  #lastAtMs = Number.NEGATIVE_INFINITY;
  #firstAtMs = Number.POSITIVE_INFINITY;

  constructor(match: number) {
    this.#match = match;
  }

  /** When the next probe is due at the usual pace. */
  get nextAtMs(): number {
    return this.#lastAtMs + this.#usualIntervalMs();
  }

  /** A probe to send, if one is due. */
  poll(nowMs: number, intervalMs = this.#usualIntervalMs()): Uint8Array | null {
    if (nowMs < this.#lastAtMs + intervalMs) return null;
    this.#firstAtMs = Math.min(this.#firstAtMs, nowMs);
    // Keeps the rate when calls come late, without a burst after a pause.
    this.#lastAtMs = Math.max(this.#lastAtMs + intervalMs, nowMs - intervalMs / 2);
    return encodeProbe(this.#match, this.#sentAtMs.add(nowMs));
  }

  /** Returns false if it is malformed. A second clock may learn from the same reply. */
  receive(bytes: Uint8Array, nowMs: number, follower?: Pick<ClockSync, 'addProbe'>): boolean {
    const reply = decodeProbeReply(bytes);
    const sentAtMs = reply && this.#sentAtMs.take(reply.id);
    if (reply && typeof sentAtMs === 'number') {
      const times = [sentAtMs, reply.arrivedAtMs, reply.arrivedAtMs + reply.heldMs, nowMs] as const;
      this.clock.addProbe(...times);
      follower?.addProbe(...times);
    }
    return reply !== null;
  }

  #usualIntervalMs(): number {
    return this.#lastAtMs - this.#firstAtMs < SETTLING_MS ? FAST_PROBE_MS : SLOW_PROBE_MS;
  }
}

/** The answering end, for one asker. Times are on the shared clock. */
export class Responder {
  readonly #match: number;
  #waiting: { id: number; arrivedAtMs: number }[] = [];

  constructor(match: number) {
    this.#match = match;
  }

  /** Returns false if it is malformed. */
  receive(bytes: Uint8Array, clockMs: number): boolean {
    const id = decodeProbe(bytes);
    if (id !== null && this.#waiting.length < MAX_WAITING) this.#waiting.push({ id, arrivedAtMs: clockMs });
    return id !== null;
  }

  /** Replies are written as they leave, so that each says how long it waited. */
  flush(clockMs: number, send: (bytes: Uint8Array) => void): void {
    if (this.#waiting.length === 0) return;
    for (const { id, arrivedAtMs } of this.#waiting) {
      const heldMs = Math.max(clockMs - arrivedAtMs, 0);
      if (heldMs <= MAX_PROBE_HELD_MS) send(encodeProbeReply(this.#match, { id, arrivedAtMs, heldMs }));
    }
    this.#waiting = [];
  }
}
