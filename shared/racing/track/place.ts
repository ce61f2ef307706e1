// Converts between world x and y and track coordinates: how far along the lap, and how far to the left.
import { lerp } from '../../math/scalar.ts';
import { atan2 } from '../../math/trig.ts';
import type { Place, Spot, Track } from './track.ts';

const scratch = { x: 0, y: 0 };

export function createPlace(): Place {
  return { segment: 0, distanceM: 0, offsetM: 0 };
}

/**
 * Walks along the lap from `nearSegment` to the segment that holds (x, y). It never leaves that stretch of road for
 * another that lies closer, which is how a figure-eight passes over itself. Any whole number will do as a start.
 */
export function locate(track: Track, x: number, y: number, nearSegment: number, out: Place): Place {
  scratch.x = x;
  scratch.y = y;
  return locatePoint(track, scratch, nearSegment, out);
}

/** The same for a point. It takes no float arguments, which V8 would box, so a call allocates nothing. */
export function locatePoint(track: Track, { x, y }: typeof scratch, nearSegment: number, out: Place): Place {
  const { segments, tangentX, tangentY } = track;
  let from = nearSegment >= 0 && nearSegment < segments ? nearSegment | 0 : nodeAt(track, nearSegment | 0);
  let to = from + 1 === segments ? 0 : from + 1;
  let pastFromM = (x - track.x[from]) * tangentX[from] + (y - track.y[from]) * tangentY[from];
  let pastToM = (x - track.x[to]) * tangentX[to] + (y - track.y[to]) * tangentY[to];
  for (let walked = 0; walked < segments && (pastFromM < 0 || pastToM >= 0); walked++) {
    if (pastFromM < 0) {
      to = from;
      pastToM = pastFromM;
      from = from === 0 ? segments - 1 : from - 1;
      pastFromM = (x - track.x[from]) * tangentX[from] + (y - track.y[from]) * tangentY[from];
    } else {
      from = to;
      pastFromM = pastToM;
      to = to + 1 === segments ? 0 : to + 1;
      pastToM = (x - track.x[to]) * tangentX[to] + (y - track.y[to]) * tangentY[to];
    }
  }
  const share = pastFromM / (pastFromM - pastToM);
  const alongX = lerp(tangentX[from], tangentX[to], share);
  const alongY = lerp(tangentY[from], tangentY[to], share);
  const dx = x - lerp(track.x[from], track.x[to], share);
  const dy = y - lerp(track.y[from], track.y[to], share);
  out.segment = from;
  out.distanceM = (from + share) * track.segmentM;
  out.offsetM = (dy * alongX - dx * alongY) / (alongX * alongX + alongY * alongY);
  return out;
}

/** The node with this number, counted round the lap in either direction. */
export function nodeAt(track: Track, index: number): number {
  const node = index % track.segments;
  return node < 0 ? node + track.segments : node;
}

/** How many segments `to` is ahead of `from`, the shorter way round: negative when it is behind. */
export function segmentsAhead(track: Track, from: number, to: number): number {
  const ahead = to - from;
  if (2 * ahead > track.segments) return ahead - track.segments;
  return 2 * ahead < -track.segments ? ahead + track.segments : ahead;
}

/** One of the track's per-node values at any distance, on any lap. */
export function valueAt(track: Track, values: Float64Array, distanceM: number): number {
  const position = distanceM / track.segmentM;
  const whole = Math.floor(position);
  const from = nodeAt(track, whole | 0);
  return lerp(values[from], values[from + 1 === track.segments ? 0 : from + 1], position - whole);
}

export function spotAt(track: Track, distanceM: number, offsetM: number): Spot {
  const tangentX = valueAt(track, track.tangentX, distanceM);
  const tangentY = valueAt(track, track.tangentY, distanceM);
  return {
    x: valueAt(track, track.x, distanceM) - tangentY * offsetM,
    y: valueAt(track, track.y, distanceM) + tangentX * offsetM,
    headingRad: atan2(tangentY, tangentX),
  };
}
