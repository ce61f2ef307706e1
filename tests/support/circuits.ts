// What must hold for the walls of any track, worked out by brute force and with none of the builder's reasoning.
import { nodeAt, segmentsAhead, spotAt } from '../../shared/racing/track/place.ts';
import type { Track } from '../../shared/racing/track/track.ts';

type Point = { x: number; y: number };

const isLeftOf = (from: Point, to: Point, { x, y }: Point) =>
  (to.x - from.x) * (y - from.y) > (to.y - from.y) * (x - from.x);
const isInside = (corners: Point[], point: Point) =>
  corners.every((corner, index) => isLeftOf(corner, corners[(index + 1) % corners.length], point));

/** The nodes at which a wall stands on tarmac or runs backwards. Where the road crosses itself, levels differ. */
export function misplacedWalls(track: Track): number[] {
  const nodes = Array.from(track.x.keys());
  const edge = (offsetsM: Float64Array, side: number) =>
    nodes.map((node) => spotAt(track, node * track.segmentM, side * offsetsM[node]));
  const [left, right] = [edge(track.leftM, 1), edge(track.rightM, -1)];
  const near = (node: number, centre: number, reach: number) => Math.abs(segmentsAhead(track, node, centre)) <= reach;
  const onOtherLevel = (a: number, b: number) =>
    track.crossings.some(({ first, second, reach }) => near(a, first, reach) && near(b, second, reach));
  const standsOn = (post: Point, road: number) => {
    if (Math.abs(post.x - track.x[road]) + Math.abs(post.y - track.y[road]) > 50) return false;
    const next = nodeAt(track, road + 1);
    return isInside([right[road], right[next], left[next], left[road]], post);
  };
  return [edge(track.leftWallM, 1), edge(track.rightWallM, -1)].flatMap((posts) =>
    nodes.filter((node) => {
      const [post, next] = [posts[node], posts[nodeAt(track, node + 1)]];
      if ((next.x - post.x) * track.tangentX[node] + (next.y - post.y) * track.tangentY[node] <= 0) return true;
      return nodes.some((road) => standsOn(post, road) && !onOtherLevel(node, road) && !onOtherLevel(road, node));
    }),
  );
}

/** A closed loop of 60 points and about 1,020 m, wider to the left than to the right. */
export const OVAL = Array.from({ length: 60 }, (_, index) => {
  const angleRad = (index * Math.PI) / 30;
  return [1100 + 200 * Math.cos(angleRad), 120 * Math.sin(angleRad), 5.25, 6.5].map((value) => +value.toFixed(2));
});

export const OVAL_CSV = `x,y,right,left\n${OVAL.join('\n')}\n`;

/** The same loop on the equator, where a degree is 111,319.5 m from west to east and 110,574.3 m from south to north. */
export const OVAL_LINE = {
  type: 'LineString',
  coordinates: [...OVAL, OVAL[0]].map(([x, y]) => [30 + x / 111_319.5, y / 110_574.3]),
};
