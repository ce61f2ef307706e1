import type { Client, Deferred } from '@colyseus/core';
import { kindOfSession, type RaceSetup } from '../../shared/racing/rules/setup.ts';
import { TOPOLOGIES } from '../../shared/racing/topologies.ts';
import { type Departure, EndingRecorder, type StopReason } from '../../shared/room/ending.ts';
import { type LifecycleOptions, RoomLifecycle } from '../../shared/room/lifecycle.ts';
import { NONE, type RoomListing, type ToRoom, type Transport } from '../../shared/room/messages.ts';
import { Presence, type PresenceState } from '../../shared/room/presence.ts';
import type { RefusalReason } from '../../shared/room/refusal.ts';
import { type Member, type Outcome, type RaceStorage, ROOM_SEATS } from '../../shared/room/view.ts';
import type { FinishedRace } from '../store/finished-race.ts';
import type { ClientConnection } from '../transport/client-connection.ts';
import { AuthoritativeMatch } from './authoritative-match.ts';
import { GuardedRoom, type Guest, type RoomSetup } from './guarded-room.ts';
import { HeadlessDrivers } from './headless-drivers.ts';
import type { Match, MatchRoom } from './match.ts';
import { TO_ROOM } from './messages.ts';
import { PeerMatch } from './peer-match.ts';
import { storeRace } from './race-storage.ts';
import { RoomChat } from './room-chat.ts';
import { RoomDrivers } from './room-drivers.ts';
import { RoomSchema, showLifecycle, showStandings } from './room-state.ts';

const MATCHES = { server: AuthoritativeMatch, p2p: PeerMatch };

/** A ping that has moved by less is not worth a patch to every member. */
const PING_STEP = { ms: 4, share: 0.15 };

/** The close code of a page that was closed or reloaded. A lost connection sends none. */
const GOING_AWAY = 1001;

export type RoomPlan = Omit<LifecycleOptions, 'tracks' | 'rotation'> & { private: boolean };

interface PlayerReport extends Member {
  address: string;
  /** Null while dropped. */
  transport: Transport | null;
  rttMs: number | null;
}

/** A room as its host sees it. */
export interface RoomReport extends Omit<RoomListing, 'players'> {
  private: boolean;
  players: PlayerReport[];
}

/** Wires a `RoomLifecycle` and its races to Colyseus. The room's id is its code. */
export class RaceRoom extends GuardedRoom {
  override state = new RoomSchema();
  /** Resolves once the players have been told the outcome of the last race that ended. */
  announced: Promise<void> = Promise.resolve();
  #lifecycle!: RoomLifecycle;
  #drivers!: RoomDrivers;
  #match: Match | null = null;
  #outcome: Outcome | null = null;
  #ending = new EndingRecorder();
  readonly #headless = new HeadlessDrivers();
  readonly #chat = new RoomChat(this.connections);
  readonly #addresses = new Map<string, string>();
  readonly #presence = new Presence((id, state) => this.#presenceChanged(id, state));
  /** Colyseus keeps a dropped player's seat until this is rejected. */
  readonly #reconnections = new Map<string, Deferred<Client>>();

