import { ClockSync } from '../net/clock-sync.ts';
import { SentLog } from '../net/sent-log.ts';
import {
  decodeProbe,
  decodeProbeReply,
  encodeProbe,
  encodeProbeReply,
  MAX_PROBE_HELD_MS,
  type ProbeReply,
} from '../protocol/probe.ts';

/** The interval during `SETTLING_MS`, which gives the clock a hundred probes to settle on. */
export const FAST_PROBE_MS = 50;
/** The interval after that, when only drift is left to follow. */
export const SLOW_PROBE_MS = 400;
export const SETTLING_MS = 5000;
/** The most probes that wait for a reply. An honest asker never has so many, and a flood gets no more. */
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

  /** The id of a probe to send now, if one is due. */
  takeDueId(nowMs: number, intervalMs = this.#usualIntervalMs()): number | undefined {
    if (nowMs < this.#lastAtMs + intervalMs) return undefined;
    this.#firstAtMs = Math.min(this.#firstAtMs, nowMs);
    // Keeps the rate when calls come late, without a burst after a pause.
    this.#lastAtMs = Math.max(this.#lastAtMs + intervalMs, nowMs - intervalMs / 2);
    return this.#sentAtMs.add(nowMs);
  }

  /** A probe in a packet of its own, if one is due. */
  poll(nowMs: number, intervalMs?: number): Uint8Array | null {
    const id = this.takeDueId(nowMs, intervalMs);
    return id === undefined ? null : encodeProbe(this.#match, id);
  }

  /** A second clock may learn from the same reply. */
  addReply(reply: ProbeReply, nowMs: number, follower?: Pick<ClockSync, 'addProbe'>): void {
    const sentAtMs = this.#sentAtMs.take(reply.id);
    if (typeof sentAtMs !== 'number') return;
    const times = [sentAtMs, reply.arrivedAtMs, reply.arrivedAtMs + reply.heldMs, nowMs] as const;
    this.clock.addProbe(...times);
    follower?.addProbe(...times);
  }

  /** Takes a reply in a packet of its own. Returns false if it is malformed. */
  receive(bytes: Uint8Array, nowMs: number, follower?: Pick<ClockSync, 'addProbe'>): boolean {
    const reply = decodeProbeReply(bytes);
    if (reply) this.addReply(reply, nowMs, follower);
    return reply !== null;
  }

  #usualIntervalMs(): number {
    return this.#lastAtMs - this.#firstAtMs < SETTLING_MS ? FAST_PROBE_MS : SLOW_PROBE_MS;
  }
}

/** A probe as its answering end holds it. Times are on the shared clock. */
export type WaitingProbe = Omit<ProbeReply, 'heldMs'>;

/** A reply is written as it leaves, so that it says how long it waited. Undefined if that is too long to say. */
export function replyTo({ id, arrivedAtMs }: WaitingProbe, clockMs: number): ProbeReply | undefined {
  const heldMs = Math.max(clockMs - arrivedAtMs, 0);
  return heldMs <= MAX_PROBE_HELD_MS ? { id, arrivedAtMs, heldMs } : undefined;
}

/** Answers one asker's probes, each in a packet of its own. */
export class Responder {
  readonly #match: number;
  #waiting: WaitingProbe[] = [];

  constructor(match: number) {
    this.#match = match;
  }

  /** Returns false if it is malformed. */
  receive(bytes: Uint8Array, clockMs: number): boolean {
    const id = decodeProbe(bytes);
    if (id !== null && this.#waiting.length < MAX_WAITING) this.#waiting.push({ id, arrivedAtMs: clockMs });
    return id !== null;
  }

  flush(clockMs: number, send: (bytes: Uint8Array) => void): void {
    if (this.#waiting.length === 0) return;
    for (const probe of this.#waiting) {
      const reply = replyTo(probe, clockMs);
      if (reply) send(encodeProbeReply(this.#match, reply));
    }
    this.#waiting = [];
  }
}
