// Where the built road differs from the points that it was built from.

import { length } from '../../../math/scalar.ts';
import { formatCount } from '../../../text/format-count.ts';
import { BRIDGE_GAP_M } from '../build-relief.ts';
import { loopLengthM } from '../centre-line.ts';
import type { Where } from '../check.ts';
import type { Track } from '../track.ts';
import { maxBy } from './outline.ts';
import { metres } from './wording.ts';

/** Rounding an ordinary corner moves the line by less than this. */
const MOVED_M = 2.5;
const NARROWED_M = 0.5;
const LENGTH_CHANGE = 0.015;

export function builderNotes(track: Track, where: Where): string[] {
  const { points } = track.source;
  const changes = points.map(([x, y, rightM, leftM], index) => {
    const node = nearestNode(track, x, y);
    const widthM = track.leftM[node] + track.rightM[node];
    const [toX, toY] = [x - track.x[node], y - track.y[node]];
    const alongM = Math.abs(toX * track.tangentX[node] + toY * track.tangentY[node]);
    const acrossM = toY * track.tangentX[node] - toX * track.tangentY[node];
    const movedM = length(Math.max(alongM - track.segmentM / 2, 0), acrossM);
    const wallM = Math.min(track.leftWallM[node] - track.leftM[node], track.rightWallM[node] - track.rightM[node]);
    // The builder takes from the road only once the run-off has gone.
    return { index, movedM, widthM, narrowedM: wallM < 1 ? rightM + leftM - widthM : 0 };
  });
  const notes: string[] = [];
  const pointsM = loopLengthM(points);
  const moved = maxBy(changes, ({ movedM }) => movedM);
  if (moved.movedM > MOVED_M || Math.abs(track.lengthM / pointsM - 1) > LENGTH_CHANGE) {
    notes.push(
      `Corners were rounded so that a car can take them, which moved the line by up to ${metres(moved.movedM)} ` +
        `(${where(moved.index)}). The lap is ${metres(track.lengthM)}, where the points give ${metres(pointsM)}.`,
    );
  }
  const narrowed = maxBy(changes, ({ narrowedM }) => narrowedM);
  if (narrowed.narrowedM > NARROWED_M) {
    notes.push(
      'The road was narrowed inside tight corners or beside another stretch, ' +
        `by up to ${metres(narrowed.narrowedM)} (${where(narrowed.index)}).`,
    );
  }
  if (track.crossings.length > 0) {
    notes.push(
      `The line crosses itself in ${formatCount(track.crossings.length, 'place')}, taken to be on two levels.`,
    );
  }
  const bridgedM = Math.max(0, ...(track.relief?.bridges ?? []).map(({ movedM }) => movedM));
  if (bridgedM > 0) {
    notes.push(
      `A bridge needs ${BRIDGE_GAP_M} m from road to road, so the upper road was raised and the lower one sunk, ` +
        `by up to ${metres(bridgedM)}.`,
    );
  }
  return notes;
}

function nearestNode(track: Track, x: number, y: number): number {
  let [nearest, nearestM] = [0, Infinity];
  for (let node = 0; node < track.segments; node++) {
    const awayM = length(track.x[node] - x, track.y[node] - y);
    if (awayM < nearestM) [nearest, nearestM] = [node, awayM];
    // Nodes are a segment apart, so none of the next few can be nearer.
    else node += Math.floor((awayM - nearestM) / track.segmentM);
  }
  return nearest;
}
