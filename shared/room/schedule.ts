// The sessions that a room runs one after another, and how far it has come through them.
import type { TimedSession } from '../racing/rules/setup.ts';

/** `arrival` puts bots first, then drivers as they came. The others follow the room's last race or qualifying. */
export const GRID_ORDERS = ['arrival', 'result', 'reversed'] as const;
export type GridOrder = (typeof GRID_ORDERS)[number];

/** A race with no `grid` takes the result of the room's last race or qualifying, if there has been one. */
export type SessionPlan = { kind: 'race'; laps: number; grid?: GridOrder } | TimedSession;

/** What a room's owner may put around a race. */
export interface RaceFormat {
  /** 0 for none. */
  practiceS: number;
  qualifyingS: number;
  /** With qualifying, `arrival` means its result. */
  grid: GridOrder;
  trackLimits: boolean;
}

const DEFAULT_FORMAT: RaceFormat = { practiceS: 0, qualifyingS: 0, grid: 'arrival', trackLimits: true };

/** A place in a result. `id` is the member's, by which a driver who has changed their name is still known. */
export interface Classified {
  name: string;
  id?: string;
  bot?: boolean;
}

export interface ScheduleOptions {
  format?: Partial<RaceFormat>;
  /** Run in order, in place of those that the format and the owner's choice of laps give. */
  sessions?: readonly SessionPlan[];
  /** After the last of `sessions` comes the first again. Without it, nothing more starts. */
  repeats?: boolean;
}

export class Schedule {
  /** The index of the session that starts next. While one is on, it is still that one's. */
  next = 0;
  /** Of the last race or qualifying, from first place to last. */
  lastResult: readonly Classified[] = [];
  #format: RaceFormat;
  #given: readonly SessionPlan[] | undefined;
  readonly #repeats: boolean;

  constructor({ format, sessions, repeats = !sessions }: ScheduleOptions) {
    this.#format = { ...DEFAULT_FORMAT, ...format };
    this.#given = sessions;
    this.#repeats = repeats;
  }

  get format(): RaceFormat {
    return this.#format;
  }

  /** Whether the sessions were given, so that the room's owner has no say in them. */
  get isFixed(): boolean {
    return this.#given !== undefined;
  }

  get isOver(): boolean {
    return this.#given !== undefined && this.next >= this.#given.length;
  }

  /** Whether some of the sessions have been run, and the next follows without anyone asking. */
  get isUnderWay(): boolean {
    return this.next > 0 && !this.isOver;
  }

  /** `laps` is the owner's choice for the race. */
  sessions(laps: number): readonly SessionPlan[] {
    if (this.#given) return this.#given;
    const { practiceS, qualifyingS, grid } = this.#format;
    const timed: TimedSession[] = [
      { kind: 'practice', seconds: practiceS },
      { kind: 'qualifying', seconds: qualifyingS },
    ];
    const race = { kind: 'race', laps, grid: qualifyingS > 0 && grid === 'arrival' ? 'result' : grid } as const;
    return [...timed.filter(({ seconds }) => seconds > 0), race];
  }

  /** A change to the timed sessions starts the schedule again. */
  setFormat(change: Partial<RaceFormat>): void {
    const before = this.#format;
    this.#format = { ...before, ...change };
    const { practiceS, qualifyingS } = this.#format;
    if (practiceS !== before.practiceS || qualifyingS !== before.qualifyingS) this.rewind();
  }

  /** Takes up given sessions where they were left, which may have been in another room. */
  resume(sessions: readonly SessionPlan[], next: number, lastResult: readonly Classified[]): void {
    this.#given = sessions;
    this.next = next;
    this.lastResult = lastResult;
  }

  /** Given sessions keep their place. */
  rewind(): void {
    if (!this.#given) this.next = 0;
  }

  /** Moves on from the session that was on. */
  finish(result: readonly Classified[]): void {
    const sessions = this.sessions(0);
    const kind = sessions.at(this.next)?.kind;
    if (kind === 'race' || kind === 'qualifying') this.lastResult = result;
    if (++this.next >= sessions.length && this.#repeats) this.next = 0;
  }
}
