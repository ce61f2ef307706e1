// The timing screen's arithmetic: gaps to the front, and splits against the best.
import { lerp } from '../../../shared/math/scalar.ts';
import { type Score, type Scoreboard, SECTORS } from '../../../shared/racing/rules/scoreboard.ts';

const MARK_SPACING_M = 10;
/** Time that moves by more than this was skipped, by a seek or a hidden tab, and the front was not seen meanwhile. */
const SKIP_MS = 3000;

/** When the front of the race passed each point. A car's gap is how long ago that was, for the point where it is now. */
export class RaceFront {
  #marks: { distanceM: number; timeMs: number }[] = [];
  #now = { distanceM: 0, timeMs: 0 };

  record(distanceM: number, timeMs: number): void {
    if (Math.abs(timeMs - this.#now.timeMs) > SKIP_MS) this.#marks = [];
    while ((this.#marks.at(-1)?.timeMs ?? -Infinity) > timeMs) this.#marks.pop();
    this.#now = { distanceM, timeMs };
    const last = this.#marks.at(-1);
    if (!last || distanceM >= last.distanceM + MARK_SPACING_M) this.#marks.push(this.#now);
  }

  /** Null for a point that the front was not seen to pass. */
  gapMs(distanceM: number): number | null {
    const index = this.#marks.findLastIndex((mark) => mark.distanceM <= distanceM);
    if (index < 0) return null;
    const from = this.#marks[index];
    const to = this.#marks[index + 1] ?? this.#now;
    if (distanceM >= to.distanceM) return 0;
    const share = (distanceM - from.distanceM) / (to.distanceM - from.distanceM);
    return this.#now.timeMs - lerp(from.timeMs, to.timeMs, share);
  }
}

interface Split {
  /** From 0. The last one ends the lap. */
  sector: number;
  /** The race time at which it was set. */
  atMs: number;
  /** Since the lap began. */
  elapsedMs: number;
  /** Against the best that anyone had set at this point of a lap. Null for the first to get here. */
  deltaMs: number | null;
  rank: 'fastest' | 'personal-best' | 'slower' | 'invalid';
}

/** How long the lap that is on has lasted. Null in a timed session's run-up. */
export function runningLapMs({ lapStartsMs, lapsMs }: Score, raceTimeMs: number): number | null {
  const startMs = lapStartsMs.at(lapsMs.length);
  return startMs === undefined ? null : raceTimeMs - startMs;
}

export function latestSplit(board: Scoreboard, slot: number): Split | null {
  const score = board.scores[slot];
  const own = score.splitsMs;
  if (own.length === 0) return null;
  const latest = own.length - 1;
  const sector = latest % SECTORS;
  const lapOf = (index: number) => Math.floor(index / SECTORS);
  const elapsedAt = ({ splitsMs, lapStartsMs }: Score, index: number) => splitsMs[index] - lapStartsMs[lapOf(index)];
  const bestBefore = (car: Score) =>
    car.splitsMs.reduce((best, atMs, index) => {
      const counts = index % SECTORS === sector && atMs < own[latest] && !car.invalidLaps.includes(lapOf(index));
      return counts ? Math.min(best, elapsedAt(car, index)) : best;
    }, Infinity);
  const elapsedMs = elapsedAt(score, latest);
  const split = { sector, atMs: own[latest], elapsedMs };
  if (score.invalidLaps.includes(lapOf(latest))) return { ...split, deltaMs: null, rank: 'invalid' };
  const bestMs = Math.min(...board.scores.map(bestBefore));
  const ownRank = elapsedMs < bestBefore(score) ? 'personal-best' : 'slower';
  return {
    ...split,
    deltaMs: bestMs === Infinity ? null : elapsedMs - bestMs,
    rank: elapsedMs < bestMs ? 'fastest' : ownRank,
  };
}

/** Whether a car that is still racing may yet finish inside this finisher's penalty. */
export function isFinishProvisional({ scores }: Scoreboard, slot: number, raceTimeMs: number): boolean {
  const { splitsMs, penaltyMs } = scores[slot];
  const isWithinPenalty = penaltyMs > 0 && raceTimeMs < splitsMs[splitsMs.length - 1] + penaltyMs;
  return isWithinPenalty && scores.some(({ status }) => status === 'racing');
}
