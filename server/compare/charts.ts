// Charts in plain markup, so that the report needs no script and no other file.
import { ARM_NAMES, type ArmName } from '../../shared/lab/arms.ts';
import { figureOf, type JudgedRow, labelOf } from '../../shared/lab/comparison/report.ts';
import { type LabelledFigure, written } from '../../shared/lab/comparison/wording.ts';
import { escaped } from '../markup.ts';

/** In the order of `ARM_NAMES`. */
const COLOURS = ['#2563eb', '#0ea5b7', '#7c5cd6', '#7c8799', '#c2410c', '#f08c00', '#d6336c', '#2f9e44', '#a68a00'];
/** No wider than a phone, so that the labels never shrink below their size. */
const WIDTH = 340;
/** The room that one label of the round-trip axis takes. */
const LABEL_WIDTH = 32;

export const colourOf = (arm: ArmName): string => COLOURS[ARM_NAMES.indexOf(arm) % COLOURS.length];

/** The highest figure of any one player, except for contacts, which are too few to split. */
function chartedValue(row: JudgedRow, figure: LabelledFigure): number | null {
  if (figure === 'contactDisagreementPct') return row.contactDisagreementPct;
  const values = row.byPlayer.map((player) => figureOf(player, figure)).filter((value) => value !== null);
  return values.length > 0 ? Math.max(...values) : null;
}

export function hasValues(rows: readonly JudgedRow[], figure: LabelledFigure): boolean {
  return rows.some((row) => chartedValue(row, figure) !== null);
}

/** A bar for each row. Where there is a limit it is marked, and bars are cut at three times it. */
export function barChart(rows: readonly JudgedRow[], figure: LabelledFigure, limit: number | undefined): string {
  const values = rows.map((row) => chartedValue(row, figure));
  const highest = Math.max(...values.map((value) => value ?? 0));
  const most = limit === undefined ? highest || 1 : Math.min(Math.max(highest, 1.1 * limit), 3 * limit);
  const share = (value: number) => `${((100 * Math.min(value, most)) / most).toFixed(1)}%`;
  const mark = limit === undefined ? '' : `<u style="left:${share(limit)}"></u>`;
  const bars = rows.map((row, index) => {
    const value = values[index];
    const { seen, disputed } = row.contacts;
    const words =
      figure === 'contactDisagreementPct' ? (seen > 0 ? `${disputed} of ${seen}` : 'none seen') : written(value);
    const style = `width:${share(value ?? 0)};background-color:${colourOf(row.arm)}`;
    const bar = value === null ? '' : `<i${value > most ? ' class="cut"' : ''} style="${style}"></i>`;
    return `<span>${escaped(labelOf(row))}</span><div>${bar}${mark}</div><b>${words}</b>`;
  });
  return `<div class="bars">${bars.join('')}</div>`;
}

const text = (x: number, y: number, anchor: string, words: string) =>
  `<text x="${x.toFixed(1)}" y="${y.toFixed(1)}" text-anchor="${anchor}">${words}</text>`;

/** A line for each arm against the round trip, broken where there was nothing to observe. */
export function sweepChart(rows: readonly JudgedRow[], figure: LabelledFigure, limit: number | undefined): string {
  const [left, right, top, bottom] = [44, WIDTH - 16, 10, 170];
  const values = rows.map((row) => chartedValue(row, figure));
  const { levels, share } = verticalAxis([...values, limit].filter((value) => typeof value === 'number'));
  const y = (value: number) => bottom - (bottom - top) * share(value);
  const trips = [...new Set(rows.map(({ rttMs }) => rttMs))];
  const x = (rttMs: number) => left + ((right - left) * (rttMs - trips[0])) / (trips[trips.length - 1] - trips[0] || 1);
  const rule = (value: number, style: string) =>
    `<path d="M${left} ${y(value).toFixed(1)}H${right}" stroke="currentColor" ${style}/>`;

  const grid = levels.map(
    (level) => rule(level, 'opacity="0.15"') + text(left - 6, y(level) + 4, 'end', written(level)),
  );
  const lines = [...new Set(rows.map(({ arm }) => arm))].map((arm) => {
    const points = rows.flatMap((row, index) => {
      const value = values[index];
      return row.arm === arm ? [value === null ? null : `${x(row.rttMs).toFixed(1)} ${y(value).toFixed(1)}`] : [];
    });
    const line = points.map((point, index) => (point ? `${points[index - 1] ? 'L' : 'M'}${point}` : '')).join('');
    const dots = points.map((point) => (point ? `M${point}h0` : '')).join('');
    const paths = `<path d="${line}" stroke-width="2"/><path d="${dots}" stroke-width="5"/>`;
    return `<g fill="none" stroke="${colourOf(arm)}" stroke-linecap="round">${paths}</g>`;
  });
  const labelled: number[] = [];
  for (const rttMs of trips) {
    if (labelled.every((other) => x(rttMs) - x(other) >= LABEL_WIDTH)) labelled.push(rttMs);
  }
  const parts = [
    ...grid,
    limit === undefined ? '' : rule(limit, 'stroke-dasharray="4 3"'),
    ...lines,
    ...labelled.map((rttMs) => text(x(rttMs), bottom + 18, 'middle', written(rttMs))),
    text((left + right) / 2, bottom + 36, 'middle', 'Round trip to the server, ms'),
  ];
  const label = 'A line for each arm against the round trip. The tables below give its figures.';
  return `<svg viewBox="0 0 ${WIDTH} ${bottom + 42}" role="img" aria-label="${label}">${parts.join('')}</svg>`;
}

/** Round levels that hold every value, and how far up a value lies. Values that span decades get a logarithmic axis. */
function verticalAxis(values: readonly number[]): { levels: number[]; share(value: number): number } {
  const [least, most] = [Math.min(...values), Math.max(...values) || 1];
  if (least > 0 && most > 30 * least) {
    const [low, high] = [Math.floor(Math.log10(least)), Math.ceil(Math.log10(most))];
    const levels = Array.from({ length: high - low + 1 }, (_, index) => 10 ** (low + index));
    return { levels, share: (value) => (Math.log10(value) - low) / (high - low) };
  }
  const decade = 10 ** Math.floor(Math.log10(most / 4));
  const gap = decade * ([1, 2, 5].find((step) => step * decade >= most / 4) ?? 10);
  const steps = Math.ceil(most / gap);
  return {
    levels: Array.from({ length: steps + 1 }, (_, index) => index * gap),
    share: (value) => value / (steps * gap),
  };
}
