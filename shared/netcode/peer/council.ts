import { ClockSync } from '../../net/clock-sync.ts';
import { eventListsFrom } from '../../protocol/events.ts';
import { Kind, kindOf } from '../../protocol/header.ts';
import { decodePeerMessage, encodePeerMessage, type PeerMessage } from '../../protocol/peer-message.ts';
import type { Outgoing } from '../../racing/race-client.ts';
import type { EventPayload } from '../../racing/rules/events.ts';
import type { RaceSetup } from '../../racing/rules/setup.ts';
import { TICK_MS } from '../../racing/sim/time.ts';
import type { Track } from '../../racing/track/track.ts';
import { eventFits } from '../plausible.ts';
import { FAST_PROBE_MS, SLOW_PROBE_MS } from '../probing.ts';
import type { Contact } from './contact.ts';
import { Ledger } from './ledger.ts';
import { type Claim, RaceControl } from './race-control.ts';
import { Succession } from './succession.ts';

/** Statuses go this often to and from the host, and wherever no telemetry shows that a peer is alive. */
const STATUS_MS = 400;
/** Other pairs swap a status and a probe this often, for the network panel. */
const IDLE_CHAT_MS = 2000;
/** Reliable packets are lost when a path changes. What is unconfirmed a round trip and this later is sent again. */
const RESEND_MS = 1000;
/** A new host waits at most this long for the events that others had from the old one. */
const GATHER_MS = 3000;
const CAR_SILENT_MS = 300;

export interface Seat {
  setup: RaceSetup;
  track: Track;
  address: number;
  contacts: ReadonlyMap<number, Contact>;
  /** How far a car has come, as well as this peer knows. */
  distanceM(slot: number): number;
}

/** What peers must agree on: who the host is, the race's clock, and its events. */
export class Council {
  readonly ledger: Ledger;
  readonly #seat: Seat;
  readonly #succession: Succession;
  readonly #control: RaceControl;
  /** The own car's, for the whole race: a new host may need any of them again. */
  readonly #claims: (Claim & { sentAtMs: number })[] = [];
  #sync = new ClockSync();
  /** The host's clock is its local one plus this. */
  #hostOffsetMs: number;
  #gathering = false;
  #out: Outgoing[] = [];

  constructor(seat: Seat, rejoining: boolean, nowMs: number) {
    this.#seat = seat;
    this.ledger = new Ledger(seat.setup);
    this.#succession = new Succession(seat.address, seat.contacts, rejoining, nowMs);
    this.#control = new RaceControl(seat.setup, seat.track, this.ledger, seat.distanceM);
    this.#hostOffsetMs = -nowMs;
  }

  get isHost(): boolean {
    return this.#succession.host === this.#seat.address;
  }

  /** The host, unless it is this peer or unknown. */
  get host(): Contact | undefined {
    const { host } = this.#succession;
    return host === null ? undefined : this.#seat.contacts.get(host);
  }

  /** Whether it has every event that the host has told it of. */
  get isUpToDate(): boolean {
    const status = this.host?.status;
    return this.isHost ? !this.#gathering : !!status && this.ledger.startsWith(status);
  }

  clockMs(nowMs: number): number | null {
    return this.isHost ? nowMs + this.#hostOffsetMs : this.#sync.timeMs(nowMs);
  }

  /** Asks the host to record something that the own car did after `index` gates. */
  readonly claim = (index: number, payload: EventPayload): void => {
    this.#claims.push({ index, payload, sentAtMs: Number.NEGATIVE_INFINITY });
  };

