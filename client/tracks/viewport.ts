// The part of the ground that the map shows. North is up.
import { clamp } from '../../shared/math/scalar.ts';
import type { Position } from './draft.ts';

/** Pixels to the right of the map's centre, and below it. */
export type Pixel = readonly [x: number, y: number];

export interface Viewport {
  /** The ground at the map's centre. */
  x: number;
  y: number;
  metresPerPx: number;
}

const METRES_PER_PX = { least: 0.05, most: 60 };
/** The map's shorter side shows this much of an empty ground, so that a loop which fills it is a lap of about 1.5 km. */
const EMPTY_GROUND_M = 600;
/** Keeps a fitted circuit clear of the buttons that lie over the map. */
const MARGIN_PX = 64;

export function toPixel({ x, y, metresPerPx }: Viewport, position: Position): Pixel {
  return [(position[0] - x) / metresPerPx, (y - position[1]) / metresPerPx];
}

export function toGround({ x, y, metresPerPx }: Viewport, pixel: Pixel): Position {
  return [x + pixel[0] * metresPerPx, y - pixel[1] * metresPerPx];
}

/** Zooms in by `factor`, and brings the ground that was at `from` to `to`. */
export function panned(viewport: Viewport, from: Pixel, to: Pixel, factor = 1): Viewport {
  const [x, y] = toGround(viewport, from);
  const metresPerPx = clamp(viewport.metresPerPx / factor, METRES_PER_PX.least, METRES_PER_PX.most);
  return { x: x - to[0] * metresPerPx, y: y + to[1] * metresPerPx, metresPerPx };
}

export function fitted(points: readonly Position[], widthPx: number, heightPx: number): Viewport {
  const emptyScale = EMPTY_GROUND_M / Math.min(widthPx, heightPx);
  if (points.length === 0) return { x: 0, y: 0, metresPerPx: emptyScale };
  const [xs, ys] = [points.map(([x]) => x), points.map(([, y]) => y)];
  const [west, east, south, north] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
  const roomFor = (sidePx: number) => Math.max(sidePx - 2 * MARGIN_PX, sidePx / 2);
  const metresPerPx = Math.max((east - west) / roomFor(widthPx), (north - south) / roomFor(heightPx), emptyScale / 2);
  return { x: (west + east) / 2, y: (south + north) / 2, metresPerPx };
}
