// From a line that was drawn by hand, or tapped out corner by corner, to a circuit.
import { around, spanM } from '../../shared/racing/track/centre-line.ts';
import type { CentrePoint } from '../../shared/racing/track/track.ts';
import type { Position } from './draft.ts';
import { averager, distancesAlong, type Loop, pointAt, startingAt } from './edits.ts';

const SIDE_M = 7;
const POINTS = { apartM: 12, least: 24, most: 2000 };
/** Corners are rounded over this distance, or on a long lap over this share of it, where a hand's tremor is larger. */
const ROUNDING = { leastM: 70, share: 1 / 40 };
/** The straight that the start line needs: the grid behind it, and a run to the first corner. */
const START = { behindM: 120, aheadM: 60 };

export function closeSketch(sketch: readonly Position[]): Loop {
  const corners = sketch.map(([x, y]): CentrePoint => [x, y, SIDE_M, SIDE_M]);
  const distancesM = distancesAlong(corners);
  const lapM = distancesM[corners.length];
  const count = Math.min(Math.max(Math.round(lapM / POINTS.apartM), POINTS.least), POINTS.most);
  const even = Array.from({ length: count }, (_, index) => pointAt(corners, distancesM, (index * lapM) / count));
  const loop = even.map(averager(even, Math.max(ROUNDING.leastM, lapM * ROUNDING.share)));

  const [behind, ahead] = [START.behindM, START.aheadM].map((metres) =>
    Math.round(Math.min(metres / lapM, 0.25) * count),
  );
  const chordsM = loop.map((_, index) => Math.round(spanM(around(loop, index - behind), around(loop, index + ahead))));
  return startingAt(loop, chordsM.indexOf(Math.max(...chordsM)));
}
