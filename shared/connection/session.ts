import type { Driver } from '../racing/frame.ts';
import type { RaceClient } from '../racing/race-client.ts';
import { TOPOLOGIES } from '../racing/topologies.ts';
import { type ChatLine, withLines } from '../room/chat.ts';
import type { FromRoom, JoinRequest, Reservation, RoomState, ToRoom, Transport } from '../room/messages.ts';
import type { Refusal } from '../room/refusal.ts';
import type { RaceFormat } from '../room/schedule.ts';
import type { Outcome, RaceChoice } from '../room/view.ts';
import type { AddedTrouble } from './impairment.ts';
import { type Lobby, lobbyOf } from './lobby.ts';
import type { PeerPath } from './mesh.ts';
import type { Platform, RoomSocket } from './platform.ts';
import { RaceConnection } from './race-connection.ts';
import { RoomConnection, type RoomMessage } from './room-connection.ts';
import { reserveSeat, seatOfTicket, type Ticket, takeSeat } from './seat.ts';
import type { NoUdp } from './server-link.ts';

export interface LinkStatus {
  /** The seat is being taken back. The session ends if that fails for as long as a seat is kept. */
  reconnecting: boolean;
  transport: Transport;
  noUdp: NoUdp | null;
  /** To the server, in both modes. */
  serverRttMs: number | null;
  /** Empty except in a peer-to-peer race. */
  peers: PeerPath[];
}

/** Half the gap between a monitor's heartbeats. */
const CHECK_EVERY_MS = 40;
const MEASURE_EVERY_MS = 1000;
/** A race runs on this long under its results, so that the cars are seen to roll on. */
const LINGER_MS = 2000;

/** A player's end of a room: its lobby, chat and races, through dropped connections. For browsers and bots alike. */
export class Session {
  /** Rejects with a `Refusal`. `driver` is asked for the controls in every race that this player drives. */
  static async join(platform: Platform, request: JoinRequest, driver: Driver): Promise<Session> {
    return Session.#enter(platform, await reserveSeat(platform, request), driver);
  }

  /** Takes back the seat of an earlier page. `ticket` is checked, so it may come straight from storage. */
  static async resume(platform: Platform, ticket: unknown, driver: Driver): Promise<Session> {
    return Session.#enter(platform, seatOfTicket(ticket), driver);
  }

  static async #enter(platform: Platform, seat: Reservation, driver: Driver): Promise<Session> {
    const session = new Session(platform, seat, await takeSeat(platform, seat), driver);
    await session.until(() => session.#hasJoined() && (session.lobby.phase !== 'results' || session.#outcome !== null));
    if (session.ended) throw session.ended;
    return session;
  }

  lobby!: Lobby;
  /** Oldest first. */
  chat: readonly ChatLine[] = [];
  /** This player's last line, if the room refused it for coming too fast. */
  unsaid: string | null = null;
  /** Set once, when the session is over. */
  ended: Refusal | 'left' | null = null;
  /** May be changed at any moment. It touches only this player's race packets. */
  readonly addedTrouble: AddedTrouble = { lagMs: 0, lossPct: 0 };

  readonly #platform: Platform;
  readonly #driver: Driver;
  readonly #listeners = new Set<() => void>();
  readonly #room: RoomConnection;
  #raceConnection: RaceConnection | null = null;
  #outcome: Outcome | null = null;
  #raceStopsAtMs = Infinity;
  #measureAtMs = 0;
  #lastPaths = '';
  #cancelCheck = () => {};

