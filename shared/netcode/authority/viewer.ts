import { Congestion } from '../../net/congestion.ts';
import { SentLog } from '../../net/sent-log.ts';
import { encodeEvents, eventListsFrom } from '../../protocol/events.ts';
import type { InputPacket } from '../../protocol/inputs.ts';
import { encodeSnapshot, MAX_RIDING_EVENTS, type Snapshot } from '../../protocol/snapshot.ts';
import type { RaceEvent } from '../../racing/rules/events.ts';
import { TICKS_PER_S } from '../../racing/sim/time.ts';
import type { Baselines } from '../baselines.ts';
import { Responder } from '../probing.ts';

const CONGESTED_TICKS = TICKS_PER_S / 10;
/** Snapshots sent into an outage queue up, and would stall the link for seconds after it. */
const SILENT_MS = 250;
const SILENT_TICKS = TICKS_PER_S / 2;

/** The part of a snapshot that is the same for everyone. */
export type World = Omit<Snapshot, 'sequence' | 'inputAck' | 'events'>;

/** What the server knows of one client's link, and what it has yet to tell that client. */
export class Viewer {
  /** Null for a spectator. */
  readonly slot: number | null;
  readonly link = new Congestion();
  readonly responder: Responder;
  heardAtMs: number;
  /** When it last acknowledged a snapshot that it had not before. */
  ackedAtMs: number;
  #stallEndedAtMs = Number.NEGATIVE_INFINITY;
  readonly #heat: number;
  readonly #snapshots = new SentLog<{ tick: number; sentAtMs: number }>(128);
  #sentTick = Number.NEGATIVE_INFINITY;
  #ackedTick = -1;
  #eventsSent = 0;
  #eventsAcked = 0;
  #inputAck: Snapshot['inputAck'] = null;
  #inputAckIsNews = false;

  constructor(heat: number, slot: number | null, nowMs: number) {
    this.#heat = heat;
    this.slot = slot;
    this.heardAtMs = nowMs;
    this.ackedAtMs = nowMs;
    this.responder = new Responder(heat);
  }

  hear({ ack, eventCount }: InputPacket, nowMs: number): void {
    this.heardAtMs = nowMs;
    this.#eventsAcked = Math.max(this.#eventsAcked, Math.min(eventCount, this.#eventsSent));
    const sent = ack && this.#snapshots.take(ack.sequence);
    if (!ack || !sent || sent.tick < this.#ackedTick) return;
    this.#ackedTick = sent.tick;
    this.ackedAtMs = nowMs;
    if (sent.sentAtMs >= this.#stallEndedAtMs) this.link.acked(Math.max(nowMs - sent.sentAtMs - ack.heldMs, 0), nowMs);
  }

  /** The server has stalled until now, so neither the silence nor the late acks say anything about this link. */
  excuseStall(stalledMs: number, nowMs: number): void {
    this.heardAtMs = Math.min(this.heardAtMs + stalledMs, nowMs);
    this.ackedAtMs = Math.min(this.ackedAtMs + stalledMs, nowMs);
    this.#stallEndedAtMs = nowMs;
    this.link.forgetUnanswered();
  }

  /** An input for `tick` has come, `earlyMs` before it is needed. The next snapshot tells of the closest call. */
  noteInput(tick: number, earlyMs: number): void {
    const closestMs = this.#inputAck && this.#inputAckIsNews ? Math.min(this.#inputAck.earlyMs, earlyMs) : earlyMs;
    this.#inputAck = { tick, earlyMs: closestMs };
    this.#inputAckIsNews = true;
  }

  /** The reliable packets for the events that it has not been sent. */
  newEvents(log: readonly RaceEvent[]): Uint8Array[] {
    const lists = eventListsFrom(log, this.#eventsSent);
    this.#eventsSent = log.length;
    return lists.map((events) => encodeEvents(this.#heat, events));
  }

  wantsSnapshot(tick: number, nowMs: number): boolean {
    this.link.update(nowMs);
    const leastTicks = nowMs - this.heardAtMs > SILENT_MS ? SILENT_TICKS : this.link.congested ? CONGESTED_TICKS : 1;
    return tick - this.#sentTick >= leastTicks;
  }

  snapshot(world: World, baselines: Baselines, log: readonly RaceEvent[], nowMs: number): Uint8Array {
    const { tick, cars, serverTimeMs, overloaded } = world;
    this.#sentTick = tick;
    this.#inputAckIsNews = false;
    this.link.sent(nowMs);
    const snapshot = {
      tick,
      cars,
      serverTimeMs,
      overloaded,
      // It knows its own inputs.
      coming: this.slot === null ? world.coming.map(() => []) : world.coming.with(this.slot, []),
      sequence: this.#snapshots.add({ tick, sentAtMs: nowMs }),
      inputAck: this.#inputAck,
      events: log.slice(this.#eventsAcked, this.#eventsAcked + MAX_RIDING_EVENTS),
    };
    return encodeSnapshot(this.#heat, snapshot, baselines.at(this.#ackedTick));
  }
}
