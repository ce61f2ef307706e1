import type { Result } from '../racing/rules/scoreboard.ts';
import type { Mode, RaceSetup } from '../racing/rules/setup.ts';
import { TICK_MS } from '../racing/sim/time.ts';
import { TOPOLOGIES } from '../racing/topologies.ts';
import type { TrackSource } from '../racing/track/track.ts';
import type { RoundControl } from './championship/round-control.ts';
import { freeColour } from './grid.ts';
import { lineUp, placeIn } from './line-up.ts';
import { freeName } from './names.ts';
import { type RaceFormat, Schedule, type ScheduleOptions, type SessionPlan } from './schedule.ts';
import { type TrackOptions, TrackSelector } from './track-selector.ts';
import { GRID_PLACES, type Member, type Phase, type Profile, type RaceChoice } from './view.ts';

/** How long the grid waits for those who are not ready. */
export const WAIT_MS = {
  /** Lets friends who click together race together, and is too short to bore. */
  quickLobby: 6000,
  /** Time to read the results. */
  quickResults: 15_000,
  /** Time to read a session's results, when another follows it. */
  nextSession: 20_000,
  halfReady: 15_000,
  /** When fewer than half are ready: long enough for the others, yet idle members cannot block the start. */
  oneReady: 60_000,
};

/** Results give way to the lobby after this. */
export const RESULTS_SHOWN_MS = 30_000;

/** A room may start this many races in quick succession, and then one each interval. No real race is that short. */
export const START_PACE = { burst: 3, intervalMs: 10_000 };

export interface LifecycleOptions extends ScheduleOptions, TrackOptions {
  mode: Mode;
  /** Quick play has no owner, starts by itself, and moves to the next track after each race. */
  quick: boolean;
  /** A championship's round has no owner either: this decides who drives, and when. */
  round?: RoundControl;
  choice: RaceChoice;
}

/** A room's people and phases, from lobby to race to results and round again. It is handed the time. */
export class RoomLifecycle {
  readonly mode: Mode;
  readonly quick: boolean;
  readonly round: RoundControl | undefined;
  /** In order of arrival. */
  readonly members = new Map<string, Member>();
  readonly schedule: Schedule;
  /** For the next race. */
  choice: RaceChoice;
  /** Of the race that is on, or whose results are up. */
  raced: RaceChoice | null = null;
  phase: Phase = 'lobby';
  /** When the grid forms, unless all are ready sooner. */
  startsAtMs: number | null = null;
  readonly #tracks: TrackSelector;
  /** The heat that each member last drove in. */
  readonly #lastHeat = new WeakMap<Member, number>();
  #heat = 0;
  #phaseEndsAtMs = Infinity;
  #startOrdered = false;
  /** When the starts so far would be over, had each taken a whole `START_PACE` interval. */
  #pacedUntilMs = -Infinity;

  constructor(options: LifecycleOptions) {
    this.mode = options.mode;
    this.quick = options.quick;
    this.round = options.round;
    this.schedule = new Schedule(options);
    this.choice = this.#allowed(options.choice);
    this.#tracks = new TrackSelector(options, this.choice.track);
  }

  /** Whoever has been here longest. */
  get ownerId(): string | null {
    return this.quick || this.round ? null : (this.members.keys().next().value ?? null);
  }

  get raceIsOn(): boolean {
    return this.phase === 'countdown' || this.phase === 'racing';
  }

  get sessions(): readonly SessionPlan[] {
    return this.schedule.sessions(this.choice.laps);
  }

  /**
   * The track of the next session. A room keeps one that is removed until it chooses another, and takes a replacement
   * only before the schedule's first session, so that a race is run on the layout on which its drivers qualified.
   */
  chosenTrack(): TrackSource | undefined {
    if (!this.raceIsOn && !this.schedule.isUnderWay) this.#tracks.refresh(this.choice.track);
    return this.#tracks.source;
  }

