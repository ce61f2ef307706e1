// The studio's edits, as pure functions of a loop of points. A real circuit has a thousand points, so an edit is made
// at one and fades out along the road to each side of it.
import { clamp, lerp, wrapAround } from '../../shared/math/scalar.ts';
import { around, between, spanM } from '../../shared/racing/track/centre-line.ts';
import { MAX_SIDE_M, MIN_SIDE_M } from '../../shared/racing/track/check.ts';
import { toCentimetre } from '../../shared/racing/track/layout.ts';
import { heightOf } from '../../shared/racing/track/relief.ts';
import type { CentrePoint } from '../../shared/racing/track/track.ts';
import type { Position } from './draft.ts';

export type Loop = readonly CentrePoint[];
type FullPoint = [x: number, y: number, rightM: number, leftM: number, heightM: number, bankDeg: number];

export interface Selection {
  index: number;
  /** How far along the road an edit is felt, in each direction. */
  reachM: number;
}

/** A drag keeps the points that it moves between these distances apart. The builder takes a long span for a straight. */
const SPAN_M = { least: 3, most: 25 };
/** One press of Smooth averages the road over this share of the reach. */
const SMOOTHED_SHARE = 0.3;
/** Width, bank and smoothing apply in full over this share of the reach, and fade out over the rest. */
const PLATEAU_SHARE = 0.5;

const full = ([x, y, rightM, leftM, heightM = 0, bankDeg = 0]: CentrePoint): FullPoint => [
  x,
  y,
  rightM,
  leftM,
  heightM,
  bankDeg,
];
const rounded = (point: CentrePoint) => full(point).map(toCentimetre) as FullPoint;

export const widthOf = ([, , rightM, leftM]: CentrePoint): number => rightM + leftM;
export const bankOf = (point: CentrePoint): number => point[5] ?? 0;
export const apartM = (from: Position, to: Position): number => Math.hypot(to[0] - from[0], to[1] - from[1]);

/** From the start line to each point. One more value, the last, is the whole lap. */
export function distancesAlong(loop: Loop): number[] {
  const distancesM = [0];
  for (const [index, point] of loop.entries())
    distancesM.push(distancesM[index] + spanM(point, around(loop, index + 1)));
  return distancesM;
}

export function nearestIndex(points: readonly Position[], to: Position): number {
  return points.reduce((best, point, index) => (apartM(point, to) < apartM(points[best], to) ? index : best), 0);
}

/** For each point, 1 at the selected one and 0 beyond the reach. It stays 1 for the first `plateau` of the reach. */
export function weightsOf(loop: Loop, { index, reachM }: Selection, plateau = 0): number[] {
  const distancesM = distancesAlong(loop);
  const lapM = distancesM[loop.length];
  return loop.map((_, other) => {
    const share = Math.abs(wrapAround(distancesM[other] - distancesM[index], lapM)) / Math.min(reachM, lapM / 2);
    return (1 + Math.cos(Math.PI * clamp((share - plateau) / (1 - plateau), 0, 1))) / 2;
  });
}

/** Moves each point towards its target, by its weight. */
function blended(loop: Loop, weights: number[], target: (point: FullPoint, index: number) => CentrePoint): Loop {
  return loop
    .map(full)
    .map((point, index) =>
      weights[index] > 0 ? rounded(between(point, target(point, index), weights[index])) : point,
    );
}

export function moved(loop: Loop, selection: Selection, [toX, toY]: Position): Loop {
  const [fromX, fromY] = loop[selection.index];
  const weights = weightsOf(loop, selection);
  const shifted = blended(loop, weights, ([x, y, ...rest]) => [x + toX - fromX, y + toY - fromY, ...rest]);
  const respaced: CentrePoint[] = [];
  for (const [index, point] of shifted.entries()) {
    const mayGo = weights[index] > 0 && index !== 0 && index !== selection.index;
    if (!mayGo || spanM(around(respaced, -1), point) >= SPAN_M.least) respaced.push(point);
    if (weights[index] + around(weights, index + 1) > 0) respaced.push(...pointsAfter(shifted, index));
  }
  return respaced.length >= 3 ? respaced : shifted;
}

