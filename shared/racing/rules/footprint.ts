import { cos, sin } from '../../math/trig.ts';
import { CAR } from '../sim/car.ts';
import type { Pose } from '../sim/pose.ts';
import { segmentsAhead } from '../track/place.ts';
import type { Track } from '../track/track.ts';

/** Cars further apart than this along the lap are on different roads, as where a figure-eight crosses itself. */
const SAME_ROAD_M = 40;

export interface Overlap {
  /** The unit vector along which the first car would get out of the second soonest. */
  normalX: number;
  normalY: number;
  depthM: number;
}

/** How two drawn cars overlap, as rectangles grown by `marginM` between them: null if they do not. */
export function overlap(track: Track, a: Pose, b: Pose, marginM = 0): Overlap | null {
  const dx = a.x - b.x;
  const dy = a.y - b.y;
  const reachM = CAR.lengthM + CAR.widthM + marginM;
  if (Math.abs(dx) > reachM || Math.abs(dy) > reachM) return null;
  if (Math.abs(segmentsAhead(track, a.segment, b.segment)) * track.segmentM > SAME_ROAD_M) return null;

  const ax = cos(a.headingRad);
  const ay = sin(a.headingRad);
  const bx = cos(b.headingRad);
  const by = sin(b.headingRad);
  const aligned = Math.abs(ax * bx + ay * by);
  const crossed = Math.abs(ax * by - ay * bx);
  // The cars are alike, so along either one's length, or across it, their half-extents add up the same way.
  const lengthwiseM = (CAR.lengthM * (1 + aligned) + CAR.widthM * crossed) / 2 + marginM;
  const sidewaysM = (CAR.widthM * (1 + aligned) + CAR.lengthM * crossed) / 2 + marginM;
  const axes = [
    [ax, ay, lengthwiseM],
    [bx, by, lengthwiseM],
    [-ay, ax, sidewaysM],
    [-by, bx, sidewaysM],
  ];
  let least: Overlap | null = null;
  for (const [x, y, extentM] of axes) {
    const apartM = dx * x + dy * y;
    const depthM = extentM - Math.abs(apartM);
    if (depthM <= 0) return null;
    const side = apartM < 0 ? -1 : 1;
    if (!least || depthM < least.depthM) least = { normalX: side * x, normalY: side * y, depthM };
  }
  return least;
}
