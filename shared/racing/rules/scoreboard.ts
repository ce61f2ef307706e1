import type { RaceEvent, Retirement } from './events.ts';
import type { Entrant, RaceSetup } from './setup.ts';

export const SECTORS = 3;

export type Status = 'racing' | 'finished' | Retirement;

export interface Score {
  status: Status;
  connected: boolean;
  /** The race time at the end of each sector so far, `SECTORS` to a lap. */
  splitsMs: number[];
  lapsMs: number[];
  /** The race time at which each of those laps began, and then the current lap. A run-up has none. */
  lapStartsMs: number[];
  /** Indices into `lapsMs` of the laps that went off the road. The current lap has the next index. */
  invalidLaps: number[];
  /** The fastest valid lap, and the race time at which it ended. */
  bestLapMs: number | null;
  bestLapAtMs: number;
  /** The sum of the penalties for cuts. */
  penaltyMs: number;
  /** How far a car that retired had come. */
  distanceM: number;
  /** Drones shot down. */
  points: number;
}

export interface Result extends Entrant {
  slot: number;
  /** From 1, and never shared. */
  position: number;
  status: Status;
  /** The race time with any penalty for cuts, or a timed session's best lap. Null for a car that has none. */
  timeMs: number | null;
  /** The fastest valid lap. */
  bestLapMs: number | null;
  lapsMs: number[];
  points: number;
  /** These two are there only under track limits. The first holds indices into `lapsMs`. */
  invalidLaps?: number[];
  cutPenaltyMs?: number;
}

/** What a race's events add up to. Whoever has applied the same events has the same results. */
export class Scoreboard {
  /** Every event so far; an event's id is its index. */
  readonly log: RaceEvent[] = [];
  /** By slot. */
  readonly scores: readonly Score[];
  /** By slot: the setup's, but for the spare slots that have been taken. Each change makes a new array. */
  entrants: readonly Entrant[];
  ended = false;
  readonly #setup: RaceSetup;

  constructor(setup: RaceSetup) {
    this.#setup = setup;
    this.entrants = setup.entrants;
    this.scores = setup.entrants.map(({ spare }) => ({
      status: spare ? 'disconnected' : 'racing',
      connected: true,
      splitsMs: [],
      lapsMs: [],
      lapStartsMs: setup.timed ? [] : [0],
      invalidLaps: [],
      bestLapMs: null,
      bestLapAtMs: 0,
      penaltyMs: 0,
      distanceM: 0,
      points: 0,
    }));
  }

  apply(event: RaceEvent): void {
    this.log.push(event);
    if (event.type === 'end') this.ended = true;
    if (!('slot' in event)) return;
    const score = this.scores[event.slot];
    switch (event.type) {
      case 'split':
        score.splitsMs.push(event.timeMs);
        break;
      case 'lap':
      case 'finish':
        endLap(score, event.timeMs);
        if (event.type === 'finish') score.status = 'finished';
        break;
      case 'retire':
        score.status = event.reason;
        score.distanceM = event.distanceM;
        break;
      case 'disconnect':
      case 'reconnect':
        score.connected = event.type === 'reconnect';
        break;
      case 'score':
        score.points++;
        break;
      case 'off':
        if (!isLapSpoiled(score)) score.invalidLaps.push(score.lapsMs.length);
        break;
      case 'cut':
        score.penaltyMs += event.penaltyMs;
        break;
      case 'run':
        abandonLap(score);
        if (event.timeMs !== null) score.lapStartsMs.push(event.timeMs);
        break;
      case 'join':
        abandonLap(score);
        score.status = 'racing';
        this.entrants = this.entrants.with(event.slot, { name: event.name, colour: event.colour, bot: false });
        break;
    }
  }

  /**
   * Slots from first to last. In a race: finishers by time, then those racing by `distanceM`, then those who retired.
   * In a timed session: by best lap, and of equal laps the earlier.
   */
  order(distanceM: (slot: number) => number = () => 0): number[] {
    const ranked = this.scores.map((score, slot) => {
      if (this.#setup.timed) return { slot, group: score.bestLapMs ?? Number.MAX_VALUE, behind: score.bestLapAtMs };
      if (score.status === 'finished') return { slot, group: 0, behind: finishTimeMs(score) ?? 0 };
      if (score.status === 'racing') return { slot, group: 1, behind: -distanceM(slot) };
      const ranToTheEnd = score.status === 'timeout' && this.#setup.runnersRankFirst;
      return { slot, group: ranToTheEnd ? 2 : 3, behind: -score.distanceM };
    });
    return ranked
      .filter(({ slot }) => !this.entrants[slot].spare)
      .sort((a, b) => a.group - b.group || a.behind - b.behind || a.slot - b.slot)
      .map(({ slot }) => slot);
  }

  /** Final once `ended`. */
  results(): Result[] {
    const { timed, trackLimits } = this.#setup;
    return this.order().map((slot, index) => {
      const score = this.scores[slot];
      const invalidLaps = score.invalidLaps.filter((lap) => lap < score.lapsMs.length);
      return {
        ...this.entrants[slot],
        slot,
        position: index + 1,
        status: timed ? timedStatus(score) : score.status,
        timeMs: timed ? score.bestLapMs : finishTimeMs(score),
        bestLapMs: score.bestLapMs,
        lapsMs: [...score.lapsMs],
        points: score.points,
        ...(trackLimits && { invalidLaps, cutPenaltyMs: score.penaltyMs }),
      };
    });
  }
}

/** Whether the lap that the car is on has been off the road. */
export function isLapSpoiled({ invalidLaps, lapsMs }: Score): boolean {
  return invalidLaps.at(-1) === lapsMs.length;
}

/** With any penalty for cuts. Null for a car that has not finished. */
export function finishTimeMs({ status, splitsMs, penaltyMs }: Score): number | null {
  return status === 'finished' ? toMicrosecond(splitsMs[splitsMs.length - 1] + penaltyMs) : null;
}

/** Whoever has set a valid lap has finished, however they left the track. */
function timedStatus({ bestLapMs, status }: Score): Status {
  if (bestLapMs !== null) return 'finished';
  return status === 'finished' ? 'timeout' : status;
}

function endLap(score: Score, timeMs: number): void {
  const lapMs = toMicrosecond(timeMs - (score.lapStartsMs.at(-1) ?? 0));
  if (!isLapSpoiled(score) && lapMs < (score.bestLapMs ?? Infinity)) {
    score.bestLapMs = lapMs;
    score.bestLapAtMs = timeMs;
  }
  score.lapsMs.push(lapMs);
  score.splitsMs.push(timeMs);
  score.lapStartsMs.push(timeMs);
}

/** Forgets the current lap. */
function abandonLap(score: Score): void {
  if (isLapSpoiled(score)) score.invalidLaps.pop();
  score.splitsMs.length = score.lapsMs.length * SECTORS;
  score.lapStartsMs.length = Math.min(score.lapStartsMs.length, score.lapsMs.length);
}

export function toMicrosecond(timeMs: number): number {
  return Math.round(timeMs * 1000) / 1000;
}
