// The report's tables as cells of text, for a terminal or a page to lay out.
import { formatCount } from '../../text/format-count.ts';
import { ARMS } from '../arms.ts';
import { limitsOf } from './judge.ts';
import { type Figure, figureOf, type JudgedRow, type Report } from './report.ts';
import { KEY_FIGURES, type LabelledFigure, labelsOf, written } from './wording.ts';

export interface Table {
  title: string;
  /** How to read it. */
  note: string | null;
  /** One or two rows. */
  head: string[][];
  /** Each row starts with its label. */
  body: string[][];
  /** How many columns, from the left, hold words and not figures. */
  wordColumns: number;
}

/** Follows a figure that is over its limit. */
export const OVER_LIMIT = '!';

/** Who is playing, and on what. `rows` are those of one point. */
export function playersTable(rows: readonly JudgedRow[]): Table {
  const withServer = rows.filter(({ arm }) => ARMS[arm].approach.needsServer);
  const withoutServer = rows.filter((row) => !withServer.includes(row));
  const [{ byPlayer }] = rows;
  const words = new Map([
    ['Player', byPlayer.map(({ name }) => name)],
    ['Place', byPlayer.map(({ place }) => place ?? '-')],
    ['Link', byPlayer.map(({ link }) => link)],
  ]);
  const trips = new Map([
    ...withServer.map(
      (row) => [`To ${row.server ?? 'the server'}`, row.byPlayer.map(({ rttMs }) => written(rttMs))] as const,
    ),
    ...withoutServer.map(
      (row) =>
        [
          `Farthest peer${row.scenario ? ` (${row.scenario})` : ''}`,
          row.byPlayer.map(({ peerRttMs }) => written(peerRttMs)),
        ] as const,
    ),
  ]);
  const known = (columns: Map<string, string[]>) =>
    [...columns].filter(([, cells]) => cells.some((cell) => cell !== '-'));
  const columns = [...known(words), ...known(trips)];
  return {
    title: 'Players',
    note: 'Round trips are in ms. A link is given as far as the server, and as up / down where the two differ.',
    head: [columns.map(([label]) => label)],
    body: byPlayer.map((_, index) => columns.map(([, cells]) => cells[index])),
    wordColumns: known(words).length,
  };
}

/** A table with a column for each row of the report. */
function armTable(title: string, note: string | null, rows: readonly JudgedRow[], body: string[][]): Table {
  const places = rows.map(({ server, scenario }) => server ?? scenario ?? '');
  const head = [rows.map(({ arm }) => arm), ...(places.some(Boolean) ? [places] : [])].map((cells) => ['', ...cells]);
  return { title, note, head, body, wordColumns: 1 };
}

/** A table for each figure that players are judged on. Only the first is given where nobody is near its limit. */
export function playerFigureTables({ game }: Report, rows: readonly JudgedRow[]): Table[] {
  return limitsOf(game).flatMap(({ figure, most, unit }, index) => {
    const values = rows[0].byPlayer.map((_, player) => rows.map(({ byPlayer }) => figureOf(byPlayer[player], figure)));
    if (index > 0 && !values.flat().some((value) => value !== null && value > most / 2)) return [];
    const body = rows[0].byPlayer.map(({ name }, player) => [
      name,
      ...values[player].map((value) => written(value) + (value !== null && value > most ? OVER_LIMIT : '')),
    ]);
    const note = `${OVER_LIMIT} marks a figure over the limit of ${written(most)}${unit}.`;
    return [armTable(`By player: ${labelsOf(game)[figure]}`, note, rows, body)];
  });
}

export function pooledTables({ game, seeds, matchHoursPerMonth }: Report, rows: readonly JudgedRow[]): Table[] {
  const labels = labelsOf(game);
  const line = (label: string, cell: (row: JudgedRow) => string) => [label, ...rows.map(cell)];
  const figureLine = (label: string, figure: Figure) => line(label, (row) => written(figureOf(row, figure)));
  const range = ({ spread }: JudgedRow, figure: Figure) =>
    [...new Set([written(spread[figure]?.min), written(spread[figure]?.max)])].join('-');

  const pooled = [
    ...(Object.keys(labels) as LabelledFigure[]).map((figure) =>
      figure === 'contactDisagreementPct'
        ? line('Contacts disputed', ({ contacts }) =>
            contacts.seen > 0 ? `${contacts.disputed} of ${contacts.seen}` : '-',
          )
        : figureLine(labels[figure], figure),
    ),
    line('Server, GB a match-hour', (row) => written(row.serverGbPerMatchHour)),
    line('Server, GB a month', (row) => written(row.serverGbPerMonth)),
  ];
  const races = [
    line('Path', ({ path }) => path),
    ...(rows.some(({ host }) => host !== null) ? [line('Host', ({ host }) => host ?? '-')] : []),
    line('Good enough for all', ({ goodEnough }) => (goodEnough ? 'yes' : 'no')),
    ...(rows.some(({ unfinishedRaces }) => unfinishedRaces > 0)
      ? [line('Races that never ended', ({ unfinishedRaces: n }) => (n > 0 ? `${n}${OVER_LIMIT}` : '0'))]
      : []),
    figureLine(`Own ${game.body} age, p50 ms`, 'ownCarAgeMs.p50'),
    figureLine('Mean speed, m/s', 'meanSpeedMps'),
    figureLine('Contacts a minute', 'contactsPerMinute'),
  ];
  const spread = KEY_FIGURES.map((figure) => line(labels[figure], (row) => range(row, figure)));
  const month = formatCount(matchHoursPerMonth, 'match-hour');
  return [
    armTable(
      'All players together',
      `Lower is better. A dash means nothing to observe. A month is ${month}.`,
      rows,
      pooled,
    ),
    ...(seeds.length > 1 ? [armTable('Spread across seeds', null, rows, spread)] : []),
    armTable(
      'The races',
      'Speed and contacts say how hard they were. A negative age is ahead of the shared clock.',
      rows,
      races,
    ),
  ];
}

/** Cuts a table into as few parts as have at most `most` columns of figures. Each part repeats the words. */
export function splitColumns(table: Table, most: number): Table[] {
  const { head, body, wordColumns } = table;
  const figures = head[0].length - wordColumns;
  const parts = Math.max(Math.ceil(figures / most), 1);
  const size = Math.ceil(figures / parts);
  return Array.from({ length: parts }, (_, part) => {
    const from = wordColumns + part * size;
    const cut = (cells: string[]) => [...cells.slice(0, wordColumns), ...cells.slice(from, from + size)];
    return { ...table, head: head.map(cut), body: body.map(cut) };
  });
}
