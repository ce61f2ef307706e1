// What a HUD works out from the cars that it draws, so that it never disagrees with the picture.
import { wrapAround } from '../../math/scalar.ts';
import type { Pose } from '../sim/pose.ts';
import { createPlace, locate } from '../track/place.ts';
import type { Track } from '../track/track.ts';
import { type Scoreboard, SECTORS } from './scoreboard.ts';

/** Backing out of a barrier is slower than this, and earns no warning. */
const WRONG_WAY_MPS = 6;

const place = createPlace();

/** How far a drawn car has come since the start line. Its splits say which lap it is on. */
export function raceDistanceM(board: Scoreboard, track: Track, pose: Pose, slot: number): number {
  const midSectorM = ((board.scores[slot].splitsMs.length + 0.5) * track.lengthM) / SECTORS;
  const { distanceM } = locate(track, pose.x, pose.y, pose.segment, place);
  // A car can be only a moment past its next split, but may have driven far back: most of the window lies behind.
  const windowCentreM = midSectorM - track.lengthM / 5;
  return windowCentreM + wrapAround(distanceM - windowCentreM, track.lengthM);
}

/** Slots from first place to last. */
export function liveOrder(board: Scoreboard, track: Track, cars: readonly Pose[]): number[] {
  return board.order((slot) => raceDistanceM(board, track, cars[slot], slot));
}

export function isWrongWay(track: Track, pose: Pose): boolean {
  const { segment } = locate(track, pose.x, pose.y, pose.segment, place);
  return pose.vx * track.tangentX[segment] + pose.vy * track.tangentY[segment] < -WRONG_WAY_MPS;
}
