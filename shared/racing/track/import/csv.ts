// Reads a centre line from CSV: in metres, as a survey or a game exports it, or in degrees, as a lap timer does.
import { TrackError } from '../check.ts';
import { type Columns, columnsOf, isTime, namesDegrees, namesPlan, type Role } from './csv-columns.ts';
import { holdsNumbers, isComment, PointTable, where } from './csv-points.ts';
import { isNumber, type Row, readNumber, readRows } from './csv-table.ts';
import { checkPosition, hasFix, type Position, projectionFrom } from './degrees.ts';
import { lapLengthM, type Outline, type Reading, range, sum } from './outline.ts';
import { leftOut } from './wording.ts';

/** A logger's preamble is shorter than this. */
const HEADER_WITHIN_ROWS = 500;
/** A circuit spans less than this many degrees, and in any unit of length it spans more. */
const WIDEST_IN_DEGREES = 0.15;
/** Of two axes, the height is the one that makes the road this many times less steep, and no steeper than this. */
const CLEARLY_FLATTER = 2;
const STEEPEST_MEAN = 0.25;

export function readCsv(text: string): Reading {
  const rows = readRows(text);
  const start = rows.findIndex(holdsNumbers);
  const header = findHeader(rows, start);
  if (start < 0 && !header) throw new TrackError('it holds no rows of numbers: x, y, right width, left width');
  const columns = header
    ? columnsOf(header, rows.slice(start, start + HEADER_WITHIN_ROWS).filter(holdsNumbers))
    : unnamedColumns(rows, start);
  const table = new PointTable(header, header ? rows.slice(rows.indexOf(header) + 1) : rows.slice(start), columns);
  return { outlines: ['latitude' in columns ? inDegrees(table) : inMetres(table)] };
}

function findHeader(rows: readonly Row[], start: number): Row | undefined {
  const plan = (start < 0 ? rows : rows.slice(0, start)).findLast(namesPlan);
  const top = rows.slice(0, HEADER_WITHIN_ROWS);
  // A preamble may hold rows of numbers, and may name the start line's latitude and longitude.
  const logged = top.filter((row) => namesDegrees(row) && !row.cells.some(isNumber));
  const widest = logged.toSorted((a, b) => b.cells.length - a.cells.length)[0];
  return plan ?? widest ?? top.find((row) => namesPlan(row) && !row.cells.some(isNumber) && !isComment(row.cells));
}

function unnamedColumns(rows: readonly Row[], start: number): Columns {
  const [first, above] = [rows[start], rows[start - 1]];
  const hint = 'Put a header above the numbers: x, y, right, left';
  const data = rows.slice(start).filter(holdsNumbers);
  const column = (index: number) => data.map(({ cells }) => readNumber((cells[index] ?? '').replace(',', '.'), '.'));
  for (let index = 1; index < Math.min(first.cells.length, 4); index++) {
    checkNotDegrees(column(index - 1), column(index), first);
  }
  if (above?.cells.length === first.cells.length && !isComment(above.cells)) {
    throw new TrackError(
      `${where(above)}: it is ambiguous: no columns are named x and y, or latitude and longitude. ${hint}`,
    );
  }
  if (first.cells.length === 2) return { x: 0, y: 1 };
  if (first.cells.length === 4) return { x: 0, y: 1, right: 2, left: 3 };
  throw new TrackError(`${where(first)}: it is ambiguous what ${first.cells.length} values in a row mean. ${hint}`);
}

/** Either of two such columns may be the latitude, and the wrong guess would give another shape. */
function checkNotDegrees(xs: number[], ys: number[], first: Row): void {
  const isAngle = (values: number[]) => range(values) > 0 && range(values) < WIDEST_IN_DEGREES;
  const furthest = Math.max(Math.abs(xs[0]), Math.abs(ys[0]));
  if (!isAngle(xs) || !isAngle(ys) || furthest > 180 || furthest < 2) return;
  throw new TrackError(
    `${where(first)}: these look like degrees, and it is ambiguous which column is which. ` +
      'Name them in a header: latitude, longitude, or the other way round',
  );
}

function inMetres(table: PointTable): Outline {
  const { columns, data, notes } = table;
  table.noteUnused();
  const xs = data.map((row) => table.required(row, 'x'));
  const isYUp = !('y' in columns) || isHeightInY(table, xs);
  const [north, up]: Role[] = isYUp
    ? ['z', 'y' in columns ? 'y' : 'height']
    : ['y', 'height' in columns ? 'height' : 'z'];
  const samples = data.map((row, index) => ({
    x: xs[index],
    y: table.required(row, north),
    sidesM: table.sidesM(row),
    heightM: table.optional(row, up),
    at: where(row),
  }));
  const ys = samples.map(({ y }) => y);
  if (data.length > 2) checkNotDegrees(xs, ys, data[0]);
  if (isYUp) {
    notes.push(
      `Took x and z as the map${up === 'y' ? ', and y as the height' : ''}. ` +
        'Programs differ in which way z points: if the circuit is mirrored, use --mirror.',
    );
  }
  return { samples, origin: 'drawn', notes };
}

/** Games put the height in y, and surveys in z. */
function isHeightInY(table: PointTable, xs: readonly number[]): boolean {
  const [ys, zs] = (['y', 'z'] as const).map((role) => table.data.map((row) => table.optional(row, role) ?? NaN));
  const meanGradient = (norths: number[], ups: number[]) =>
    sum(ups.map((up, index) => Math.abs(up - ups[(index + 1) % ups.length]))) /
    lapLengthM(xs.map((x, index) => ({ x, y: norths[index] })));
  const withYUp = meanGradient(zs, ys);
  return range(ys) < range(zs) && withYUp < STEEPEST_MEAN && withYUp * CLEARLY_FLATTER < meanGradient(ys, zs);
}

/** A lap timer writes rows with no position: before it has a fix, between fixes, and to mark a lap. */
function inDegrees(table: PointTable): Outline {
  table.noteUnused();
  const positions: Position[] = [];
  const skipped: { at: string }[] = [];
  for (const row of table.data) {
    const at = where(row);
    const isPoint = (['latitude', 'longitude'] as const).some((role) => table.optional(row, role) !== undefined);
    const position = isPoint && {
      latitude: table.required(row, 'latitude'),
      longitude: table.required(row, 'longitude'),
      sidesM: table.sidesM(row),
      heightM: table.optional(row, 'height'),
      at,
    };
    if (position && hasFix(position)) positions.push(checkPosition(position));
    else skipped.push({ at });
  }
  // Not one row could be read, so one from the middle is refused, to say why.
  if (positions.length === 0 && table.data.length > 0) table.required(table.data[table.data.length >> 1], 'latitude');
  return {
    samples: positions.map(projectionFrom(positions[0])),
    origin: table.header?.cells.some(isTime) ? 'timed' : 'gps',
    notes: [...table.notes, ...leftOut(skipped, 'with no position')],
  };
}