  /** Returns false if it is malformed. */
  receive(from: Contact, bytes: Uint8Array, nowMs: number): boolean {
    const clockMs = this.clockMs(nowMs);
    if (kindOf(bytes) === Kind.probe) return clockMs === null || from.responder.receive(bytes, clockMs);
    if (kindOf(bytes) === Kind.probeReply)
      return from.prober.receive(bytes, nowMs, from === this.host ? this.#sync : undefined);
    const message = decodePeerMessage(bytes);
    if (message?.type === 'status') {
      from.status = message;
      if (this.#succession.hear(from.address, message, nowMs)) this.#changeHost(clockMs, nowMs);
    } else if (message?.type === 'events') {
      if (!message.events.every((event) => eventFits(this.#seat, event))) return false;
      if (from === this.host || this.#gathering) this.ledger.merge(message.events, from === this.host);
    } else if (message && this.isHost && !this.#gathering) {
      this.#control.judge(from.address, message, this.#tick(nowMs));
    }
    return message !== null;
  }

  /** `isSilent` says that this peer is sending no telemetry. */
  advance(isSilent: boolean, nowMs: number): Outgoing[] {
    const { contacts } = this.#seat;
    const before = this.clockMs(nowMs);
    if (this.#succession.review(nowMs)) this.#changeHost(before, nowMs);
    if (this.#gathering) this.#gathering = this.#isStillGathering(nowMs);
    this.#pressClaims(nowMs);
    if (this.isHost && !this.#gathering) this.#control.review(contacts, this.#tick(nowMs), nowMs);

    const clockMs = this.clockMs(nowMs);
    for (const contact of contacts.values()) {
      if (contact.presence === 'left') continue;
      const send = (bytes: Uint8Array) => this.#out.push({ to: contact.address, bytes, reliable: false });
      if (clockMs !== null) contact.responder.flush(clockMs, send);
      const probe = contact.prober.poll(this.#probeIntervalMs(contact, nowMs), nowMs);
      if (probe) send(probe);
      this.#sendStatus(contact, isSilent, nowMs);
      if (this.isHost || contact === this.host) this.#sendEvents(contact, nowMs);
    }
    const out = this.#out;
    this.#out = [];
    return out;
  }

  #tick(nowMs: number): number {
    return Math.floor((nowMs + this.#hostOffsetMs) / TICK_MS);
  }

  #send({ address }: Contact, message: PeerMessage): void {
    const bytes = encodePeerMessage(this.#seat.setup.heat, message);
    this.#out.push({ to: address, bytes, reliable: message.type !== 'status' });
  }

  /** The race's clock carries on from `clockMs`, whoever keeps it now. */
  #changeHost(clockMs: number | null, nowMs: number): void {
    this.#gathering = this.isHost;
    if (clockMs !== null && this.isHost) {
      this.#hostOffsetMs = clockMs - nowMs;
      this.#sync = new ClockSync();
      this.#sync.hint(clockMs, 0, nowMs);
    } else if (clockMs !== null && this.#sync.timeMs(nowMs) === null) this.#sync.hint(clockMs, 0, nowMs);
    for (const claim of this.#claims) claim.sentAtMs = Number.NEGATIVE_INFINITY;
    for (const contact of this.#seat.contacts.values()) {
      contact.statusSentAtMs = Number.NEGATIVE_INFINITY;
      contact.eventsSentAtMs = Number.NEGATIVE_INFINITY;
      contact.eventsSent = this.ledger.summary.eventCount;
    }
  }

  #isStillGathering(nowMs: number): boolean {
    const { address, contacts } = this.#seat;
    const hasMore = ({ status }: Contact) =>
      status?.host !== address || status.eventCount > this.ledger.summary.eventCount;
    const isAwaited = (contact: Contact) => contact.isLive(nowMs) && hasMore(contact);
    return nowMs - this.#succession.sinceMs < GATHER_MS && [...contacts.values()].some(isAwaited);
  }

  #pressClaims(nowMs: number): void {
    const { address } = this.#seat;
    const { host } = this;
    for (const claim of this.#claims) {
      const { status, splitsMs } = this.ledger.board.scores[address];
      if (status !== 'racing' || claim.index < splitsMs.length) continue;
      if (this.isHost && !this.#gathering) this.#control.judge(address, claim, this.#tick(nowMs));
      if (!host || nowMs - claim.sentAtMs < RESEND_MS + (host.prober.clock.rttMs ?? 0)) continue;
      claim.sentAtMs = nowMs;
      this.#send(host, { type: 'claim', index: claim.index, payload: claim.payload });
    }
  }

  #probeIntervalMs(contact: Contact, nowMs: number): number {
    if (contact !== this.host) return IDLE_CHAT_MS;
    return nowMs - this.#succession.sinceMs < this.#seat.setup.startTick * TICK_MS ? FAST_PROBE_MS : SLOW_PROBE_MS;
  }

  #sendStatus(contact: Contact, isSilent: boolean, nowMs: number): void {
    const { epoch, host } = this.#succession;
    const isWanted = isSilent || this.isHost || contact === this.host;
    if (nowMs - contact.statusSentAtMs < (isWanted ? STATUS_MS : IDLE_CHAT_MS)) return;
    contact.statusSentAtMs = nowMs;
    const { car, address } = contact;
    const lastSeenM = car?.last && car.arrivals.silenceMs(nowMs) > CAR_SILENT_MS ? this.#seat.distanceM(address) : null;
    this.#send(contact, { type: 'status', epoch, host: host ?? 0, ...this.ledger.summary, lastSeenM });
  }

  /** The host sends each new event at once. It, or a peer that is ahead of a new host, also mends any gap. */
  #sendEvents(contact: Contact, nowMs: number): void {
    const { ledger } = this;
    const { log } = ledger.board;
    const { status } = contact;
    let firstId = this.isHost ? Math.min(contact.eventsSent, log.length) : log.length;
    const isOverdue = nowMs - contact.eventsSentAtMs > RESEND_MS + (contact.prober.clock.rttMs ?? 0);
    if (status && isOverdue && contact.isLive(nowMs)) {
      if (ledger.startsWith(status)) firstId = Math.min(firstId, status.eventCount);
      else if (this.isHost && !this.#gathering) firstId = 0;
    }
    contact.eventsSent = log.length;
    if (firstId === log.length) return;
    // A steady flow of new events must not put the mending off for ever.
    if (isOverdue) contact.eventsSentAtMs = nowMs;
    for (const events of eventListsFrom(log, firstId)) this.#send(contact, { type: 'events', events });
  }
}
