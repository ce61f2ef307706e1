import type { Client, Deferred } from '@colyseus/core';
import type { RefusalReason } from '../../shared/protocol/refusal.ts';
import { NONE, type RoomListing, type ToRoom, type Transport } from '../../shared/protocol/room.ts';
import { Meeting, type MeetingOptions, SEAT_KEPT_MS } from '../../shared/race/meeting.ts';
import { type Member, type Outcome, ROOM_SEATS } from '../../shared/race/meeting-view.ts';
import type { Result } from '../../shared/race/scoreboard.ts';
import type { RaceSetup } from '../../shared/race/setup.ts';
import type { Line } from '../transport/line.ts';
import { GuardedRoom, type Guest, type RoomSetup } from './guarded-room.ts';
import type { Heat, HeatRoom } from './heat.ts';
import { TO_ROOM } from './messages.ts';
import { PeerHeat } from './peer-heat.ts';
import { RoomSchema, showMeeting, showStandings } from './room-state.ts';
import { ServerHeat } from './server-heat.ts';

/** A ping that has moved by less is not worth a patch to every member. */
const PING_STEP = { ms: 4, share: 0.15 };

export type RoomPlan = Pick<MeetingOptions, 'mode' | 'quick' | 'choice'> & { private: boolean };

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

/** Wires a `Meeting` and its races to Colyseus. The room's id is its code. */
export class RaceRoom extends GuardedRoom {
  override state = new RoomSchema();
  #meeting!: Meeting;
  #heat: Heat | null = null;
  #outcome: Outcome | null = null;
  readonly #addresses = new Map<string, string>();
  readonly #keptSeats = new Map<string, { kept: Deferred<Client>; untilMs: number }>();

