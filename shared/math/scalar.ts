export const TAU = 2 * Math.PI;

export function clamp(value: number, low: number, high: number): number {
  return Math.min(Math.max(value, low), high);
}

export function lerp(from: number, to: number, share: number): number {
  return from + (to - from) * share;
}

/** The length of a vector. `Math.hypot` differs between engines; `Math.sqrt` is exact on all. */
export function length(x: number, y: number): number {
  return Math.sqrt(x * x + y * y);
}

/** The value nearest to zero that equals `value` on a circle of the given period. */
export function wrapAround(value: number, period: number): number {
  return value - period * Math.round(value / period);
}

/** The same direction, within half a turn of zero. */
export function wrapAngle(angleRad: number): number {
  return wrapAround(angleRad, TAU);
}
