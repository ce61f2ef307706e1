import type { Outgoing } from '../../../net/outgoing.ts';
import { isOfMatch, Kind, kindOf } from '../../../protocol/header.ts';
import {
  decodePeerMessage,
  type EventCodec,
  encodePeerMessage,
  type LogEntry,
  MAX_EVENTS_PER_MESSAGE,
  type PeerMessage,
} from '../../../protocol/peer-message.ts';
import type { Server } from '../../endpoint.ts';
import { Responder } from '../../probing.ts';
import { ROOM_PROBE_MS } from './shared-clock.ts';

/** Nothing that the room decides by the clock alone needs to be more punctual. */
const REVIEW_MS = 1000;
/** A clock master that has missed two probes has a hidden tab or a dead link, and is replaced. */
const MASTER_SILENT_MS = 2.5 * ROOM_PROBE_MS;

/** Every peer sends to every other, so upload grows with their number. */
export const MAX_PEERS = 8;

/** Spectators get the lowest free addresses from here up. */
export const firstSpectatorOf = (players: number): number => Math.max(players, MAX_PEERS);

/** What the room knows of a peer that has not left for good. */
export interface Participant {
  readonly connected: boolean;
  /** When it last sent the room anything, on the shared clock. A peer that is running does so every second. */
  readonly heardAtMs: number;
}

/** The game's rules at the room's end. Times are on the shared clock. */
export interface Referee<Event> {
  readonly codec: EventCodec<Event>;
  /** Takes a player's next event, unless it comes after that player's part is over, or cannot be true. */
  judge(author: number, event: Event, atMs: number): 'accepted' | 'late' | 'impossible';
  /** Takes a player's word for how far it has come. */
  noteProgress(address: number, progress: number): void;
  /** The player's progress for when it returns, or null if it has made none. */
  progressOf(address: number): number | null;
  /** Applies and returns the room's own events: who has gone, and the end. `stop` orders the end now. */
  review(participants: ReadonlyMap<number, Participant>, atMs: number, stop: boolean): Event[];
}

export interface CoordinatorOptions {
  match: number;
  /** Zero on the shared clock. */
  nowMs: number;
  players: number;
}

interface ClientRecord {
  readonly id: string;
  readonly responder: Responder;
  connected: boolean;
  heardAtMs: number;
  /** What it has been sent on this connection. */
  entriesSent: number;
  hasRoster: boolean;
  isWelcomed: boolean;
}

/**
 * The room's end of a peer-to-peer match, for any game, with no socket and no clock. It simulates nothing. It gives
 * the clock its origin, names the clock master, says who is there, and keeps the log of the events that stand.
 * Clients are known by any string.
 */
export class Coordinator<Event> implements Server {
  /** Malformed packets and impossible events so far. */
  dropped = 0;
  readonly #referee: Referee<Event>;
  readonly #options: CoordinatorOptions;
  /** By address. */
  readonly #clients = new Map<number, ClientRecord>();
  readonly #addresses = new Map<string, number>();
  readonly #log: LogEntry<Event>[] = [];
  /** By author: the number of the event that must come next. */
  readonly #nextIds = new Map<number, number>();
  #clockMaster: number | null = null;
  #clockMs = 0;
  #needsAdvance = false;

  constructor(referee: Referee<Event>, options: CoordinatorOptions) {
    this.#referee = referee;
    this.#options = options;
  }

  /** In the past after any call but `advance`, since that call may have left something to send. */
  get nextRunAtMs(): number {
    return this.#needsAdvance ? Number.NEGATIVE_INFINITY : this.#options.nowMs + this.#clockMs + REVIEW_MS;
  }

  /** By id: everyone who has not left for good. */
  get addresses(): ReadonlyMap<string, number> {
    return this.#addresses;
  }

  /** Undefined unless a client with that address is connected. */
  idAt(address: number): string | undefined {
    const client = this.#clients.get(address);
    return client?.connected ? client.id : undefined;
  }

