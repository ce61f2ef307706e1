import type { ComponentChildren } from 'preact';
import { useMemo } from 'preact/hooks';
import type { TrackSource } from '../../shared/racing/track/track.ts';
import './track-map.css';

/** The longer side of a map is this many SVG units, whatever the circuit's size. */
const SIZE = 100;
const MARGIN = 6;
/** More points than this add nothing that can be seen. */
const MAX_POINTS = 400;

type Projection = (x: number, y: number) => [number, number];

interface Props {
  source: TrackSource;
  /** Draws on the map. `project` converts ground coordinates to the map's units. */
  children?: (project: Projection) => ComponentChildren;
}

/** A circuit from above, north up, with its start line. */
export function TrackMap({ source, children }: Props) {
  const { project, outline, viewBox, start } = useMemo(() => layOut(source), [source]);
  return (
    <svg class="track-map" viewBox={viewBox} role="img" aria-label={`Map of ${source.title}`}>
      <path class="track-map-verge" d={outline} />
      <path class="track-map-road" d={outline} />
      <path class="track-map-start" d="M0-4V4" transform={start} />
      {children?.(project)}
    </svg>
  );
}

function layOut({ points }: TrackSource) {
  const kept = points.filter((_, index) => index % Math.ceil(points.length / MAX_POINTS) === 0);
  const [xs, ys] = ([0, 1] as const).map((axis) => kept.map((point) => point[axis]));
  const [west, north] = [Math.min(...xs), Math.max(...ys)];
  const [widthM, heightM] = [Math.max(...xs) - west, north - Math.min(...ys)];
  const scale = SIZE / Math.max(widthM, heightM);
  const project: Projection = (x, y) => [(x - west) * scale, (north - y) * scale];
  const corners = kept.map(([x, y]) => project(x, y));
  const [[startX, startY], [nextX, nextY]] = corners;
  return {
    project,
    outline: `M${corners.map(([x, y]) => `${x.toFixed(1)} ${y.toFixed(1)}`).join('L')}Z`,
    viewBox: `${-MARGIN} ${-MARGIN} ${widthM * scale + 2 * MARGIN} ${heightM * scale + 2 * MARGIN}`,
    start: `translate(${startX} ${startY}) rotate(${(Math.atan2(nextY - startY, nextX - startX) * 180) / Math.PI})`,
  };
}
