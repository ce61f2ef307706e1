import { length } from '../../math/scalar.ts';
import type { ReferenceLine } from '../rules/setup.ts';
import { nodeAt } from '../track/place.ts';
import type { Track } from '../track/track.ts';
import { racingLine } from './racing-line.ts';

/** The bots' racing line, in the form in which a race's setup carries it for track limits. */
export function referenceLine(track: Track): ReferenceLine {
  const { x, y, speedMps } = racingLine(track);
  const spanM = (node: number, next: number) => length(x[next] - x[node], y[next] - y[node]);
  return {
    spansCm: Array.from(x, (_, node) => Math.round(100 * spanM(node, nodeAt(track, node + 1)))),
    speedsDmPerS: Array.from(speedMps, (speed) => Math.round(10 * speed)),
  };
}