/** The points that a stretched span needs, on a cubic that follows its neighbours. */
function pointsAfter(loop: Loop, index: number): CentrePoint[] {
  const [before, from, to, after] = [-1, 0, 1, 2].map((step) => around(loop, index + step));
  const chordM = spanM(from, to);
  const parts = Math.max(Math.ceil(chordM / SPAN_M.most), 1);
  const bend = (start: CentrePoint, end: CentrePoint, axis: 0 | 1) =>
    ((end[axis] - start[axis]) * chordM) / (spanM(start, end) || 1) - (to[axis] - from[axis]);
  return Array.from({ length: parts - 1 }, (_, part) => {
    const t = (part + 1) / parts;
    const bow = (axis: 0 | 1) => t * (1 - t) * ((1 - t) * bend(before, to, axis) - t * bend(from, after, axis));
    const [x, y, ...rest] = between(from, to, t);
    return rounded([x + bow(0), y + bow(1), ...rest]);
  });
}

/** With no selection, it sets the whole lap's. A line that is off the middle of the road stays so. */
export function withWidth(loop: Loop, selection: Selection | null, widthM: number): Loop {
  const weights = selection ? weightsOf(loop, selection, PLATEAU_SHARE) : loop.map(() => 1);
  return blended(loop, weights, ([x, y, rightM, leftM, ...rest]) => {
    const least = Math.max(MIN_SIDE_M, widthM - MAX_SIDE_M);
    const newRightM = clamp((widthM * rightM) / (rightM + leftM), least, widthM - least);
    return [x, y, newRightM, widthM - newRightM, ...rest];
  });
}

export function withHeight(loop: Loop, selection: Selection, heightM: number): Loop {
  const riseM = heightM - heightOf(loop[selection.index]);
  return blended(loop, weightsOf(loop, selection), ([x, y, rightM, leftM, oldM, bankDeg]) => [
    x,
    y,
    rightM,
    leftM,
    oldM + riseM,
    bankDeg,
  ]);
}

export function withBank(loop: Loop, selection: Selection, bankDeg: number): Loop {
  return blended(loop, weightsOf(loop, selection, PLATEAU_SHARE), ([x, y, rightM, leftM, heightM]) => [
    x,
    y,
    rightM,
    leftM,
    heightM,
    bankDeg,
  ]);
}

/** Eases the corners and the slopes within reach. */
export function smoothed(loop: Loop, selection: Selection): Loop {
  return blended(loop, weightsOf(loop, selection, PLATEAU_SHARE), averager(loop, selection.reachM * SMOOTHED_SHARE));
}

/** Gives a point's position and height as the mean of the road within `radiusM` of it, the nearer road counting more. */
export function averager(loop: Loop, radiusM: number): (point: CentrePoint, index: number) => CentrePoint {
  const distancesM = distancesAlong(loop);
  const lapM = distancesM[loop.length];
  // A Hann window of 15 samples, whose weights add up to 1.
  const shares = Array.from({ length: 15 }, (_, sample) => (sample - 7) / 8);
  const weights = shares.map((share) => (1 + Math.cos(Math.PI * share)) / 16);
  return (point, index) => {
    const samples = shares.map((share) =>
      pointAt(loop, distancesM, distancesM[index] + share * Math.min(radiusM, lapM / 8)),
    );
    const mean = (column: number) => samples.reduce((sum, sample, at) => sum + weights[at] * (sample[column] ?? 0), 0);
    return rounded([mean(0), mean(1), point[2], point[3], mean(4), bankOf(point)]);
  };
}

/** `distancesM` is the loop's `distancesAlong`. */
export function pointAt(loop: Loop, distancesM: number[], distanceM: number): CentrePoint {
  const lapM = distancesM[loop.length];
  const inLapM = ((distanceM % lapM) + lapM) % lapM;
  let [low, high] = [0, loop.length];
  while (high - low > 1) {
    const middle = Math.floor(lerp(low, high, 0.5));
    [low, high] = distancesM[middle] <= inLapM ? [middle, high] : [low, middle];
  }
  return between(loop[low], around(loop, high), (inLapM - distancesM[low]) / (distancesM[high] - distancesM[low]) || 0);
}

export function startingAt(loop: Loop, index: number): Loop {
  return [...loop.slice(index), ...loop.slice(0, index)];
}