  private constructor(platform: Platform, seat: Reservation, socket: RoomSocket, driver: Driver) {
    this.#platform = platform;
    this.#driver = driver;
    this.#room = new RoomConnection(platform, seat, socket, {
      hasJoined: () => this.#hasJoined(),
      onState: (state) => this.#update(state),
      onMessage: (message) => this.#receive(message),
      onPacket: (bytes, nowMs) => this.#raceConnection?.receiveFromServer(bytes, nowMs),
      onReconnect: () => this.#notify(),
      onEnd: (refusal) => this.#end(refusal),
    });
    this.#check();
  }

  /** Changes with each reconnection: store it whenever a listener is called. */
  get ticket(): Ticket {
    return this.#room.ticket;
  }

  /** From the countdown until the results give way to the lobby or to the next race. */
  get race(): RaceClient | null {
    return this.#raceConnection?.client ?? null;
  }

  get link(): LinkStatus {
    const { link } = this.#room;
    const raceRttMs = this.#inServerRace() ? this.race?.stats(this.#platform.now()).rttMs : null;
    return {
      reconnecting: !link && !this.ended,
      transport: link?.transport ?? 'ws',
      noUdp: link?.noUdp ?? null,
      serverRttMs: raceRttMs ?? link?.rttMs ?? null,
      peers: this.#raceConnection?.paths ?? [],
    };
  }

  /** Calls back when `lobby`, `race`, `chat`, `ticket`, `ended` or a path of `link` changes. Returns what unsubscribes. */
  subscribe(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Resolves once `isMet` holds after a change, or the session has ended. */
  until(isMet: () => boolean): Promise<void> {
    return new Promise((resolve) => {
      const check = () => (this.ended || isMet()) && this.#listeners.delete(check) && resolve();
      this.#listeners.add(check);
      check();
    });
  }

  /**
   * Moves the race on, and returns how long to wait before the next call. Call it before each frame too, but not while
   * the page is hidden.
   */
  pump(): number {
    const nowMs = this.#platform.now();
    const nextAtMs = nowMs < this.#raceStopsAtMs ? this.#raceConnection?.pump(nowMs) : undefined;
    return Math.max((nextAtMs ?? Number.POSITIVE_INFINITY) - nowMs, 0);
  }

  setProfile(profile: ToRoom['profile']): void {
    this.#room.link?.tell('profile', profile);
  }

  say(text: string): void {
    this.unsaid = null;
    this.#room.link?.tell('chat', text);
  }

  /** The race starts once all are ready. Under the results, this is the vote for a rematch. */
  setReady(ready: boolean): void {
    this.#room.link?.tell('ready', ready);
  }

  /** For the owner, between races. */
  configure(choice: Partial<RaceChoice>): void {
    this.#room.link?.tell('configure', choice);
  }

  /** For the owner, between sessions. */
  setFormat(format: Partial<RaceFormat>): void {
    this.#room.link?.tell('format', format);
  }

  /** Goes out on the track in a timed session, for one who is watching. */
  enterSession(): void {
    this.#room.link?.tell('enter', true);
  }

  /** The owner starts the race or the rematch now. From anyone else it means ready. */
  start(): void {
    this.#room.link?.tell('start', true);
  }

  surrender(): void {
    this.race?.surrender();
  }

  /** Ends a race in which only bots are left. While a player still drives, the room ignores it. */
  skipToResults(): void {
    this.#room.link?.tell('skip', true);
  }

  /** Gives up the seat for good. */
  leave(): void {
    this.#room.leave();
    this.#end('left');
  }

  #hasJoined(): boolean {
    return this.lobby !== undefined;
  }

  #update(state: RoomState): void {
    const lobby = lobbyOf(state, this.ticket.seat.sessionId, this.#outcome);
    if (!lobby) return;
    this.lobby = lobby;
    if (lobby.phase === 'lobby') this.#setRaceConnection(null);
    if (lobby.phase === 'results')
      this.#raceStopsAtMs = Math.min(this.#raceStopsAtMs, this.#platform.now() + LINGER_MS);
    this.#notify();
  }

  #receive([type, message]: RoomMessage): void {
    if (type === 'signal') this.#raceConnection?.receiveSignal(message);
    else if (type === 'peer') this.#raceConnection?.peerChanged(message);
    else if (type === 'race') this.#beginRace(message);
    else if (type === 'chat') this.#change({ chat: withLines(this.chat, message) });
    else if (type === 'chatTooFast') this.#change({ unsaid: message });
    else if (type === 'outcome') {
      this.#outcome = message;
      this.#change({ lobby: { ...this.lobby, outcome: message } });
    }
  }

  #change(fields: Partial<Pick<Session, 'lobby' | 'chat' | 'unsaid'>>): void {
    Object.assign(this, fields);
    this.#notify();
  }

  #beginRace(race: FromRoom['race']): void {
    // A peer owns its car, so it carries on through a reconnection. A server's client starts afresh, as its link does.
    if (race.mesh && this.race?.setup.heat === race.setup.heat) {
      this.#raceConnection?.joinMesh(race.mesh);
      return;
    }
    const wiring = { platform: this.#platform, driver: this.#driver, trouble: this.addedTrouble };
    const connection = new RaceConnection(race, { ...wiring, link: () => this.#room.link });
    if (this.race?.setup.heat === race.setup.heat) Object.assign(connection.client.view, this.race.view);
    this.#setRaceConnection(connection);
    this.#notify();
  }

  #setRaceConnection(connection: RaceConnection | null): void {
    this.#raceConnection?.close();
    this.#raceConnection = connection;
    this.#raceStopsAtMs = Infinity;
  }

  #inServerRace(): boolean {
    const isOnServer = this.lobby?.mode === 'server' || this.race?.setup.timed !== undefined;
    return this.#raceConnection !== null && isOnServer && this.lobby.phase !== 'results';
  }

  #check(): void {
    this.#cancelCheck = this.#platform.after(CHECK_EVERY_MS, () => this.#check());
    const nowMs = this.#platform.now();
    if (nowMs >= this.#raceStopsAtMs) this.#raceConnection?.close();
    this.#raceConnection?.check(nowMs);
    const peers = this.#raceConnection?.paths;
    const relaying = peers?.some(({ path }) => path === 'relayed') ?? false;
    this.#room.link?.check(nowMs, relaying || this.#inServerRace());
    // A peer's traffic to the room suppresses the heartbeats that would time the path.
    if (peers && TOPOLOGIES[this.lobby.mode].isMesh && nowMs >= this.#measureAtMs) {
      this.#measureAtMs = nowMs + MEASURE_EVERY_MS;
      this.#room.link?.measure(nowMs);
    }
    this.#room.reconnectIfDead();

    const paths = JSON.stringify([!this.#room.link, this.#room.link?.noUdp, peers]);
    if (paths === this.#lastPaths) return;
    this.#lastPaths = paths;
    this.#notify();
  }

  #end(why: Refusal | 'left'): void {
    if (this.ended) return;
    this.ended = why;
    this.#cancelCheck();
    this.#raceConnection?.close();
    this.#raceStopsAtMs = -Infinity;
    this.#notify();
  }

  #notify(): void {
    for (const listener of this.#listeners) listener();
  }
}
