import { clamp } from '../../../math/scalar.ts';
import { type Outgoing, SERVER } from '../../../net/outgoing.ts';
import { isOfMatch, Kind, kindOf } from '../../../protocol/header.ts';
import {
  decodePeerMessage,
  type EventCodec,
  encodePeerMessage,
  isTelemetry,
  type PeerMessage,
  type Roster,
} from '../../../protocol/peer-message.ts';
import { EventStreams } from './event-streams.ts';
import { RemotePeer } from './remote-peer.ts';
import { ROOM_PROBE_MS, SharedClock } from './shared-clock.ts';

/** A returning player waits this long for another peer to say where it was. The room's record may be a second old. */
const RESUME_WAIT_MS = 1000;

/** What a `PeerEndpoint` needs of the game. */
export interface PeerGame<Event> {
  codec: EventCodec<Event>;
  /** Whether a well-formed event is safe to apply in this match. */
  fits(event: Event): boolean;
  /** The event as it would have been timed, had the clock not stood still for `lostMs` before it. */
  postpone(event: Event, lostMs: number): Event;
  /** Returns false if it is malformed. */
  receiveTelemetry(from: number, bytes: Uint8Array, nowMs: number): boolean;
  /** The progress of the own player, or of another whose telemetry has stopped. Null for anyone else, and if unknown. */
  progressOf(address: number, nowMs: number): number | null;
}

/**
 * One peer's end of a peer-to-peer match, for any game, with no socket and no clock. It keeps the shared clock, the
 * events and the path to each other peer. Who is there, and who is the clock master, it is told by the `Coordinator`.
 */
export class PeerEndpoint<Event> {
  readonly address: number;
  readonly clock: SharedClock;
  readonly events = new EventStreams<Event>();
  /** Malformed packets so far. */
  dropped = 0;
  readonly #match: number;
  readonly #game: PeerGame<Event>;
  readonly #peers = new Map<number, RemotePeer>();
  #roster: Roster | null = null;
  #resume: { progress: number | null; waitUntilMs: number } | null = null;
  readonly #sleptMs: () => number;
  /** By id: the own events whose clock has yet to be checked, each with `sleptMs` as it was timed. */
  readonly #unchecked = new Map<number, number>();
  /** How many of the own events the peers have been sent. */
  #eventsShared = 0;
  /** How many the room has been sent since it last welcomed this peer. */
  #eventsSent = 0;
  #progressAtMs = Number.NEGATIVE_INFINITY;
  #out: Outgoing[] = [];

  constructor(match: number, address: number, game: PeerGame<Event>, sleptMs = () => 0) {
    this.address = address;
    this.clock = new SharedClock(match);
    this.#match = match;
    this.#game = game;
    this.#sleptMs = sleptMs;
    this.clock.onCaughtUp = (lostMs) => this.#retimeEvents(lostMs);
  }

  /** By address: everyone else who has not left for good. */
  get peers(): ReadonlyMap<number, RemotePeer> {
    return this.#peers;
  }

  get clockMaster(): number | null {
    return this.#roster?.clockMaster ?? null;
  }

  hasLeft(address: number): boolean {
    return this.#roster !== null && !this.#roster.addresses.includes(address);
  }

  /**
   * Where the own player takes up the match, with no progress if it has made none. Null until that and the room's log
   * are known: no event may be authored before then, as its number depends on the log.
   */
  resumePoint(nowMs: number): { progress: number | null } | null {
    return this.#resume && nowMs >= this.#resume.waitUntilMs ? this.#resume : null;
  }

  author(event: Event): void {
    this.#unchecked.set(this.events.append(this.address, event), this.#sleptMs());
  }

  /** Sends to each peer whose path has room. Each path has its own numbering, so a packet held back is not a loss. */
  sendTelemetry(encode: (sequence: number) => Uint8Array, nowMs: number): void {
    for (const [to, peer] of this.#peers) {
      const sequence = peer.pollTelemetry(nowMs);
      if (sequence !== null) this.#out.push({ to, bytes: encode(sequence), reliable: false });
    }
  }