  /** A player joins or comes back, or with no slot, a spectator. Every player must join before the first `advance`. */
  connect(id: string, slot: number | null): number {
    const address = this.#addresses.get(id) ?? slot ?? this.#freeAddress();
    const responder = new Responder(this.#options.match);
    const unsent = { entriesSent: 0, hasRoster: false, isWelcomed: false };
    if (!this.#addresses.has(id)) this.#rosterChanged();
    this.#addresses.set(id, address);
    this.#clients.set(address, { id, responder, connected: true, heardAtMs: this.#clockMs, ...unsent });
    this.#needsAdvance = true;
    return address;
  }

  /** The client has lost the room and may come back. Other peers may still hear it directly. */
  disconnect(id: string): void {
    const client = this.#clients.get(this.#addresses.get(id) ?? -1);
    if (client) client.connected = false;
    this.#needsAdvance = true;
  }

  /** The client will not be back. */
  remove(id: string): void {
    this.#clients.delete(this.#addresses.get(id) ?? -1);
    if (this.#addresses.delete(id)) this.#rosterChanged();
    this.#needsAdvance = true;
  }

  /** Ends the match with the events so far. */
  end(): void {
    this.#review(true);
    this.#needsAdvance = true;
  }

  /** Never throws: what is malformed is dropped and counted. */
  receive(id: string, bytes: Uint8Array, nowMs: number): void {
    const address = this.#addresses.get(id) ?? -1;
    const client = this.#clients.get(address);
    if (!client?.connected) return;
    this.#needsAdvance = true;
    this.#clockMs = nowMs - this.#options.nowMs;
    if (isOfMatch(bytes, this.#options.match) && this.#read(address, client, bytes)) client.heardAtMs = this.#clockMs;
    else this.dropped++;
  }

  /** Applies the rules that are due, and returns what to send. */
  advance(nowMs: number): Outgoing<string>[] {
    this.#clockMs = nowMs - this.#options.nowMs;
    this.#needsAdvance = false;
    this.#review(false);
    this.#nameClockMaster();
    const out: Outgoing<string>[] = [];
    for (const [address, client] of this.#clients) {
      if (!client.connected) continue;
      const to = client.id;
      client.responder.flush(this.#clockMs, (bytes) => out.push({ to, bytes, reliable: false }));
      for (const message of this.#unsentMessages(address, client)) {
        out.push({ to, bytes: encodePeerMessage(this.#options.match, message, this.#referee.codec), reliable: true });
      }
    }
    return out;
  }

  #freeAddress(): number {
    let address = firstSpectatorOf(this.#options.players);
    while (this.#clients.has(address)) address++;
    return address;
  }

  #rosterChanged(): void {
    for (const client of this.#clients.values()) client.hasRoster = false;
  }

  #read(address: number, client: ClientRecord, bytes: Uint8Array): boolean {
    if (kindOf(bytes) === Kind.probe) return client.responder.receive(bytes, this.#clockMs);
    const message = decodePeerMessage(bytes, this.#referee.codec);
    if (message?.type === 'events') return this.#accept(address, message.firstId, message.events);
    if (message?.type === 'progress') this.#referee.noteProgress(address, message.progress);
    return message?.type === 'progress';
  }

  /** Returns false if an event is impossible. Repeats are skipped. */
  #accept(author: number, firstId: number, events: readonly Event[]): boolean {
    for (const [offset, event] of events.entries()) {
      const id = firstId + offset;
      if (id !== (this.#nextIds.get(author) ?? 0)) continue;
      const atMs = Math.floor(this.#clockMs);
      const verdict = this.#referee.judge(author, event, atMs);
      if (verdict !== 'accepted') return verdict === 'late';
      this.#log.push({ author, atMs, event });
      this.#nextIds.set(author, id + 1);
    }
    return true;
  }

  #review(stop: boolean): void {
    const atMs = Math.floor(this.#clockMs);
    for (const event of this.#referee.review(this.#clients, atMs, stop)) this.#log.push({ author: null, atMs, event });
  }

  /** The master stays for as long as it runs. Its successor is the lowest address that does. */
  #nameClockMaster(): void {
    const isRunning = (address: number) => {
      const client = this.#clients.get(address);
      return client?.connected && this.#clockMs - client.heardAtMs < MASTER_SILENT_MS;
    };
    if (this.#clockMaster !== null && isRunning(this.#clockMaster)) return;
    const running = [...this.#clients.keys()].filter(isRunning);
    const successor = running.length > 0 ? Math.min(...running) : null;
    if (successor !== this.#clockMaster) this.#rosterChanged();
    this.#clockMaster = successor;
  }

  *#unsentMessages(address: number, client: ClientRecord): Generator<PeerMessage<Event>> {
    while (client.entriesSent < this.#log.length) {
      const firstIndex = client.entriesSent;
      const entries = this.#log.slice(firstIndex, firstIndex + MAX_EVENTS_PER_MESSAGE);
      client.entriesSent += entries.length;
      yield { type: 'log', firstIndex, entries };
    }
    if (!client.hasRoster)
      yield { type: 'roster', clockMaster: this.#clockMaster, addresses: [...this.#clients.keys()] };
    if (!client.isWelcomed) yield { type: 'welcome', progress: this.#referee.progressOf(address) };
    client.hasRoster = true;
    client.isWelcomed = true;
  }
}
