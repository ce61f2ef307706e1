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
