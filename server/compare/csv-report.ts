import { stringify } from 'csv-stringify/sync';
import { FIGURES, figureOf, type JudgedRow, type Report } from '../../shared/lab/comparison/report.ts';
import type { Metrics } from '../../shared/lab/tally.ts';

type Cell = [column: string, value: string | number | boolean | null | undefined];

const ROW_KEYS = [
  'server',
  'scenario',
  'host',
  'recommended',
  'goodEnough',
  'worstPlayer',
  'unfinishedRaces',
  'desyncs',
  'serverGbPerMatchHour',
  'serverGbPerMonth',
] as const;

const contactCells = ({ contacts }: Metrics): Cell[] => [
  ['contacts.seen', contacts.seen],
  ['contacts.disputed', contacts.disputed],
];

function playerCells({ byPlayer }: JudgedRow): Cell[] {
  return byPlayer.flatMap((player, index) => {
    const cells: Cell[] = [
      ...(['name', 'place', 'link', 'rttMs', 'peerRttMs'] as const).map((key): Cell => [key, player[key]]),
      ...FIGURES.map((figure): Cell => [figure, figureOf(player, figure)]),
      ...contactCells(player),
    ];
    return cells.map(([column, value]): Cell => [`player${index + 1}.${column}`, value]);
  });
}

/** One row for each arm, server and round trip. New columns go at the end, for those who read them by position. */
export function csvReport(report: Report): string {
  const { source, network, track, laps, players, seeds } = report;
  const records = report.arms.map((row) => {
    const { arm, path, rttMs } = row;
    const cells: Cell[] = [
      ...Object.entries({ arm, path, rttMs, source, network, track, laps, players, seeds: seeds.length }),
      ...FIGURES.flatMap((figure): Cell[] => [
        [figure, figureOf(row, figure)],
        [`${figure}.min`, row.spread[figure]?.min],
        [`${figure}.max`, row.spread[figure]?.max],
      ]),
      ...contactCells(row),
      ...ROW_KEYS.map((key): Cell => [key, row[key]]),
      ...playerCells(row),
    ];
    return Object.fromEntries(cells);
  });
  // A name may begin like a formula. Numbers are left alone, negative ones too.
  const cast = { string: (text: string) => text.replace(/^[=+@\t\r-]/, "'$&"), boolean: String };
  return stringify(records, { header: true, cast }).trimEnd();
}
