import { ClockSync } from '../net/clock-sync.ts';
import { SentLog } from '../net/sent-log.ts';
import { decodeProbe, decodeProbeReply, encodeProbe, encodeProbeReply, MAX_PROBE_HELD_MS } from '../protocol/probe.ts';

/** Until the start, for a hundred probes by the time the lights go out. */
export const FAST_PROBE_MS = 50;
/** After it, only drift is left to follow. */
export const SLOW_PROBE_MS = 400;
/** Honest probes never pile up like this, so a flood earns no more replies than that. */
const MAX_WAITING = 8;

/** The asking end of clock probes. */
export class Prober {
  readonly clock = new ClockSync();
  readonly #heat: number;
  readonly #sentAtMs = new SentLog<number>(64);
  #lastAtMs = Number.NEGATIVE_INFINITY;

  constructor(heat: number) {
    this.#heat = heat;
  }

  /** A probe to send, if one is due. */
  poll(intervalMs: number, nowMs: number): Uint8Array | null {
    if (nowMs - this.#lastAtMs < intervalMs) return null;
    // Keeps the rate when calls come late, without a burst after a pause.
    this.#lastAtMs = Math.max(this.#lastAtMs + intervalMs, nowMs - intervalMs / 2);
    return encodeProbe(this.#heat, this.#sentAtMs.add(nowMs));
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
}

/** The answering end, for one asker. Times are on the shared clock. */
export class Responder {
  readonly #heat: number;
  #waiting: { id: number; arrivedAtMs: number }[] = [];

  constructor(heat: number) {
    this.#heat = heat;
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
      if (heldMs <= MAX_PROBE_HELD_MS) send(encodeProbeReply(this.#heat, { id, arrivedAtMs, heldMs }));
    }
    this.#waiting = [];
  }
}
