// How much ground each part of a circuit may take before it meets another part, or the middle of its own corner.
import { length, wrapAround } from '../../math/scalar.ts';
import type { Crossing, Track } from './track.ts';

type CentreLine = Pick<Track, 'segments' | 'segmentM' | 'x' | 'y' | 'tangentX' | 'tangentY'>;

/** Any more are treated as roads that run into each other, and refused. */
const MAX_CROSSINGS = 8;
/** Roads that meet at a finer angle than this (its sine) run along each other, and do not cross. */
const MIN_CROSSING_SINE = 0.25;

/** Calls `visit` with each node that lies within `radiusM` of `node`, and strides past those far away. */
function forNodesNear(line: CentreLine, node: number, radiusM: number, visit: (other: number) => void): void {
  for (let other = 0; other < line.segments; other++) {
    const beyondM = length(line.x[other] - line.x[node], line.y[other] - line.y[node]) - radiusM;
    if (beyondM > 0) other += Math.floor(beyondM / line.segmentM);
    else if (other !== node) visit(other);
  }
}

/** `extentM` is the furthest that a wall may stand from the centre line. */
export function findCrossings(line: CentreLine, extentM: number): Crossing[] {
  const { x, y, segments, segmentM } = line;
  const isLeftOf = (segment: number, node: number) => {
    const end = (segment + 1) % segments;
    return (x[end] - x[segment]) * (y[node] - y[segment]) > (y[end] - y[segment]) * (x[node] - x[segment]);
  };
  const straddles = (segment: number, other: number) =>
    isLeftOf(segment, other) !== isLeftOf(segment, (other + 1) % segments);
  const crossings: Crossing[] = [];
  for (let first = 0; first < segments; first++) {
    forNodesNear(line, first, 2 * segmentM, (second) => {
      if (second < first || !straddles(first, second) || !straddles(second, first)) return;
      const sine = Math.abs(
        line.tangentX[first] * line.tangentY[second] - line.tangentY[first] * line.tangentX[second],
      );
      const reach = Math.ceil((2 * extentM) / sine / segmentM);
      const apart = Math.abs(wrapAround(second - first, segments));
      if (sine >= MIN_CROSSING_SINE && apart > 2 * reach) crossings.push({ first, second, reach });
    });
  }
  return crossings.slice(0, MAX_CROSSINGS);
}

/**
 * For each node and side, the radius of the largest circle that touches the centre line there and holds no other part
 * of it, up to `extentM`. Whatever stays within that radius of its node is nearer to it than to any other road.
 */
export function clearance(
  line: CentreLine,
  crossings: readonly Crossing[],
  extentM: number,
): { leftM: Float64Array; rightM: Float64Array } {
  const leftM = new Float64Array(line.segments).fill(extentM);
  const rightM = leftM.slice();
  const within = (node: number, centre: number, reach: number) =>
    Math.abs(wrapAround(node - centre, line.segments)) <= reach;
  for (let node = 0; node < line.segments; node++) {
    const otherLevels = crossings.flatMap(({ first, second, reach }) => [
      ...(within(node, first, reach) ? [{ centre: second, reach }] : []),
      ...(within(node, second, reach) ? [{ centre: first, reach }] : []),
    ]);
    forNodesNear(line, node, 2 * extentM, (other) => {
      if (otherLevels.some(({ centre, reach }) => within(other, centre, reach))) return;
      const dx = line.x[other] - line.x[node];
      const dy = line.y[other] - line.y[node];
      const toLeftM = dy * line.tangentX[node] - dx * line.tangentY[node];
      const radiusM = (dx * dx + dy * dy) / (2 * Math.abs(toLeftM));
      const side = toLeftM > 0 ? leftM : rightM;
      if (radiusM < side[node]) side[node] = radiusM;
    });
  }
  return { leftM, rightM };
}
