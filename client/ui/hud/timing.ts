// The timing screen's arithmetic: gaps to the front, and splits against the best.
import { lerp } from '../../../shared/math/scalar.ts';
import { type Scoreboard, SECTORS } from '../../../shared/racing/rules/scoreboard.ts';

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
  rank: 'fastest' | 'personal-best' | 'slower';
}

export function lapStartMs(splitsMs: readonly number[], lap: number): number {
  return lap === 0 ? 0 : splitsMs[lap * SECTORS - 1];
}

export function latestSplit(board: Scoreboard, slot: number): Split | null {
  const own = board.scores[slot].splitsMs;
  if (own.length === 0) return null;
  const latest = own.length - 1;
  const sector = latest % SECTORS;
  const elapsedAt = (splitsMs: number[], index: number) =>
    splitsMs[index] - lapStartMs(splitsMs, Math.floor(index / SECTORS));
  const bestBefore = (splitsMs: number[]) =>
    splitsMs.reduce(
      (best, atMs, index) =>
        index % SECTORS === sector && atMs < own[latest] ? Math.min(best, elapsedAt(splitsMs, index)) : best,
      Infinity,
    );
  const elapsedMs = elapsedAt(own, latest);
  const bestMs = Math.min(...board.scores.map((score) => bestBefore(score.splitsMs)));
  const ownRank = elapsedMs < bestBefore(own) ? 'personal-best' : 'slower';
  return {
    sector,
    atMs: own[latest],
    elapsedMs,
    deltaMs: bestMs === Infinity ? null : elapsedMs - bestMs,
    rank: elapsedMs < bestMs ? 'fastest' : ownRank,
  };
}
