// Where a body is between two known states, or after the last of them. Limits are in multiples of a game's tolerance.
import { length, lerp, wrapAngle } from '../../math/scalar.ts';
import { hermite } from '../../net/hermite.ts';

/** A greater change of velocity each second was a collision, and will not go on. For a car this is 7 g. */
const MAX_ACCELERATION = 70;
/** A player holds a turn or a brake for about this long, so an acceleration is trusted no further. */
const TREND_S = 0.3;
/** A body that stops further than this from where braking would have left it has respawned. */
const RESPAWN_JUMP = 2;

export interface Motion {
  x: number;
  y: number;
  vx: number;
  vy: number;
  headingRad: number;
  yawRateRadS: number;
}

/** Two known states of a body, `spanS` apart. */
export interface Span {
  from: Motion;
  to: Motion;
  spanS: number;
}

export const createMotion = (): Motion => ({ x: 0, y: 0, vx: 0, vy: 0, headingRad: 0, yawRateRadS: 0 });

/** A respawn leaves a body at rest, somewhere that it was not heading for. */
export function isRespawn({ from, to, spanS }: Span, toleranceM: number): boolean {
  if (to.vx !== 0 || to.vy !== 0) return false;
  const jumpM = length(to.x - from.x - (from.vx * spanS) / 2, to.y - from.y - (from.vy * spanS) / 2);
  return jumpM > RESPAWN_JUMP * toleranceM;
}

/** In a straight line, which is enough between one tick and the next. */
export function blend({ from, to }: Span, share: number, out: Motion): Motion {
  out.x = lerp(from.x, to.x, share);
  out.y = lerp(from.y, to.y, share);
  out.vx = lerp(from.vx, to.vx, share);
  out.vy = lerp(from.vy, to.vy, share);
  out.headingRad = from.headingRad + wrapAngle(to.headingRad - from.headingRad) * share;
  out.yawRateRadS = lerp(from.yawRateRadS, to.yawRateRadS, share);
  return out;
}

/** On the cubic Hermite curve that the velocities give. */
export function interpolate(span: Span, share: number, out: Motion): Motion {
  const { from, to, spanS } = span;
  const turnedRad = wrapAngle(to.headingRad - from.headingRad);
  blend(span, share, out);
  out.x = hermite(from.x, from.vx, to.x, to.vx, spanS, share);
  out.y = hermite(from.y, from.vy, to.y, to.vy, spanS, share);
  out.headingRad = from.headingRad + hermite(0, from.yawRateRadS, turnedRad, to.yawRateRadS, spanS, share);
  return out;
}

/** Dead reckoning: carries the later state forward by `aheadS`, on the acceleration that led to it. */
function extrapolate({ from, to, spanS }: Span, aheadS: number, toleranceM: number, out: Motion): Motion {
  const dvx = to.vx - from.vx;
  const dvy = to.vy - from.vy;
  const isTrend = spanS > 0 && length(dvx, dvy) <= MAX_ACCELERATION * toleranceM * spanS;
  const trendS = Math.min(aheadS, TREND_S);
  const gain = isTrend ? trendS / spanS : 0;
  out.x = to.x + to.vx * aheadS + dvx * gain * (aheadS - trendS / 2);
  out.y = to.y + to.vy * aheadS + dvy * gain * (aheadS - trendS / 2);
  out.vx = to.vx + dvx * gain;
  out.vy = to.vy + dvy * gain;
  out.headingRad = to.headingRad + to.yawRateRadS * trendS;
  out.yawRateRadS = to.yawRateRadS;
  return out;
}

/** The body `elapsedS` after the start of a span, whether that is before or after its end. Nothing is blended across a respawn. */
export function motionAt(span: Span, elapsedS: number, toleranceM: number, out: Motion): Motion {
  const { from, to, spanS } = span;
  const isPast = elapsedS >= spanS;
  if (isRespawn(span, toleranceM)) {
    const known = isPast ? to : from;
    return extrapolate({ from: known, to: known, spanS: 0 }, isPast ? elapsedS - spanS : elapsedS, toleranceM, out);
  }
  return isPast ? extrapolate(span, elapsedS - spanS, toleranceM, out) : interpolate(span, elapsedS / spanS, out);
}