  /** Never throws: what is malformed is dropped and counted. */
  receive(from: number, bytes: Uint8Array, nowMs: number): void {
    // Another peer's first packets may overtake the roster that names it.
    const isKnown = from === SERVER || this.#peers.has(from);
    if (isKnown && !this.#read(from, bytes, nowMs)) this.dropped++;
  }

  /** Returns what to send. */
  advance(nowMs: number): Outgoing[] {
    const clockMs = this.clock.timeMs(nowMs);
    this.#sendEvents(nowMs);
    this.#out.push(...this.clock.poll(nowMs));
    for (const [to, peer] of this.#peers) {
      if (clockMs !== null) peer.responder.flush(clockMs, (bytes) => this.#out.push({ to, bytes, reliable: false }));
      const status = peer.pollStatus(nowMs);
      if (status) this.#send([to], { type: 'status', ...status, progress: this.#game.progressOf(to, nowMs) }, false);
    }
    if (nowMs - this.#progressAtMs >= ROOM_PROBE_MS) {
      const progress = this.#game.progressOf(this.address, nowMs);
      if (progress !== null) this.#send([SERVER], { type: 'progress', progress }, false);
      this.#progressAtMs = nowMs;
    }
    return this.#out.splice(0);
  }

  #send(addresses: readonly number[], message: PeerMessage<Event>, reliable: boolean): void {
    const bytes = encodePeerMessage(this.#match, message, this.#game.codec);
    for (const to of addresses) this.#out.push({ to, bytes, reliable });
  }

  /**
   * Peers hear of an event at once. The room hears when a probe has checked the clock that timed it, or a player could
   * gain time by sleeping. Each message repeats every pending event, so one lost with its connection leaves no gap.
   */
  #sendEvents(nowMs: number): void {
    const { firstId, events } = this.events.pendingOf(this.address);
    const count = firstId + events.length;
    if (events.length === 0) return;
    if (count > this.#eventsShared) {
      this.#eventsShared = count;
      this.clock.requestCheck(nowMs);
      this.#send([...this.#peers.keys()], { type: 'events', firstId, events }, true);
    }
    if (!this.clock.isChecked || count <= this.#eventsSent) return;
    for (const id of this.#unchecked.keys()) if (id < count) this.#unchecked.delete(id);
    this.#eventsSent = count;
    this.#send([SERVER], { type: 'events', firstId, events }, true);
  }

  /** The clock has made up `lostMs`. An event is late by as much of that as the device did not sleep after it. */
  #retimeEvents(lostMs: number): void {
    const sleptMs = this.#sleptMs();
    for (const [id, thenMs] of this.#unchecked) {
      const lateMs = clamp(lostMs - (sleptMs - thenMs), 0, lostMs);
      this.events.amend(this.address, id, (event) => this.#game.postpone(event, lateMs));
      this.#unchecked.set(id, sleptMs);
    }
  }

  #read(from: number, bytes: Uint8Array, nowMs: number): boolean {
    const peer = this.#peers.get(from);
    const isBodyState = kindOf(bytes) === Kind.bodyState && isOfMatch(bytes, this.#match);
    if (isTelemetry(bytes) || isBodyState) return peer !== undefined && this.#game.receiveTelemetry(from, bytes, nowMs);
    if (!isOfMatch(bytes, this.#match)) return false;
    if (kindOf(bytes) === Kind.probeReply) return this.clock.receive(from, bytes, nowMs);
    if (peer && kindOf(bytes) === Kind.probe) {
      const clockMs = this.clock.timeMs(nowMs);
      return clockMs === null || peer.responder.receive(bytes, clockMs);
    }
    const message = decodePeerMessage(bytes, this.#game.codec);
    if (!message) return false;
    return peer ? this.#hearPeer(from, peer, message, nowMs) : this.#hearRoom(message, nowMs);
  }

  #hearPeer(from: number, peer: RemotePeer, message: PeerMessage<Event>, nowMs: number): boolean {
    if (message.type === 'events' && message.events.every(this.#game.fits)) {
      this.events.receive(from, message.firstId, message.events);
      return true;
    }
    if (message.type !== 'status') return false;
    peer.receiveStatus(message, nowMs);
    if (message.progress !== null && this.#resume && !this.resumePoint(nowMs)) {
      this.#resume = { progress: Math.max(message.progress, this.#resume.progress ?? -Infinity), waitUntilMs: nowMs };
    }
    return true;
  }

  #hearRoom(message: PeerMessage<Event>, nowMs: number): boolean {
    if (message.type === 'log' && message.entries.every(({ event }) => this.#game.fits(event))) {
      this.events.confirm(message.firstIndex, message.entries);
    } else if (message.type === 'roster') {
      this.#adopt(message);
    } else if (message.type === 'welcome') {
      const { progress } = message;
      this.#resume ??= { progress, waitUntilMs: progress === null ? nowMs : nowMs + RESUME_WAIT_MS };
      this.#eventsSent = 0;
    } else return false;
    return true;
  }

  #adopt(roster: Roster): void {
    this.#roster = roster;
    for (const address of this.#peers.keys()) if (this.hasLeft(address)) this.#peers.delete(address);
    for (const address of roster.addresses) {
      if (address !== this.address && !this.#peers.has(address)) this.#peers.set(address, new RemotePeer(this.#match));
    }
    const { clockMaster } = roster;
    this.clock.follow(clockMaster !== null && this.#peers.has(clockMaster) ? clockMaster : null);
  }
}
