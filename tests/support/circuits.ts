// What must hold for the walls of any track, worked out by brute force and with none of the builder's reasoning.
import { nodeAt, segmentsAhead, spotAt } from '../../shared/track/place.ts';
import type { Track } from '../../shared/track/track.ts';

/** The nodes at which a wall stands on tarmac or runs backwards. Where the road crosses itself, levels differ. */
export function misplacedWalls(track: Track): number[] {
  const { x, y, tangentX, tangentY, segmentM } = track;
  const near = (node: number, centre: number, reach: number) => Math.abs(segmentsAhead(track, node, centre)) <= reach;
  const onOtherLevel = (a: number, b: number) =>
    track.crossings.some(({ first, second, reach }) => near(a, first, reach) && near(b, second, reach));
  const nodes = Array.from(x.keys());
  const isMisplaced = (node: number, wallM: Float64Array, side: number) => {
    const post = spotAt(track, node * segmentM, side * wallM[node]);
    const next = spotAt(track, (node + 1) * segmentM, side * wallM[nodeAt(track, node + 1)]);
    if ((next.x - post.x) * tangentX[node] + (next.y - post.y) * tangentY[node] <= 0) return true;
    return nodes.some((road) => {
      const alongM = (post.x - x[road]) * tangentX[road] + (post.y - y[road]) * tangentY[road];
      if (Math.abs(alongM) > segmentM / 2) return false;
      const leftM = (post.y - y[road]) * tangentX[road] - (post.x - x[road]) * tangentY[road];
      const onTarmac = leftM < track.leftM[road] && -leftM < track.rightM[road];
      return onTarmac && !onOtherLevel(node, road) && !onOtherLevel(road, node);
    });
  };
  return nodes.filter((node) => isMisplaced(node, track.leftWallM, 1) || isMisplaced(node, track.rightWallM, -1));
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
