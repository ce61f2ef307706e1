import type { CentrePoint } from './track.ts';

/** Reversing and mirroring each swap the driver's left and right. */
export function turned(
  points: readonly CentrePoint[],
  { reverse = false, mirror = false }: { reverse?: boolean; mirror?: boolean },
): CentrePoint[] {
  const ordered = reverse ? [points[0], ...points.slice(1).reverse()] : points;
  return ordered.map(([x, y, rightM, leftM, heightM = 0, bankDeg = 0]) => {
    const north = mirror ? 0 - y : y;
    return reverse === mirror
      ? [x, north, rightM, leftM, heightM, bankDeg]
      : [x, north, leftM, rightM, heightM, 0 - bankDeg];
  });
}
