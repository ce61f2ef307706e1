// Where a car is between two known states, or after the last of them.
import { length, lerp, wrapAngle } from '../math/scalar.ts';
import { hermite } from '../net/hermite.ts';
import type { Bracket } from '../net/jitter-buffer.ts';
import { copyPose, type Pose } from './sim/pose.ts';

/** Tyres can do no more. A greater change of velocity was a collision, and will not go on. */
const MAX_ACCELERATION_MPS2 = 70;
/** A driver holds a turn or a brake for about this long, so an acceleration is trusted no further. */
const TREND_S = 0.3;
const RESPAWN_JUMP_M = 2;

/** A respawn leaves a car at rest, somewhere that it was not heading for. */
export function isRespawn(from: Pose, to: Pose, spanS: number): boolean {
  if (to.vx !== 0 || to.vy !== 0) return false;
  return length(to.x - from.x - (from.vx * spanS) / 2, to.y - from.y - (from.vy * spanS) / 2) > RESPAWN_JUMP_M;
}

export function interpolate(from: Pose, to: Pose, spanS: number, share: number, out: Pose): void {
  copyPose(from, out);
  out.x = hermite(from.x, from.vx, to.x, to.vx, spanS, share);
  out.y = hermite(from.y, from.vy, to.y, to.vy, spanS, share);
  out.vx = lerp(from.vx, to.vx, share);
  out.vy = lerp(from.vy, to.vy, share);
  const turnedRad = wrapAngle(to.headingRad - from.headingRad);
  out.headingRad = from.headingRad + hermite(0, from.yawRateRadS, turnedRad, to.yawRateRadS, spanS, share);
  out.yawRateRadS = lerp(from.yawRateRadS, to.yawRateRadS, share);
  out.steerRad = lerp(from.steerRad, to.steerRad, share);
}

/** Dead reckoning: carries `last` forward by `aheadS`, on the acceleration that led to it from `before`. */
function reckon(before: Pose, last: Pose, spanS: number, aheadS: number, out: Pose): void {
  copyPose(last, out);
  const [dvx, dvy] = [last.vx - before.vx, last.vy - before.vy];
  const isTrend = spanS > 0 && length(dvx, dvy) <= MAX_ACCELERATION_MPS2 * spanS;
  const trendS = Math.min(aheadS, TREND_S);
  const gain = isTrend ? trendS / spanS : 0;
  out.vx += dvx * gain;
  out.vy += dvy * gain;
  out.x += last.vx * aheadS + dvx * gain * (aheadS - trendS / 2);
  out.y += last.vy * aheadS + dvy * gain * (aheadS - trendS / 2);
  out.headingRad += last.yawRateRadS * trendS;
}

/** One car of a bracket at `timeMs`, however that lies to the bracket's two states. */
export function poseAt({ from, to }: Bracket<readonly Pose[]>, car: number, timeMs: number, out: Pose): Pose {
  const [first, second] = [from.state[car], to.state[car]];
  const spanS = (to.timeMs - from.timeMs) / 1000;
  const elapsedS = Math.max(timeMs - from.timeMs, 0) / 1000;
  const respawned = isRespawn(first, second, spanS);
  if (elapsedS >= spanS) reckon(respawned ? second : first, second, spanS, elapsedS - spanS, out);
  else if (respawned) reckon(first, first, 0, elapsedS, out);
  else interpolate(first, second, spanS, elapsedS / spanS, out);
  return out;
}
