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
  /** Null for a car that did not finish. */
  timeMs: number | null;
  bestLapMs: number | null;
  lapsMs: number[];
  points: number;
}

/** What a race's events add up to. Whoever has applied the same events has the same results. */
export class Scoreboard {
  /** Every event so far; an event's id is its index. */
  readonly log: RaceEvent[] = [];
  /** By slot. */
  readonly scores: readonly Score[];
  ended = false;
  readonly #setup: RaceSetup;

  constructor(setup: RaceSetup) {
    this.#setup = setup;
    this.scores = setup.entrants.map(() => ({
      status: 'racing',
      connected: true,
      splitsMs: [],
      lapsMs: [],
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
        score.lapsMs.push(toMicrosecond(event.timeMs - (score.splitsMs.at(-SECTORS) ?? 0)));
        score.splitsMs.push(event.timeMs);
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
    }
  }

  /** Slots from first to last: finishers by time, then those racing by `distanceM`, then those who retired. */
  order(distanceM: (slot: number) => number = () => 0): number[] {
    const ranked = this.scores.map((score, slot) => {
      if (score.status === 'finished') return { slot, group: 0, behind: finishTimeMs(score) ?? 0 };
      if (score.status === 'racing') return { slot, group: 1, behind: -distanceM(slot) };
      const ranToTheEnd = score.status === 'timeout' && this.#setup.runnersRankFirst;
      return { slot, group: ranToTheEnd ? 2 : 3, behind: -score.distanceM };
    });
    return ranked.sort((a, b) => a.group - b.group || a.behind - b.behind || a.slot - b.slot).map(({ slot }) => slot);
  }

  /** Final once `ended`. */
  results(): Result[] {
    return this.order().map((slot, index) => {
      const score = this.scores[slot];
      return {
        ...this.#setup.entrants[slot],
        slot,
        position: index + 1,
        status: score.status,
        timeMs: finishTimeMs(score),
        bestLapMs: score.lapsMs.length > 0 ? Math.min(...score.lapsMs) : null,
        lapsMs: [...score.lapsMs],
        points: score.points,
      };
    });
  }
}

function finishTimeMs(score: Score): number | null {
  return score.status === 'finished' ? score.splitsMs[score.splitsMs.length - 1] : null;
}

export function toMicrosecond(timeMs: number): number {
  return Math.round(timeMs * 1000) / 1000;
}
