// What the renderer and the sound derive from a pose. Tyre scrub is estimated, since a pose carries no forces.
import { length } from '../../shared/math/scalar.ts';
import type { Pose } from '../../shared/racing/sim/pose.ts';
import { GHOST, GONE, LAGGING } from '../../shared/racing/sim/state.ts';
import { ramp } from './easing.ts';

/** 285 mph. */
export const TOP_SPEED_MPS = 127.4;

export const isGone = (pose: Pose): boolean => (pose.flags & GONE) !== 0;
/** Whether other cars can drive through it. */
export const isGhost = (pose: Pose): boolean => (pose.flags & (GHOST | LAGGING)) !== 0;
export const speedOf = (pose: Pose): number => length(pose.vx, pose.vy);
export const forwardSpeedOf = (pose: Pose): number =>
  pose.vx * Math.cos(pose.headingRad) + pose.vy * Math.sin(pose.headingRad);

/** How hard the tyres scrub, from 0 to 1: in a slide, at the slow end of hard braking, or spinning off the line. */
export function scrubOf(pose: Pose): number {
  const speedMps = speedOf(pose);
  const sidewaysMps = Math.abs(pose.vy * Math.cos(pose.headingRad) - pose.vx * Math.sin(pose.headingRad));
  const rearMps = Math.max(sidewaysMps - Math.abs(pose.yawRateRadS) * 1.6, 0);
  const sliding = ramp(rearMps / (speedMps + 8), 0.05, 0.2);
  const locking = ramp(pose.brake, 0.8, 1) * ramp(forwardSpeedOf(pose), 3, 12) * ramp(speedMps, 50, 25);
  const spinning = pose.stunned ? 0 : ramp(pose.throttle, 0.8, 1) * ramp(speedMps, 0.3, 2) * ramp(speedMps, 16, 6);
  return Math.max(sliding, 0.45 * locking, 0.7 * spinning);
}