  override onCreate(setup: RoomSetup & { plan: RoomPlan }): void {
    super.onCreate(setup);
    const { plan, context } = setup;
    const format = { trackLimits: context.settings.trackLimits, ...plan.format };
    const lifecycle = new RoomLifecycle({ ...plan, format, tracks: context.tracks, rotation: context.rotation });
    this.#lifecycle = lifecycle;
    this.#drivers = new RoomDrivers(context, lifecycle);
    Object.assign(this.state, { code: this.roomId, mode: plan.mode, quick: plan.quick, private: plan.private });
    this.state.hasChat = context.settings.chat;
    this.maxClients = ROOM_SEATS[plan.mode];
    this.metadata = this.#listing();
    void this.setPrivate(plan.private, false);

    this.#command('profile', (id, profile) => this.#drivers.setProfile(id, profile));
    this.#command('ready', (id, ready) => lifecycle.setReady(id, ready));
    this.#command('chat', (id, text) => this.state.hasChat && this.#chat.say(lifecycle.members.get(id), text));
    this.#command('configure', (id, choice) => lifecycle.configure(id, choice));
    this.#command('format', (id, format) => lifecycle.setFormat(id, format));
    this.#command('enter', (id) => this.#enterSession(id) && this.#sendRace(id));
    this.#command('start', (id) => lifecycle.start(id));
    this.#command('skip', () => this.#match?.onlyBotsRace() && this.endRace('skipped'));
    this.#command('signal', (id, signal) => this.#match?.signal?.(id, signal));
    this.#command('transport', (_id, transport, connection) => {
      connection.transport = transport;
    });
  }

  override onJoin(client: Client, guest: Guest): void {
    this.#lifecycle.join(client.sessionId, guest);
    this.#drivers.join(client.sessionId, guest);
    this.#addresses.set(client.sessionId, guest.address);
    this.#headless.join(client.sessionId, guest.headless);
    this.context.log.info({ room: this.roomId, player: client.sessionId, address: guest.address }, 'a player joined');
    this.onReconnect(client);
  }

  override onReconnect(client: Client): void {
    const connection = this.openConnection(client);
    this.#noteDeparture(client.sessionId, null);
    this.#presence.connect(client.sessionId);
    this.#chat.sendHistory(connection);
    if (this.#outcome) connection.tell('outcome', this.#outcome);
    this.#settle();
  }

  override onDrop(client: Client, closeCode?: number): void {
    const { sessionId: id } = client;
    const expelled = this.connections.get(id)?.closedFor;
    this.closeConnection(client);
    if (this.closing || (expelled && expelled !== 'replaced')) return;
    // Colyseus's own timer would outlive a seat that is given up early, and keep a stopped server's process alive.
    const kept = this.allowReconnection(client, 'manual');
    // Colyseus goes on to call `onLeave`.
    kept.catch(() => this.context.log.debug({ room: this.roomId, player: id }, 'a dropped player did not come back'));
    this.#reconnections.set(id, kept);
    if (closeCode === GOING_AWAY) this.#noteDeparture(id, 'left');
    this.#presence.drop(id, performance.now());
    this.#settle();
  }

  override onLeave(client: Client): void {
    const { sessionId: id } = client;
    if (this.#presence.stateOf(id) === 'connected') this.#noteDeparture(id, 'left');
    super.onLeave(client);
    this.#presence.leave(id);
    this.#settle();
  }

  override onDispose(): void {
    super.onDispose();
    this.#match?.dispose();
  }

  /** A reloaded page may be back before its old socket is known to be dead, and Colyseus would wait for that. */
  override hasReservedSeat(id: string, token?: string): boolean {
    const connection = this.connections.get(id);
    if (token && connection?.client.reconnectionToken === token) {
      connection.close('replaced');
      this.checkReconnectionToken(token);
    }
    return super.hasReservedSeat(id, token);
  }

  override expel(id: string, reason: RefusalReason): void {
    this.context.log.warn({ room: this.roomId, player: id, reason }, 'a player was sent away');
    this.#noteDeparture(id, 'removed');
    super.expel(id, reason);
    if (this.#presence.stateOf(id) === 'dropped') this.#presence.leave(id);
  }

  override close(reason: RefusalReason): Promise<unknown> {
    // What a race that threw would store can't be trusted, and it may throw again.
    if (reason === 'room-failed') {
      this.#match?.dispose();
      this.#match = null;
    }
    this.endRace(reason === 'shut-down' ? reason : 'host');
    return super.close(reason);
  }

  /** False if no race is on. */
  endRace(reason: StopReason = 'host'): boolean {
    if (!this.#lifecycle.raceIsOn) return false;
    this.#ending.stop(reason);
    this.#match?.end();
    return true;
  }

  nextTrack(name?: string): boolean {
    const known = this.#lifecycle.nextTrack(name);
    this.#settle();
    return known;
  }

  /** The admin's start. False if a race is on, or nobody is there to drive. */
  startSession(): boolean {
    const isOrdered = this.#lifecycle.orderStart();
    this.#settle();
    return isOrdered;
  }

  override get raceIsOn(): boolean {
    return this.#lifecycle.raceIsOn;
  }

  /** For when something outside the room has stopped holding its start back. */
  startIfDue(): void {
    try {
      this.#settle();
    } catch (error) {
      this.fail(error);
    }
  }

  report(): RoomReport {
    const players = [...this.#lifecycle.members.values()].map((member) => ({
      ...member,
      address: this.#addresses.get(member.id) ?? '',
      transport: this.connections.get(member.id)?.transport ?? null,
      rttMs: this.#rttMs(member.id),
    }));
    return { ...this.#listing(), private: this.state.private, players };
  }

  protected onPacket(id: string, bytes: Uint8Array, nowMs: number): void {
    this.#match?.receive(id, bytes, nowMs);
  }

  protected sweep(nowMs: number): void {
    this.#presence.advance(nowMs);
    for (const [id, reason] of this.#drivers.unwelcome()) this.expel(id, reason);
    this.#match?.sweep(nowMs);
    if (this.#match && this.#lifecycle.raceIsOn) showStandings(this.state, this.#match.standings());
    for (const [id, shown] of this.state.members) {
      const rttMs = this.#rttMs(id);
      if (rttMs === null) continue;
      this.context.observer?.roundTrip?.(rttMs);
      const moved = Math.abs(rttMs - shown.pingMs) > Math.max(PING_STEP.ms, PING_STEP.share * rttMs);
      if (moved || shown.pingMs === NONE) shown.pingMs = Math.round(rttMs);
    }
    this.#settle();
  }

  /** Tells the lobby and the match. */
  #presenceChanged(id: string, state: PresenceState): void {
    const lifecycle = this.#lifecycle;
    lifecycle.setConnected(id, state === 'connected');
    if (state === 'connected') {
      const member = lifecycle.members.get(id);
      this.#reconnections.delete(id);
      if (member?.slot === null && !member.spectating) this.#enterSession(id);
      this.#sendRace(id);
    } else if (state === 'dropped') {
      this.#match?.disconnect(id);
    } else {
      this.#reconnections.get(id)?.reject?.('gone');
      this.#reconnections.delete(id);
      this.#addresses.delete(id);
      this.#headless.leave(id);
      lifecycle.leave(id);
      this.#match?.remove(id);
      if (lifecycle.members.size === 0) this.endRace('no-players');
      this.context.log.info({ room: this.roomId, player: id }, 'a player left');
    }
  }

  #command<Type extends keyof ToRoom>(
    type: Type,
    obey: (id: string, message: ToRoom[Type], connection: ClientConnection) => void,
  ): void {
    this.listen(type, TO_ROOM[type], (connection, message) => {
      obey(connection.client.sessionId, message, connection);
      this.#settle();
    });
  }

  /** In a timed session, puts a member's car on the track. Returns whether that gave them a slot. */
  #enterSession(id: string): boolean {
    const { members, raceIsOn, round } = this.#lifecycle;
    const member = members.get(id);
    if (member && round?.mayDrive(member) === false) return false;
    const slot = member && raceIsOn ? (this.#match?.enter?.(member, [...members.values()]) ?? null) : null;
    if (!member || slot === null || slot === member.slot) return false;
    Object.assign(member, { slot, spectating: false });
    return true;
  }

  #sendRace(id: string): void {
    const member = this.#lifecycle.members.get(id);
    if (member && this.#lifecycle.raceIsOn) this.#match?.connect(member);
  }

  /** After any change: starts a race if one is due, and tells the members and the list of rooms what is new. */
  #settle(): void {
    if (this.closing) return;
    const nowMs = performance.now();
    this.#drivers.update();
    const setup = this.#lifecycle.advance(nowMs, this.#mayStart());
    if (setup) showStandings(this.state, [...setup.entrants.filter(({ spare }) => !spare).keys()]);
    showLifecycle(this.state, this.#lifecycle, nowMs);
    this.broadcastPatch();
    if (setup) this.#begin(setup);
    this.#headless.noteSlots(this.#lifecycle.members.values());
    if (this.#lifecycle.phase === 'lobby') this.#match = null;

    const listing = this.#listing();
    if (JSON.stringify(listing) === JSON.stringify(this.metadata) || listing.players === 0) return;
    this.setMetadata(listing).catch((err) =>
      this.context.log.warn({ err, room: this.roomId }, 'a room could not be listed'),
    );
  }

  /** Asking has the next race's track prepared, so it is usually ready long before the start. */
  #mayStart(): boolean {
    const { planner, draining } = this.context;
    const { bots } = this.#lifecycle.choice;
    const source = this.#lifecycle.chosenTrack();
    return !draining && (!source || planner.prepare(source, bots > 0 || this.#lifecycle.schedule.format.trackLimits));
  }

  #begin(setup: RaceSetup): void {
    const { members } = this.#lifecycle;
    // Peers have a fixed mesh and time their own laps, so the server simulates every timed session.
    const mode = setup.timed ? 'server' : this.#lifecycle.mode;
    const room: MatchRoom = {
      context: this.context,
      connections: this.connections,
      finish: (results, replay, ghosts) => this.#finish({ mode, setup, results, replay, ghosts }),
      storeLap: (lap) => this.#headless.isMeasurement || void this.#drivers.saveRace(this.#asStored(lap)),
      fail: (error) => this.fail(error),
    };
    this.#ending = new EndingRecorder();
    this.#headless.beginRace();
    this.#drivers.beginRace();
    this.#match?.dispose();
    this.#match = new MATCHES[mode](room, setup);
    this.#match.begin([...members.values()].filter((member) => member.connected));
    this.context.log.info(
      { room: this.roomId, mode, track: setup.track.name, cars: setup.entrants.length },
      'a race began',
    );
  }

  #finish(finished: FinishedRace): void {
    const { mode, setup, results } = finished;
    const { members } = this.#lifecycle;
    // A race that every player left in their first lap would only clutter the results.
    const abandoned = members.size === 0 && results.every(({ bot, lapsMs }) => bot || lapsMs.length === 0);
    const started = this.#lifecycle.hasStarted(performance.now());
    const round = this.#lifecycle.round?.endSession(results, started, performance.now());
    this.context.counters.racesFinished++;
    const outcome = {
      heat: setup.heat,
      kind: kindOfSession(setup),
      started,
      trackTitle: setup.track.title,
      laps: setup.laps,
      selfReported: !TOPOLOGIES[mode].hasAuthority,
      results,
      measurement: this.#headless.isMeasurement,
      ...this.#ending.explain(setup, results),
    };
    // A time trial's laps were stored as they were set.
    const isKept = started && !abandoned && !outcome.measurement && outcome.kind !== 'trial';
    const race = isKept ? this.#asStored({ ...finished, round }) : null;
    const report = (storage: RaceStorage) => this.#announce({ ...outcome, ...storage });
    this.announced = storeRace(this.#drivers.saveRace, race, report).catch((error) => this.fail(error));
  }

  #asStored(race: FinishedRace): FinishedRace {
    const unranked = this.context.settings.trackLimits && !race.setup.trackLimits;
    return { ...race, results: this.#headless.markAsBots(race.results), unranked };
  }

  /** A race that had to wait is announced again once it is stored, unless a later one has ended by then. */
  #announce(outcome: Outcome): void {
    const { heat, raceId, results } = outcome;
    const lastHeat = this.#outcome?.heat ?? 0;
    if (heat < lastHeat) return;
    this.#outcome = outcome;
    for (const connection of this.connections.values()) connection.tell('outcome', outcome);
    if (heat === lastHeat) return;
    this.context.log.info({ room: this.roomId, raceId }, 'a race ended');
    this.#lifecycle.finish(results, performance.now());
    showStandings(
      this.state,
      results.map(({ slot }) => slot),
    );
    this.#settle();
  }

  #noteDeparture(id: string, departure: Departure | null): void {
    this.#ending.noteDeparture(this.#lifecycle.members.get(id)?.slot ?? null, departure);
  }

  #rttMs(id: string): number | null {
    return (this.#lifecycle.raceIsOn ? this.#match?.rttMs(id) : null) ?? this.connections.get(id)?.rttMs ?? null;
  }

  #listing(): RoomListing {
    const { mode, quick, phase, choice, raced, members } = this.#lifecycle;
    const shown = { ...(raced ?? choice), nextTrack: choice.track };
    return { code: this.roomId, mode, quick, phase, ...shown, players: members.size, seats: ROOM_SEATS[mode] };
  }
}