  override onCreate(setup: RoomSetup & { plan: RoomPlan }): void {
    super.onCreate(setup);
    const { plan, venue } = setup;
    const meeting = new Meeting({ ...plan, tracks: venue.tracks, rotation: venue.rotation });
    this.#meeting = meeting;
    Object.assign(this.state, { code: this.roomId, mode: plan.mode, quick: plan.quick, private: plan.private });
    this.maxClients = ROOM_SEATS[plan.mode];
    this.metadata = this.#listing();
    void this.setPrivate(plan.private, false);

    this.#command('profile', (id, profile) => meeting.setProfile(id, profile));
    this.#command('ready', (id, ready) => meeting.setReady(id, ready));
    this.#command('configure', (id, choice) => meeting.configure(id, choice));
    this.#command('start', (id) => meeting.start(id));
    this.#command('signal', (id, signal) => this.#peerHeat?.signal(id, signal));
    this.#command('report', (id, report) => this.#peerHeat?.report(id, report));
    this.#command('transport', (_id, transport, line) => {
      line.transport = transport;
    });
  }

  override onJoin(client: Client, guest: Guest): void {
    this.#meeting.join(client.sessionId, guest);
    this.#addresses.set(client.sessionId, guest.address);
    this.venue.log.info({ room: this.roomId, player: client.sessionId, address: guest.address }, 'a player joined');
    this.onReconnect(client);
  }

  override onReconnect(client: Client): void {
    const line = this.openLine(client);
    const member = this.#meeting.members.get(client.sessionId);
    this.#keptSeats.delete(client.sessionId);
    this.#meeting.setConnected(client.sessionId, true);
    if (member && this.#meeting.raceIsOn) this.#heat?.connect(member);
    if (this.#outcome) line.tell('outcome', this.#outcome);
    this.#settle();
  }

  override onDrop(client: Client): void {
    const { sessionId: id } = client;
    const expelled = this.lines.get(id)?.closedFor;
    this.closeLine(client);
    if (this.closing || (expelled && expelled !== 'replaced')) return;
    // Colyseus's own timer would outlive a seat that is given up early, and keep a stopped server's process alive.
    const kept = this.allowReconnection(client, 'manual');
    // Colyseus goes on to call `onLeave`.
    kept.catch(() => this.venue.log.debug({ room: this.roomId, player: id }, 'a dropped player did not come back'));
    this.#keptSeats.set(id, { kept, untilMs: performance.now() + SEAT_KEPT_MS });
    this.#meeting.setConnected(id, false);
    this.#heat?.disconnect(id);
    this.#settle();
  }

  override onLeave(client: Client): void {
    const { sessionId: id } = client;
    super.onLeave(client);
    this.#addresses.delete(id);
    this.#keptSeats.delete(id);
    this.#meeting.leave(id);
    this.#heat?.remove(id);
    if (this.#meeting.members.size === 0) this.endRace();
    this.venue.log.info({ room: this.roomId, player: id }, 'a player left');
    this.#settle();
  }

  override onDispose(): void {
    super.onDispose();
    this.#heat?.dispose();
  }

  /** A reloaded page may be back before its old socket is known to be dead, and Colyseus would wait for that. */
  override hasReservedSeat(id: string, token?: string): boolean {
    const line = this.lines.get(id);
    if (token && line?.client.reconnectionToken === token) {
      line.close('replaced');
      this.checkReconnectionToken(token);
    }
    return super.hasReservedSeat(id, token);
  }

  override expel(id: string, reason: RefusalReason): void {
    this.venue.log.warn({ room: this.roomId, player: id, reason }, 'a player was sent away');
    super.expel(id, reason);
    this.#keptSeats.get(id)?.kept.reject?.(reason);
  }

  override close(reason: RefusalReason): Promise<unknown> {
    // What a race that threw would store can't be trusted, and it may throw again.
    if (reason === 'room-failed') {
      this.#heat?.dispose();
      this.#heat = null;
    }
    this.endRace();
    return super.close(reason);
  }

  /** False if no race is on. */
  endRace(): boolean {
    const wasOn = this.#meeting.raceIsOn;
    if (wasOn) this.#heat?.end();
    return wasOn;
  }

  nextTrack(name?: string): boolean {
    const known = this.#meeting.nextTrack(name);
    this.#settle();
    return known;
  }

  report(): RoomReport {
    const players = [...this.#meeting.members.values()].map((member) => ({
      ...member,
      address: this.#addresses.get(member.id) ?? '',
      transport: this.lines.get(member.id)?.transport ?? null,
      rttMs: this.#rttMs(member.id),
    }));
    return { ...this.#listing(), private: this.state.private, players };
  }

  protected onPacket(id: string, bytes: Uint8Array, nowMs: number): void {
    this.#heat?.receive(id, bytes, nowMs);
  }

  protected sweep(nowMs: number): void {
    for (const { kept, untilMs } of this.#keptSeats.values()) if (nowMs >= untilMs) kept.reject?.('expired');
    this.#heat?.sweep(nowMs);
    if (this.#heat && this.#meeting.raceIsOn) showStandings(this.state, this.#heat.standings());
    for (const [id, shown] of this.state.members) {
      const rttMs = this.#rttMs(id);
      if (rttMs === null) continue;
      this.venue.observer?.roundTrip?.(rttMs);
      const moved = Math.abs(rttMs - shown.pingMs) > Math.max(PING_STEP.ms, PING_STEP.share * rttMs);
      if (moved || shown.pingMs === NONE) shown.pingMs = Math.round(rttMs);
    }
    this.#settle();
  }

  get #peerHeat(): PeerHeat | null {
    return this.#heat instanceof PeerHeat ? this.#heat : null;
  }

  #command<Type extends keyof ToRoom>(type: Type, obey: (id: string, message: ToRoom[Type], line: Line) => void): void {
    this.listen(type, TO_ROOM[type], (line, message) => {
      obey(line.client.sessionId, message, line);
      this.#settle();
    });
  }

  /** After any change: starts a race if one is due, and tells the members and the list of rooms what is new. */
  #settle(): void {
    if (this.closing) return;
    const nowMs = performance.now();
    const setup = this.#meeting.advance(nowMs);
    if (setup) showStandings(this.state, [...setup.entrants.keys()]);
    showMeeting(this.state, this.#meeting, nowMs);
    this.broadcastPatch();
    if (setup) this.#begin(setup);
    if (this.#meeting.phase === 'lobby') this.#heat = null;

    const listing = this.#listing();
    if (JSON.stringify(listing) === JSON.stringify(this.metadata) || listing.players === 0) return;
    this.setMetadata(listing).catch((err) =>
      this.venue.log.warn({ err, room: this.roomId }, 'a room could not be listed'),
    );
  }

  #begin(setup: RaceSetup): void {
    const { mode, members } = this.#meeting;
    const room: HeatRoom = {
      venue: this.venue,
      lines: this.lines,
      finish: (results, replay) => this.#finish(setup, results, replay),
      fail: (error) => this.fail(error),
    };
    this.#heat?.dispose();
    this.#heat = mode === 'p2p' ? new PeerHeat(room, setup) : new ServerHeat(room, setup);
    this.#heat.begin([...members.values()].filter((member) => member.connected));
    this.venue.log.info(
      { room: this.roomId, mode, track: setup.track.name, cars: setup.entrants.length },
      'a race began',
    );
  }

  #finish(setup: RaceSetup, results: Result[], replay: Uint8Array | null): void {
    const { mode, members } = this.#meeting;
    // A race that every player left in their first lap would only clutter the results.
    const abandoned = members.size === 0 && results.every(({ bot, lapsMs }) => bot || lapsMs.length === 0);
    const raceId = abandoned ? null : this.venue.saveRace({ room: this.roomId, mode, setup, results, replay });
    this.venue.counters.racesFinished++;
    this.venue.log.info({ room: this.roomId, raceId }, 'a race ended');
    this.#outcome = { heat: setup.heat, raceId, trackTitle: setup.track.title, selfReported: mode === 'p2p', results };
    for (const line of this.lines.values()) line.tell('outcome', this.#outcome);
    this.#meeting.finish(results, performance.now());
    showStandings(
      this.state,
      results.map(({ slot }) => slot),
    );
    this.#settle();
  }

  #rttMs(id: string): number | null {
    return (this.#meeting.raceIsOn ? this.#heat?.rttMs(id) : null) ?? this.lines.get(id)?.rttMs ?? null;
  }

  #listing(): RoomListing {
    const { mode, quick, phase, choice, members } = this.#meeting;
    return { code: this.roomId, mode, quick, phase, ...choice, players: members.size, seats: ROOM_SEATS[mode] };
  }
}
