// Stands in for a room's owner when the room is a championship's round: says who may drive, and when a session starts.
import type { Result } from '../../racing/rules/scoreboard.ts';
import type { Schedule } from '../schedule.ts';
import type { Member, RaceChoice } from '../view.ts';
import { afterBreak, nextStartMs, type Round, type RoundSession, SESSION_BREAK_MS } from './round.ts';

/** The lobby counts down the last of the wait. A session that is overdue waits as long for drivers who are missing. */
export const COUNTDOWN_MS = 60_000;

/** A round as the members of its room see it. */
export interface RoundView extends Pick<Round, 'championshipId' | 'championshipName' | 'number' | 'held'> {
  /** When the next session is due, in ISO 8601. Empty if it waits for the host. */
  dueAt: string;
  /** The ids of the members who may drive. */
  driverIds: string[];
}

/** The part of a `RoomLifecycle` that its round decides. */
interface ControlledRoom {
  readonly members: ReadonlyMap<string, Member>;
  readonly schedule: Schedule;
  readonly raceIsOn: boolean;
  choice: RaceChoice;
  startsAtMs: number | null;
  nextTrack(name: string): boolean;
}

/** It follows the stored round. Times are on the room's clock, whose zero is `epochAtZeroMs` after the epoch. */
export class RoundControl {
  #round: Round;
  #epochAtZeroMs: number;
  /** The session that is on, while its result would count. */
  #running: RoundSession | null = null;
  #appliedStartMs: number | null = null;
  /** Members who were made spectators for not being on the roster. They drive again if they are added to it. */
  readonly #forcedSpectators = new WeakSet<Member>();

  constructor(round: Round, epochAtZeroMs: number) {
    this.#round = round;
    this.#epochAtZeroMs = epochAtZeroMs;
  }

  get roster(): readonly string[] {
    return this.#round.roster;
  }

  /** Takes in the round as it is stored now. Returns true if the host has restarted the session that is on. */
  follow(stored: Round, epochAtZeroMs: number): boolean {
    const { session, dueAt, gridOrder, restarts } = this.#round;
    // The store may not have taken the last result yet.
    const isBehind = stored.restarts === restarts && stored.session < session;
    this.#round = isBehind ? { ...stored, session, dueAt, gridOrder } : stored;
    this.#epochAtZeroMs = epochAtZeroMs;
    const isRestarted = this.#running !== null && this.#running.restarts !== stored.restarts;
    if (isRestarted) this.abandonSession();
    return isRestarted;
  }

  mayDrive({ driverId }: Pick<Member, 'driverId'>): boolean {
    return driverId !== undefined && this.roster.includes(driverId);
  }

  /** Brings the room in line with the round. A session that is on keeps its plan. */
  apply(room: ControlledRoom, nowMs: number): void {
    for (const member of room.members.values()) {
      if (!this.mayDrive(member)) this.#forcedSpectators.add(Object.assign(member, { spectating: true, ready: false }));
      else if (this.#forcedSpectators.delete(member)) member.spectating = false;
    }
    if (room.raceIsOn) return;
    const { track, sessions, session, gridOrder } = this.#round;
    if (track !== room.choice.track) room.nextTrack(track);
    const race = sessions.slice(session).find((plan) => plan.kind === 'race');
    if (race) room.choice = { ...room.choice, laps: race.laps };
    room.schedule.resume(
      sessions,
      session,
      gridOrder.map((name) => ({ name })),
    );
    const startMs = this.#nextStartMs(nowMs);
    if (startMs !== this.#appliedStartMs) room.startsAtMs = null;
    this.#appliedStartMs = startMs;
  }

  /** How long the grid waits, or null if it is not counting down. `ordered` is the host's word to start now. */
  waitMs(present: readonly Member[], ordered: boolean, nowMs: number): number | null {
    if (ordered && !this.#round.held) return 0;
    const startMs = this.#nextStartMs(nowMs);
    if (startMs === null) return null;
    const leftMs = startMs - this.#epochAtZeroMs - nowMs;
    if (leftMs > 0) return leftMs <= COUNTDOWN_MS ? leftMs : null;
    return present.length >= this.roster.length ? SESSION_BREAK_MS : COUNTDOWN_MS;
  }

  beginSession(): void {
    const { code, session, restarts } = this.#round;
    this.#running = { code, session, restarts };
  }

  /** The session that is on will not count, and is run again. */
  abandonSession(): void {
    this.#running = null;
  }

  /** Returns the session that these results count for, if they do. `started` is false if the lights never went out. */
  endSession(results: readonly Result[], started: boolean, nowMs: number): RoundSession | undefined {
    const ended = this.#running;
    this.#running = null;
    // When every driver has lost their connection, the fault is most likely the server's network.
    if (!ended || !started || results.every(({ status }) => status === 'disconnected')) return undefined;
    const setsGrid = this.#round.sessions[ended.session]?.kind !== 'practice';
    this.#round = {
      ...this.#round,
      session: ended.session + 1,
      dueAt: afterBreak(this.#epochAtZeroMs + nowMs),
      gridOrder: setsGrid ? results.map(({ name }) => name) : this.#round.gridOrder,
    };
    return ended;
  }

  view(members: Iterable<Member>, nowMs: number): RoundView {
    const { championshipId, championshipName, number, held } = this.#round;
    const startMs = this.#nextStartMs(nowMs);
    const dueAt = startMs === null ? '' : new Date(startMs).toISOString();
    const driverIds = [...members].filter((member) => this.mayDrive(member)).map(({ id }) => id);
    return { championshipId, championshipName, number, held, dueAt, driverIds };
  }

  /** Since the epoch. */
  #nextStartMs(nowMs: number): number | null {
    return nextStartMs(this.#round, this.#epochAtZeroMs + nowMs);
  }
}
