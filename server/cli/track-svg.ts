// A circuit from above, north up: walls, run-off, tarmac, the racing line, and the start with its direction.
import { racingLine } from '../../shared/racing/bots/racing-line.ts';
import { spotAt } from '../../shared/racing/track/place.ts';
import type { Track } from '../../shared/racing/track/track.ts';

const PICTURE_PX = 1400;
const MARGIN_SHARE = 0.08;

type Point = { x: number; y: number };

const path = (points: readonly Point[]): string =>
  `M${points.map(({ x, y }) => `${x.toFixed(1)} ${(-y).toFixed(1)}`).join('L')}Z`;

export function trackSvg(track: Track): string {
  const [west, east] = [Math.min(...track.x), Math.max(...track.x)];
  const [south, north] = [Math.min(...track.y), Math.max(...track.y)];
  const marginM = Math.max(east - west, north - south) * MARGIN_SHARE + 30;
  const [widthM, heightM] = [east - west + 2 * marginM, north - south + 2 * marginM];
  const pixelM = Math.max(widthM, heightM) / PICTURE_PX;
  const [leftEdge, topEdge] = [(west - marginM).toFixed(1), (-north - marginM).toFixed(1)];
  const size = (pixels: number) => (pixels * pixelM).toFixed(2);

  const edge = (offsetsM: Float64Array, side: number) =>
    Array.from(offsetsM, (offsetM, node) => spotAt(track, node * track.segmentM, side * offsetM));
  // The edges run opposite ways, so that the road is filled where it crosses itself too.
  const band = (leftM: Float64Array, rightM: Float64Array) => path(edge(leftM, 1)) + path(edge(rightM, -1).reverse());
  const [leftM, rightM] = [track.leftM[0], track.rightM[0]];
  const startLine = path([spotAt(track, 0, leftM), spotAt(track, 0, -rightM)]);
  const arrow = path([spotAt(track, 6, leftM * 0.7), spotAt(track, 24, 0), spotAt(track, 6, -rightM * 0.7)]);
  const caption = `${track.source.title}, ${(track.lengthM / 1000).toFixed(3)} km`.replace(
    /[&<>]/g,
    (mark) => `&#${mark.charCodeAt(0)};`,
  );
  const box = [widthM, heightM].map((metres) => metres.toFixed(1));
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${Math.round(widthM / pixelM)}" height="${Math.round(heightM / pixelM)}" viewBox="${leftEdge} ${topEdge} ${box.join(' ')}">
<title>${caption}</title>
<rect x="${leftEdge}" y="${topEdge}" width="${box[0]}" height="${box[1]}" fill="#f4f6f0"/>
<path d="${band(track.leftWallM, track.rightWallM)}" fill="#cfe3bd" stroke="#c62828" stroke-width="${size(1)}"/>
<path d="${band(track.leftM, track.rightM)}" fill="#3a3f47"/>
<path d="${path(edge(racingLine(track).offsetM, 1))}" fill="none" stroke="#fbd116" stroke-width="${size(1)}"/>
<path d="${startLine}${arrow}" fill="#fff" stroke="#fff" stroke-width="${size(2)}"/>
<text x="${leftEdge}" y="${topEdge}" dx="${size(24)}" dy="${size(44)}" font-family="sans-serif" font-size="${size(28)}">${caption}</text>
</svg>
`;
}
