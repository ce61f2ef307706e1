import type { Client, Deferred } from '@colyseus/core';
import type { StopReason } from '../../shared/room/ending.ts';
import { type LifecycleOptions, RoomLifecycle } from '../../shared/room/lifecycle.ts';
import type { ToRoom } from '../../shared/room/messages.ts';
import { Presence, type PresenceState } from '../../shared/room/presence.ts';
import type { RefusalReason } from '../../shared/room/refusal.ts';
import { type Outcome, ROOM_SEATS } from '../../shared/room/view.ts';
import type { ClientConnection } from '../transport/client-connection.ts';
import { GuardedRoom, type Guest, type RoomSetup } from './guarded-room.ts';
import { MatchRunner } from './match-runner.ts';
import { TO_ROOM } from './messages.ts';
import { RoomChat } from './room-chat.ts';
import { RoomDrivers } from './room-drivers.ts';
import { listingOf, type RoomReport } from './room-report.ts';
import { RoomSchema, showLifecycle, showPing, showStandings } from './room-state.ts';

/** The close code of a page that was closed or reloaded. A lost connection sends none. */
const GOING_AWAY = 1001;

export type RoomPlan = Omit<LifecycleOptions, 'tracks' | 'rotation'> & { private: boolean };

/** Wires a `RoomLifecycle` and its races to Colyseus. The room's id is its code. */
export class RaceRoom extends GuardedRoom {
  override state = new RoomSchema();
  #lifecycle!: RoomLifecycle;
  #drivers!: RoomDrivers;
  #runner!: MatchRunner;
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
    this.#runner = new MatchRunner({
      code: this.roomId,
      context,
      connections: this.connections,
      lifecycle,
      drivers: this.#drivers,
      onOutcome: (outcome) => this.#showOutcome(outcome),
      fail: (error) => this.fail(error),
    });
    Object.assign(this.state, { code: this.roomId, mode: plan.mode, quick: plan.quick, private: plan.private });
    this.state.hasChat = context.settings.chat;
    this.maxClients = ROOM_SEATS[plan.mode];
    this.metadata = listingOf(this.roomId, this.#lifecycle);
    void this.setPrivate(plan.private, false);

    this.#command('profile', (id, profile) => this.#drivers.setProfile(id, profile));
    this.#command('ready', (id, ready) => lifecycle.setReady(id, ready));
    this.#command('chat', (id, text) => this.state.hasChat && this.#chat.say(lifecycle.members.get(id), text));
    this.#command('configure', (id, choice) => lifecycle.configure(id, choice));
    this.#command('format', (id, format) => lifecycle.setFormat(id, format));
    this.#command('enter', (id) => this.#runner.enterSession(id) && this.#runner.connect(id));
    this.#command('start', (id) => lifecycle.start(id));
    this.#command('skip', () => this.#runner.match?.onlyBotsRace() && this.endRace('skipped'));
    this.#command('signal', (id, signal) => this.#runner.match?.signal?.(id, signal));
    this.#command('transport', (_id, transport, connection) => {
      connection.transport = transport;
    });
  }

  override onJoin(client: Client, guest: Guest): void {
    this.#lifecycle.join(client.sessionId, guest);
    this.#drivers.join(client.sessionId, guest);
    this.#addresses.set(client.sessionId, guest.address);
    this.#runner.headless.join(client.sessionId, guest.headless);
    this.context.log.info({ room: this.roomId, player: client.sessionId, address: guest.address }, 'a player joined');
    this.onReconnect(client);
  }

  override onReconnect(client: Client): void {
    const connection = this.openConnection(client);
    this.#runner.noteDeparture(client.sessionId, null);
    this.#presence.connect(client.sessionId);
    this.#chat.sendHistory(connection);
    if (this.#runner.outcome) connection.tell('outcome', this.#runner.outcome);
    this.#settle();
  }

  override onDrop(client: Client, closeCode?: number): void {
    const { sessionId: id } = client;
    const expelled = this.connections.get(id)?.closedFor;
    this.closeConnection(client);
    if (this.closing || (expelled && expelled !== 'replaced')) return;
    // Colyseus's own timer would outlive a seat that is given up early, and keep a stopped server's process alive.
    const kept = this.allowReconnection(client, 'manual');
    // Once this is rejected, Colyseus calls `onLeave`.
    kept.catch(() => this.context.log.debug({ room: this.roomId, player: id }, 'a dropped player did not come back'));
    this.#reconnections.set(id, kept);
    if (closeCode === GOING_AWAY) this.#runner.noteDeparture(id, 'left');
    this.#presence.drop(id, performance.now());
    this.#settle();
  }

  override onLeave(client: Client): void {
    const { sessionId: id } = client;
    if (this.#presence.stateOf(id) === 'connected') this.#runner.noteDeparture(id, 'left');
    super.onLeave(client);
    this.#presence.leave(id);
    this.#settle();
  }

  override onDispose(): void {
    super.onDispose();
    this.#runner.match?.dispose();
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
    this.#runner.noteDeparture(id, 'removed');
    super.expel(id, reason);
    if (this.#presence.stateOf(id) === 'dropped') this.#presence.leave(id);
  }

  override close(reason: RefusalReason): Promise<unknown> {
    // What a race that threw would store can't be trusted, and it may throw again.
    if (reason === 'room-failed') this.#runner.discard();
    this.endRace(reason === 'shut-down' ? reason : 'host');
    return super.close(reason);
  }

  /** False if no race is on. */
  endRace(reason: StopReason = 'host'): boolean {
    if (!this.#lifecycle.raceIsOn) return false;
    this.#runner.end(reason);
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

  /** Resolves once the players have been told the outcome of the last race that ended. */
  get announced(): Promise<void> {
    return this.#runner.announced;
  }

  override get raceIsOn(): boolean {
    return this.#lifecycle.raceIsOn;
  }

  /** A time trial has no end to wait for, and its laps are stored as they are set. */
  override get holdsUpDrain(): boolean {
    return this.raceIsOn && this.#lifecycle.sessions[0].kind !== 'trial';
  }

  /** Call it when a start that waited on something outside the room, such as its track, may now go ahead. */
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
    return { ...listingOf(this.roomId, this.#lifecycle), private: this.state.private, players };
  }

  protected onPacket(id: string, bytes: Uint8Array, nowMs: number): void {
    this.#runner.match?.receive(id, bytes, nowMs);
  }

  protected sweep(nowMs: number): void {
    this.#presence.advance(nowMs);
    for (const [id, reason] of this.#drivers.toExpel()) this.expel(id, reason);
    this.#runner.match?.sweep(nowMs);
    if (this.#runner.match && this.#lifecycle.raceIsOn) showStandings(this.state, this.#runner.match.standings());
    for (const id of this.state.members.keys()) {
      const rttMs = this.#rttMs(id);
      if (rttMs === null) continue;
      this.context.observer?.roundTrip?.(rttMs);
      showPing(this.state, id, rttMs);
    }
    this.#settle();
  }

  /** Passes a member's new presence on to the lifecycle and the match. */
  #presenceChanged(id: string, state: PresenceState): void {
    const lifecycle = this.#lifecycle;
    lifecycle.setConnected(id, state === 'connected');
    if (state === 'connected') {
      const member = lifecycle.members.get(id);
      this.#reconnections.delete(id);
      if (member?.slot === null && !member.spectating) this.#runner.enterSession(id);
      this.#runner.connect(id);
    } else if (state === 'dropped') {
      this.#runner.match?.disconnect(id);
    } else {
      this.#reconnections.get(id)?.reject?.('gone');
      this.#reconnections.delete(id);
      this.#addresses.delete(id);
      this.#runner.headless.leave(id);
      lifecycle.leave(id);
      this.#runner.match?.remove(id);
      if (lifecycle.members.size === 0) this.endRace('no-players');
      this.context.log.info({ room: this.roomId, player: id }, 'a player left');
    }
  }

  #command<Type extends keyof ToRoom>(
    type: Type,
    handle: (id: string, message: ToRoom[Type], connection: ClientConnection) => void,
  ): void {
    this.listen(type, TO_ROOM[type], (connection, message) => {
      handle(connection.client.sessionId, message, connection);
      this.#settle();
    });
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
    if (setup) this.#runner.begin(setup);
    this.#runner.headless.noteSlots(this.#lifecycle.members.values());
    if (this.#lifecycle.phase === 'lobby') this.#runner.match = null;
    this.#updateListing();
  }

  #updateListing(): void {
    const listing = listingOf(this.roomId, this.#lifecycle);
    if (JSON.stringify(listing) === JSON.stringify(this.metadata) || listing.players === 0) return;
    this.setMetadata(listing).catch((err) =>
      this.context.log.warn({ err, room: this.roomId }, 'a room could not be listed'),
    );
  }

  /** Also begins preparing the next race's track, which is therefore usually ready long before the start. */
  #mayStart(): boolean {
    const { planner, draining } = this.context;
    const { bots } = this.#lifecycle.choice;
    const source = this.#lifecycle.chosenTrack();
    return !draining && (!source || planner.prepare(source, bots > 0 || this.#lifecycle.schedule.format.trackLimits));
  }

  #showOutcome({ raceId, results }: Outcome): void {
    this.context.log.info({ room: this.roomId, raceId }, 'a race ended');
    this.#lifecycle.finish(results, performance.now());
    showStandings(
      this.state,
      results.map(({ slot }) => slot),
    );
    this.#settle();
  }

  #rttMs(id: string): number | null {
    return (this.#lifecycle.raceIsOn ? this.#runner.match?.rttMs(id) : null) ?? this.connections.get(id)?.rttMs ?? null;
  }
}
