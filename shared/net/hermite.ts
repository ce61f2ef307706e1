/**
 * The cubic through two values and their rates of change, `share` of the way from the first to the second.
 * Rates are per second and `spanS` is the time between the two: without it the curve overshoots by metres.
 */
export function hermite(
  from: number,
  fromRate: number,
  to: number,
  toRate: number,
  spanS: number,
  share: number,
): number {
  const rest = 1 - share;
  return from + share * (share * (3 - 2 * share) * (to - from) + rest * spanS * (rest * fromRate - share * toRate));
}
