// From a source's points, however they are spaced, to a smooth loop of evenly spaced nodes.
import { length, lerp } from '../../math/scalar.ts';
import type { CentrePoint } from './track.ts';

/** Short enough for a hairpin to look round. */
const SEGMENT_M = 3;
/** Points closer than this are one point: the direction between them is only noise. */
export const SAME_POINT_M = 2;
/** A longer span is a straight, which the spline must not bow. */
export const LONGEST_CURVED_SPAN_M = 40;
/** Enough to take out the wobble of a line traced from a map, and to ease each corner in. */
const SMOOTHING_PASSES = 3;
/** The car's turning circle, with a little to spare. Tighter corners are opened out to it. */
const MIN_RADIUS_M = 8;
const MAX_OPENING_ROUNDS = 60;

export function spanM(from: CentrePoint, to: CentrePoint): number {
  return length(to[0] - from[0], to[1] - from[1]);
}

export function loopLengthM(loop: readonly CentrePoint[]): number {
  return loop.reduce((sum, point, index) => sum + spanM(point, around(loop, index + 1)), 0);
}

/** Of the circle through three points, in 1/m, positive to the left. */
export function curvatureThrough(ax: number, ay: number, bx: number, by: number, cx: number, cy: number): number {
  const cross = (bx - ax) * (cy - by) - (by - ay) * (cx - bx);
  const sides = squared(bx - ax, by - ay) * squared(cx - bx, cy - by) * squared(cx - ax, cy - ay);
  return sides > 0 ? (2 * cross) / Math.sqrt(sides) : 0;
}

/** The indexes of the points that lie `apartM` or more from the last one kept, and, at the end, from the first. */
export function distinctPoints(points: readonly CentrePoint[], apartM = SAME_POINT_M): number[] {
  const kept = [0];
  const isApart = (index: number) => spanM(points[around(kept, -1)], points[index]) >= apartM;
  for (let index = 1; index < points.length; index++) if (isApart(index)) kept.push(index);
  while (kept.length > 1 && !isApart(0)) kept.pop();
  return kept;
}

export function centreLine(points: readonly CentrePoint[]): CentrePoint[] {
  const distinct = distinctPoints(points).map((index) => points[index]);
  let nodes = evenlySpaced(splineThrough(subdivided(distinct, LONGEST_CURVED_SPAN_M)));
  for (let pass = 0; pass < SMOOTHING_PASSES; pass++) nodes = smoothed(nodes, () => true);
  for (let round = 0; round < MAX_OPENING_ROUNDS; round++) {
    const tight = nodes.map((_, index) => isTooTight(nodes, index));
    if (!tight.includes(true)) break;
    const nearTight = (index: number) => [-2, -1, 0, 1, 2].some((step) => around(tight, index + step));
    nodes = evenlySpaced(smoothed(nodes, nearTight));
  }
  return evenlySpaced(nodes);
}

function squared(x: number, y: number): number {
  return x * x + y * y;
}

/** For an index up to one lap outside the loop. */
export function around<Item>(loop: readonly Item[], index: number): Item {
  return loop[(index + loop.length) % loop.length];
}

export function between(from: CentrePoint, to: CentrePoint, share: number): CentrePoint {
  const mix = (column: number) => lerp(from[column] ?? 0, to[column] ?? 0, share);
  return from.length === 4 ? [mix(0), mix(1), mix(2), mix(3)] : [mix(0), mix(1), mix(2), mix(3), mix(4), mix(5)];
}

/** The loop's own points, with more between those that are over `longestM` apart. */
export function subdivided(loop: readonly CentrePoint[], longestM: number): CentrePoint[] {
  return loop.flatMap((point, index) => {
    const next = around(loop, index + 1);
    const parts = Math.ceil(spanM(point, next) / longestM);
    return Array.from({ length: parts }, (_, part) => (part === 0 ? point : between(point, next, part / parts)));
  });
}

/** A cubic between each two points. Its direction at a point leans to the longer span, so straights stay straight. */
function splineThrough(loop: readonly CentrePoint[]): CentrePoint[] {
  const directions = loop.map((_, index) => {
    const [before, after] = [around(loop, index - 1), around(loop, index + 1)];
    const chordM = spanM(before, after) || 1;
    return [(after[0] - before[0]) / chordM, (after[1] - before[1]) / chordM];
  });
  return loop.flatMap((from, index) => {
    const to = around(loop, index + 1);
    const [leaving, arriving] = [directions[index], around(directions, index + 1)];
    const chordM = spanM(from, to);
    const parts = Math.ceil((2 * chordM) / SEGMENT_M);
    return Array.from({ length: parts }, (_, part): CentrePoint => {
      const t = part / parts;
      const [x, y, ...rest] = between(from, to, t);
      const bow = (axis: 0 | 1) => {
        const chord = to[axis] - from[axis];
        return t * (1 - t) * ((1 - t) * (leaving[axis] * chordM - chord) - t * (arriving[axis] * chordM - chord));
      };
      return [x + bow(0), y + bow(1), ...rest];
    });
  });
}

function evenlySpaced(loop: readonly CentrePoint[]): CentrePoint[] {
  const lengthM = loopLengthM(loop);
  const count = Math.max(3, Math.round(lengthM / SEGMENT_M));
  const nodes: CentrePoint[] = [];
  let passedM = 0;
  loop.forEach((from, index) => {
    const to = around(loop, index + 1);
    const chordM = spanM(from, to);
    while (nodes.length < count && (nodes.length * lengthM) / count < passedM + chordM) {
      nodes.push(between(from, to, ((nodes.length * lengthM) / count - passedM) / chordM));
    }
    passedM += chordM;
  });
  return nodes;
}

function smoothed(loop: readonly CentrePoint[], applies: (index: number) => boolean): CentrePoint[] {
  return loop.map((node, index) =>
    applies(index) ? between(node, between(around(loop, index - 1), around(loop, index + 1), 0.5), 0.5) : node,
  );
}

/** On a circle, the chord across two segments falls short of their length by more, the tighter the circle is. */
function isTooTight(loop: readonly CentrePoint[], index: number): boolean {
  const [before, node, after] = [around(loop, index - 1), loop[index], around(loop, index + 1)];
  const halfTurnSine = SEGMENT_M / (2 * MIN_RADIUS_M);
  return spanM(before, after) < (spanM(before, node) + spanM(node, after)) * Math.sqrt(1 - halfTurnSine * halfTurnSine);
}
