// A source's heights. A flat track's points carry none.
import { around } from './centre-line.ts';
import type { CentrePoint } from './track.ts';

export function heightOf(point: CentrePoint): number {
  return point[4] ?? 0;
}

/** All the rises of one lap, added up. */
export function climbM(loop: readonly CentrePoint[]): number {
  return loop.reduce((sum, point, index) => sum + Math.max(0, heightOf(around(loop, index + 1)) - heightOf(point)), 0);
}

/** Each value of a loop becomes the mean of those within `reach` of it. */
export function movingMean(loop: readonly number[], reach: number): number[] {
  let total = 0;
  for (let index = -reach - 1; index < reach; index++) total += around(loop, index);
  return loop.map((_, index) => {
    total += around(loop, index + reach) - around(loop, index - reach - 1);
    return total / (2 * reach + 1);
  });
}
