import { clamp } from '../../shared/math/scalar.ts';

/** Closes in on a target at a pace that doesn't depend on how time is cut into frames. */
export function ease(value: number, target: number, timeConstantS: number, elapsedS: number): number {
  return target + (value - target) * Math.exp(-elapsedS / timeConstantS);
}

/** 0 at `from`, 1 at `to`, and level beyond them. */
export function ramp(value: number, from: number, to: number): number {
  return clamp((value - from) / (to - from), 0, 1);
}
