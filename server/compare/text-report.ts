import { stringify } from 'csv-stringify/sync';
import { textTable } from '../terminal/text-table.ts';
import { FIGURES, figureOf, groupsOf, type Report, type Row } from './report.ts';
import { FOOTNOTE, heading, KEY_LINES, LINES, written } from './wording.ts';

const PARAGRAPH = /(.{1,110})(?: |$)/g;

/** A table's rows of cells, with an arm in each column. */
export function figureRows(rows: readonly Row[]): string[][] {
  return [
    ['', ...rows.map(({ arm }) => arm)],
    ['Path', ...rows.map(({ path }) => path)],
    ...LINES.map(({ figure, label }) => [label, ...rows.map((row) => written(figureOf(row, figure)))]),
  ];
}

export function spreadRows(rows: readonly Row[]): string[][] {
  const range = (min?: number, max?: number) => [...new Set([written(min), written(max)])].join('-');
  return [
    ['Spread across seeds', ...rows.map(({ arm }) => arm)],
    ...KEY_LINES.map(({ figure, label }) => [
      label,
      ...rows.map(({ spread }) => range(spread[figure]?.min, spread[figure]?.max)),
    ]),
  ];
}

export function textReport(report: Report): string {
  const groups = groupsOf(report.arms);
  const tables = groups.map((rows) => {
    const spread = report.seeds.length > 1 ? [[], ...spreadRows(rows)] : [];
    const title =
      groups.length > 1 || report.source === 'measured'
        ? `At ${written(rows[0].rttMs)} ms round trip to the server\n`
        : '';
    return title + textTable([...figureRows(rows), ...spread], 1);
  });
  const verdict = report.verdict.map((sentence) => `- ${sentence.replace(PARAGRAPH, '$1\n  ').trimEnd()}`);
  return [heading(report), ...tables, FOOTNOTE, ['Verdict', ...verdict].join('\n')].join('\n\n');
}

/** One row for each arm and round trip. Each figure is followed by its least and greatest over the seeds. */
export function csvReport({ source, network, track, laps, players, seeds, arms }: Report): string {
  const records = arms.map((row) => {
    const figures = FIGURES.flatMap((figure) => [
      [figure, figureOf(row, figure)],
      [`${figure}.min`, row.spread[figure]?.min],
      [`${figure}.max`, row.spread[figure]?.max],
    ]);
    const { arm, path, rttMs } = row;
    return {
      arm,
      path,
      rttMs,
      source,
      network,
      track,
      laps,
      players,
      seeds: seeds.length,
      ...Object.fromEntries(figures),
    };
  });
  // A file's name may begin like a formula. Numbers are left alone, negative ones too.
  return stringify(records, { header: true, cast: { string: (text) => text.replace(/^[=+@\t\r-]/, "'$&") } }).trimEnd();
}
