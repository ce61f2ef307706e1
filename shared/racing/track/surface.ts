// The road as a surface in space. It is straight from wall to wall, and tilted by the bank.
import { clamp, lerp } from '../../math/scalar.ts';
import { createPlace, locate, segmentsAhead } from './place.ts';
import type { Place, Relief, Track } from './track.ts';

/** The plane that touches the road at one spot. */
export interface Surface {
  heightM: number;
  /** The rise for each metre along x, and along y. */
  slopeX: number;
  slopeY: number;
}

/** The inside of a bend is shorter than its centre line, and so steeper: by at most this factor. */
const MAX_STEEPENING = 3;

const scratch = createPlace();

export function createSurface(): Surface {
  return { heightM: 0, slopeX: 0, slopeY: 0 };
}

/** The surface at (x, y), on the stretch of road that `nearSegment` belongs to. Beyond a wall it is the wall's foot. */
export function surfaceAt(track: Track, x: number, y: number, nearSegment: number, out: Surface): Surface {
  if (track.relief) {
    const { segment, offsetM } = locate(track, x, y, nearSegment, scratch);
    scratch.offsetM = clamp(offsetM, -track.rightWallM[segment], track.leftWallM[segment]);
    return readSurface(track, track.relief, scratch, out);
  }
  out.heightM = out.slopeX = out.slopeY = 0;
  return out;
}

/** The same for a place that is already known. It allocates nothing. */
export function readSurface(track: Track, relief: Relief, place: Place, out: Surface): Surface {
  const { segment: from, offsetM } = place;
  const to = from + 1 === track.segments ? 0 : from + 1;
  const share = place.distanceM / track.segmentM - from;
  const across = lerp(relief.crossSlope[from], relief.crossSlope[to], share);
  const stretch = Math.max(1 - track.curvature[from] * offsetM, 1 / MAX_STEEPENING);
  const along = (lerp(relief.gradient[from], relief.gradient[to], share) + relief.twist[from] * offsetM) / stretch;
  const tangentX = lerp(track.tangentX[from], track.tangentX[to], share);
  const tangentY = lerp(track.tangentY[from], track.tangentY[to], share);
  out.heightM = lerp(relief.heightM[from], relief.heightM[to], share) + across * offsetM;
  out.slopeX = along * tangentX - across * tangentY;
  out.slopeY = along * tangentY + across * tangentX;
  return out;
}

/** `Relief.sag` at a segment, and 0 on a flat track. */
export function sagAt({ relief }: Track, segment: number): number {
  return relief?.sag[segment] ?? 0;
}

/** Whether one of two segments is on a bridge and the other is under it. Never on a flat track. */
export function areOnTwoLevels(track: Track, first: number, second: number): boolean {
  return (track.relief?.bridges ?? []).some(({ over, under, reach }) => {
    const isNear = (centre: number, segment: number) => Math.abs(segmentsAhead(track, centre, segment)) <= reach;
    return (isNear(over, first) && isNear(under, second)) || (isNear(under, first) && isNear(over, second));
  });
}
