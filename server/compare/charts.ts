// Charts as inline SVG, so that the report needs no script and no other file.
import { ARM_NAMES, type ArmName } from '../../shared/lab/arms.ts';
import { type Figure, figureOf, type Row } from './report.ts';
import { written } from './wording.ts';

/** Blues for the server's arms and warm colours for the peers', in the order of `ARM_NAMES`. */
const COLOURS = ['#2563eb', '#0ea5b7', '#7c5cd6', '#7c8799', '#c2410c', '#f08c00', '#d6336c'];
const WIDTH = 460;

export const colourOf = (arm: ArmName): string => COLOURS[ARM_NAMES.indexOf(arm)];

const text = (x: number, y: number, anchor: string, words: string) =>
  `<text x="${x.toFixed(1)}" y="${y.toFixed(1)}" text-anchor="${anchor}">${words}</text>`;
const line = (points: number[][], style: string) =>
  `<polyline fill="none" ${style} points="${points.map((point) => point.map((value) => value.toFixed(1))).join(' ')}"/>`;
const svg = (height: number, label: string, parts: string[]) =>
  `<svg viewBox="0 0 ${WIDTH} ${height}" role="img" aria-label="${label}">${parts.join('')}</svg>`;

/** A bar for each arm, with a whisker for the spread across seeds. */
export function barChart(rows: readonly Row[], figure: Figure, label: string): string {
  const [left, right, step] = [110, WIDTH - 55, 26];
  const most = Math.max(...rows.map(({ spread }) => spread[figure]?.max ?? 0)) || 1;
  const x = (value: number) => left + ((right - left) * value) / most;
  const bars = rows.flatMap((row, index) => {
    const y = step * (index + 0.5);
    const value = figureOf(row, figure);
    const { min, max } = row.spread[figure] ?? { min: 0, max: 0 };
    return [
      text(left - 8, y + 4, 'end', row.arm),
      line(
        [
          [left, y],
          [x(value ?? 0), y],
        ],
        `stroke="${colourOf(row.arm)}" stroke-width="16"`,
      ),
      line(
        [
          [x(min), y],
          [x(max), y],
        ],
        'stroke="currentColor" stroke-width="2"',
      ),
      text(x(max) + 6, y + 4, 'start', written(value)),
    ];
  });
  return svg(step * rows.length, label, bars);
}

/** A line for each arm against the round trip. Figures that span decades get a logarithmic axis. */
export function sweepChart(rows: readonly Row[], figure: Figure, label: string): string {
  const [left, right, top, bottom] = [50, WIDTH - 20, 10, 190];
  const values = rows.map((row) => figureOf(row, figure) ?? 0);
  const [least, most] = [Math.min(...values), Math.max(...values) || 1];
  const isLog = least > 0 && most > 30 * least;
  const scale = isLog ? Math.log10 : (value: number) => value;
  const gap = isLog
    ? 1
    : ([1, 2, 5, 10].map((n) => n * 10 ** Math.floor(Math.log10(most / 4))).find((n) => n >= most / 4) ?? most);
  const low = isLog ? Math.floor(scale(least)) : 0;
  const high = gap * Math.ceil(scale(most) / gap);
  const y = (scaled: number) => bottom - ((bottom - top) * (scaled - low)) / (high - low);
  const trips = [...new Set(rows.map(({ rttMs }) => rttMs))];
  const x = (rttMs: number) => left + ((right - left) * (rttMs - trips[0])) / (trips[trips.length - 1] - trips[0] || 1);

  const levels = Array.from({ length: Math.round((high - low) / gap) + 1 }, (_, index) => low + index * gap);
  const grid = levels.flatMap((level) => [
    line(
      [
        [left, y(level)],
        [right, y(level)],
      ],
      'stroke="currentColor" opacity="0.15"',
    ),
    text(left - 6, y(level) + 4, 'end', written(isLog ? 10 ** level : level)),
  ]);
  const lines = [...new Set(rows.map(({ arm }) => arm))].map((arm) => {
    const points = rows.flatMap((row, index) => (row.arm === arm ? [[x(row.rttMs), y(scale(values[index]))]] : []));
    return line(points, `stroke="${colourOf(arm)}" stroke-width="2.5" stroke-linejoin="round"`);
  });
  const axis = [
    ...trips.map((rttMs) => text(x(rttMs), bottom + 18, 'middle', written(rttMs))),
    text((left + right) / 2, bottom + 36, 'middle', 'Round trip to the server, ms'),
  ];
  return svg(bottom + 42, label, [...grid, ...lines, ...axis]);
}
