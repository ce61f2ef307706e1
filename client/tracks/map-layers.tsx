// What the map draws. `Road` and `Reach` are in metres, and the others in pixels.
import { useMemo } from 'preact/hooks';
import type { Track } from '../../shared/racing/track/track.ts';
import type { Position } from './draft.ts';
import { apartM, type Loop, type Selection, startingAt, weightsOf, widthOf } from './edits.ts';
import { toPixel, type Viewport } from './viewport.ts';

const LEAST_SQUARE_PX = 24;
/** The direction of the start is taken over this distance, as the first two points may be almost one. */
const HEADING_M = 5;

export function pathThrough(points: readonly Position[], closed = false): string {
  if (points.length === 0) return '';
  return `M${points.map(([x, y]) => `${x.toFixed(2)} ${y.toFixed(2)}`).join('L')}${closed ? 'Z' : ''}`;
}

export function Grid({ viewport, widthPx, heightPx }: { viewport: Viewport; widthPx: number; heightPx: number }) {
  const squareM = 10 ** Math.ceil(Math.log10(LEAST_SQUARE_PX * viewport.metresPerPx));
  const squarePx = squareM / viewport.metresPerPx;
  const [x, y] = toPixel(viewport, [0, 0]);
  return (
    <g class="grid">
      <pattern id="squares" x={x} y={y} width={squarePx} height={squarePx} patternUnits="userSpaceOnUse">
        <path d={`M0 ${squarePx}V0H${squarePx}`} />
      </pattern>
      <rect x={-widthPx / 2} y={-heightPx / 2} width={widthPx} height={heightPx} fill="url(#squares)" />
      <text x={10 - widthPx / 2} y={heightPx / 2 - 10}>
        Squares of {squareM} m
      </text>
    </g>
  );
}

/** The tarmac and the walls, as they are built. */
export function Road({ track }: { track: Track }) {
  return useMemo(() => {
    const { x, y, tangentX, tangentY } = track;
    const edge = (offsetsM: Float64Array, side: 1 | -1) =>
      Array.from(offsetsM, (offsetM, node): Position => {
        return [x[node] - side * offsetM * tangentY[node], y[node] + side * offsetM * tangentX[node]];
      });
    // The edges run opposite ways, so that the band between them is filled, even where it crosses itself.
    const band = (leftM: Float64Array, rightM: Float64Array) =>
      pathThrough(edge(leftM, 1), true) + pathThrough(edge(rightM, -1).reverse(), true);
    return (
      <>
        <path class="run-off" d={band(track.leftWallM, track.rightWallM)} />
        <path class="tarmac" d={band(track.leftM, track.rightM)} />
      </>
    );
  }, [track]);
}

/** The stretch that an edit would change. */
export function Reach({ loop, selection }: { loop: Loop; selection: Selection }) {
  const weights = weightsOf(loop, selection);
  const farthest = weights.indexOf(Math.min(...weights));
  const stretch = startingAt(loop, farthest).filter((_, index) => weights[(index + farthest) % loop.length] > 0);
  return <path class="reach" d={pathThrough(stretch)} />;
}

/** The line, and an arrow that points the way of the race. */
export function StartLine({ loop, viewport }: { loop: Loop; viewport: Viewport }) {
  const [start] = loop;
  const ahead = loop.find((point) => apartM(point, start) > HEADING_M) ?? loop[1];
  const headingDeg = (Math.atan2(start[1] - ahead[1], ahead[0] - start[0]) * 180) / Math.PI;
  const halfPx = Math.max(widthOf(start) / 2 / viewport.metresPerPx, 12);
  return (
    <g class="start" transform={`translate(${toPixel(viewport, start).join(' ')}) rotate(${headingDeg})`}>
      <path class="start-line" d={`M0 ${-halfPx}V${halfPx}`} />
      <path class="start-arrow" d="M9-8L23 0L9 8Z" />
    </g>
  );
}