  /** Whether the race that is on has got past its countdown. */
  hasStarted(nowMs: number): boolean {
    return this.phase === 'racing' || (this.phase === 'countdown' && nowMs >= this.#phaseEndsAtMs);
  }

  join(id: string, { name = '', colour = 0, spectating = false }: Partial<Profile>): void {
    this.members.set(id, { id, name: '', colour, spectating, ready: false, connected: true, slot: null });
    this.setProfile(id, { name, colour });
  }

  leave(id: string): void {
    this.members.delete(id);
  }

  /** The room's `Presence` decides this; the member only shows it. */
  setConnected(id: string, connected: boolean): void {
    const member = this.members.get(id);
    if (member) member.connected = connected;
  }

  setProfile(id: string, { name, colour, spectating }: Partial<Profile>): void {
    const member = this.members.get(id);
    if (!member) return;
    const others = [...this.members.values()].filter((other) => other !== member);
    const takenNames = others.map((other) => other.name);
    const takenColours = others.map((other) => other.colour);
    if (name !== undefined) member.name = freeName(name, takenNames);
    if (colour !== undefined) member.colour = freeColour(colour, takenColours);
    if (spectating !== undefined) member.spectating = spectating;
    if (spectating) member.ready = false;
  }

  setReady(id: string, ready: boolean): void {
    const member = this.members.get(id);
    if (!member || this.raceIsOn) return;
    member.ready = ready;
    if (ready) member.spectating = false;
  }

  configure(id: string, change: Partial<RaceChoice>): void {
    if (id !== this.ownerId || this.raceIsOn) return;
    if (change.track === undefined || this.nextTrack(change.track))
      this.choice = this.#allowed({ ...this.choice, ...change });
  }

  setFormat(id: string, change: Partial<RaceFormat>): void {
    if (id === this.ownerId && !this.raceIsOn && !this.schedule.isFixed) this.schedule.setFormat(change);
  }

  start(id: string): void {
    if (this.raceIsOn) return;
    // An owner who watches can start the others' race; if there are no others, the owner is put on the grid.
    if (id !== this.ownerId || this.#candidates().length === 0) this.setReady(id, true);
    this.#startOrdered ||= id === this.ownerId;
  }

  /** The admin's start. False if a race is on, or nobody is there to drive. */
  orderStart(): boolean {
    const isPossible = !this.raceIsOn && !this.schedule.isOver && this.#candidates().length > 0;
    this.#startOrdered ||= isPossible;
    return isPossible;
  }

  /** Sets the next race's track, by default to the next of the rotation. False if there is no such track. */
  nextTrack(name?: string): boolean {
    const track = this.#tracks.select(this.choice.track, name);
    if (track === null) return false;
    // A grid is not taken from qualifying on another track.
    if (track !== this.choice.track && !this.raceIsOn) this.schedule.rewind();
    this.choice = { ...this.choice, track };
    return true;
  }

  /**
   * Call it after every change, and about once a second. Returns a race's setup at the moment its grid forms.
   * Without `mayStart`, a start that is due waits for a later call.
   */
  advance(nowMs: number, mayStart = true): RaceSetup | null {
    if (nowMs >= this.#phaseEndsAtMs) this.#enter(this.phase === 'countdown' ? 'racing' : 'lobby', Infinity);
    this.round?.apply(this, nowMs);
    if (this.raceIsOn) return null;
    const candidates = this.#candidates();
    const waitMs = this.#waitMs(candidates, nowMs);
    const earliestMs = this.#pacedUntilMs - (START_PACE.burst - 1) * START_PACE.intervalMs;
    this.#startOrdered &&= waitMs !== null && (nowMs < earliestMs || !mayStart);
    this.startsAtMs =
      waitMs === null ? null : Math.max(Math.min(this.startsAtMs ?? Infinity, nowMs + waitMs), earliestMs);
    if (this.startsAtMs === null || nowMs < this.startsAtMs) return null;
    // A start that is held stays due now, so that no countdown runs below zero.
    this.startsAtMs = nowMs;
    return mayStart ? this.#formRace(candidates, nowMs) : null;
  }

  /** Ends the race that is on. Whoever sat idle in it is moved off the grid, unless another session may follow. */
  finish(results: readonly Result[], nowMs: number): void {
    const members = [...this.members.values()];
    this.schedule.finish(
      results.map(({ slot, name, bot }) => ({ name, bot, id: members.find((member) => member.slot === slot)?.id })),
    );
    for (const member of this.schedule.isUnderWay || this.round ? [] : members) {
      if (results.some(({ slot, status }) => slot === member.slot && status === 'idle')) member.spectating = true;
    }
    this.#enter('results', nowMs + RESULTS_SHOWN_MS);
  }

  #candidates(): Member[] {
    return [...this.members.values()].filter((member) => member.connected && !member.spectating);
  }

  #waitMs(candidates: readonly Member[], nowMs: number): number | null {
    if (candidates.length === 0 || this.schedule.isOver) return null;
    if (this.round) return this.round.waitMs(candidates, this.#startOrdered, nowMs);
    if (this.#heat === 0 && this.sessions[0].kind === 'trial') return 0;
    // A page that is reloading still counts, so that it neither shortens the wait nor begins it afresh.
    const expected = [...this.members.values()].filter((member) => !member.spectating);
    const ready = expected.filter((member) => member.ready).length;
    if (this.#startOrdered || expected.every((member) => member.ready && member.connected)) return 0;
    if (this.schedule.isUnderWay) return WAIT_MS.nextSession;
    if (this.quick) return this.phase === 'lobby' ? WAIT_MS.quickLobby : WAIT_MS.quickResults;
    if (ready === 0) return null;
    return 2 * ready >= expected.length ? WAIT_MS.halfReady : WAIT_MS.oneReady;
  }

  #formRace(candidates: Member[], nowMs: number): RaceSetup {
    const { schedule } = this;
    const { track: name, rules, bots } = this.choice;
    const track = this.chosenTrack();
    if (!track) throw new Error(`The room's track, ${name}, is not among the server's`);
    // When the grid is too small for all, a place goes to those who qualified, and then to those who have sat out longest.
    const qualified = (member: Member) => schedule.isUnderWay && placeIn(schedule.lastResult, member) !== null;
    const lastHeat = (member: Member) => (qualified(member) ? -1 : (this.#lastHeat.get(member) ?? 0));
    const placed = candidates.toSorted((a, b) => lastHeat(a) - lastHeat(b)).slice(0, GRID_PLACES[this.mode]);
    const drivers = candidates.filter((member) => placed.includes(member));
    const heat = ++this.#heat;
    const { setup, members } = lineUp(this.sessions[schedule.next], schedule, { heat, track, rules, bots, drivers });
    this.#enter('countdown', nowMs + setup.startTick * TICK_MS);
    this.startsAtMs = null;
    this.raced = { ...this.choice, laps: setup.laps || this.choice.laps };
    this.#pacedUntilMs = Math.max(this.#pacedUntilMs, nowMs) + START_PACE.intervalMs;
    for (const member of this.members.values()) Object.assign(member, { ready: false, slot: null });
    for (const driver of drivers) {
      driver.slot = members.indexOf(driver);
      this.#lastHeat.set(driver, heat);
    }
    if (this.quick) this.nextTrack();
    this.round?.beginSession();
    return setup;
  }

  #enter(phase: Phase, endsAtMs: number): void {
    this.phase = phase;
    this.#phaseEndsAtMs = endsAtMs;
    if (phase !== 'lobby') return;
    this.raced = null;
    for (const member of this.members.values()) member.slot = null;
  }

  /** Bots, rockets and drones need a server that simulates. */
  #allowed(choice: RaceChoice): RaceChoice {
    return TOPOLOGIES[this.mode].hasAuthority ? choice : { ...choice, rules: 'classic', bots: 0 };
  }
}
