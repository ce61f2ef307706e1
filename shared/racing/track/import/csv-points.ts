// The rows under a CSV file's header, read by what their columns hold.
import { formatCount } from '../../../text/format-count.ts';
import { MAX_SIDE_M, TrackError } from '../check.ts';
import { type Columns, mayBeWidth, type Role, unclearWidths, unitOf } from './csv-columns.ts';
import { findDecimalMark, isNumber, type Row, readNumber } from './csv-table.ts';
import { median, type Sample } from './outline.ts';
import { listed, quoted } from './wording.ts';

const UNIT = /^[[(]?([a-z]{0,2}|-|met(re|er)s|feet|deg(rees)?|miles|yards)[\])]?$/;
/** Such as #N/A and #DIV/0!: a missing point, not a comment. */
const SPREADSHEET_ERROR = /^#(N\/A|NV|[A-Z/0]+[!?])$/;

export const isComment = ([first]: string[]): boolean => /^(#|```)/.test(first) && !SPREADSHEET_ERROR.test(first);
export const holdsNumbers = ({ cells }: Row): boolean =>
  !isComment(cells) && 2 * cells.filter(isNumber).length > cells.length;
export const where = ({ line }: Row): string => `line ${line}`;

export class PointTable {
  readonly header: Row | undefined;
  readonly columns: Columns;
  readonly data: Row[];
  readonly notes: string[] = [];
  readonly #factors: Partial<Record<Role, number>> = {};
  readonly #mark;

  constructor(header: Row | undefined, body: readonly Row[], columns: Columns) {
    this.header = header;
    this.columns = columns;
    const used = Object.values(columns);
    const cellsOf = (row: Row) => used.map((index) => row.cells[index] ?? '');
    const isUnits = (row: Row) => row.cells.every((cell) => UNIT.test(cell)) || (row === body[0] && isWords(row));
    const isWords = (row: Row) => !row.cells.some(isNumber) && cellsOf(row).every((cell) => UNIT.test(cell));
    // Under a header every row is a point, so that a mistyped first one does not pass for a title.
    const headerText = `${header?.cells}`;
    this.data = body.filter((row) => !isComment(row.cells) && !isUnits(row) && `${row.cells}` !== headerText);
    const inDegrees = 'latitude' in columns;
    this.#mark = findDecimalMark(inDegrees ? this.data.map((row) => ({ ...row, cells: cellsOf(row) })) : this.data);
    const mostCells = (header ?? body[0]).cells.length;
    const long = this.data.find((row) => row.cells.length > mostCells && (!inDegrees || holdsNumbers(row)));
    if (long) {
      throw new TrackError(
        `${where(long)}: it is ambiguous: it has ${long.cells.length} values for ${mostCells} columns. ` +
          'With decimal commas, part the columns with semicolons',
      );
    }
    if (header) this.#readUnits([header, ...body.slice(0, 1).filter((row) => !row.cells.some(isNumber))]);
    else this.notes.push(`It has no header, so its columns were taken as ${Object.keys(columns).join(', ')}.`);
  }

  cell({ cells }: Row, role: Role): string {
    return cells[this.columns[role] ?? -1] ?? '';
  }

  /** Undefined for anything but a number. An angle may have a degree sign and a point of the compass. */
  optional(row: Row, role: Role): number | undefined {
    const cell = this.cell(row, role);
    const isAngle = role === 'latitude' || role === 'longitude';
    const figure = isAngle ? cell.replace(/^[NSEW] ?| ?°? ?[NSEW]?$/g, '') : cell;
    const sign = isAngle && /^[SW]|[SW]$/.test(cell) ? -1 : 1;
    const value = readNumber(figure, this.#mark) * sign * (this.#factors[role] ?? 1);
    return Number.isFinite(value) ? value : undefined;
  }

  required(row: Row, role: Role): number {
    const value = this.optional(row, role);
    if (value !== undefined) return value;
    const cell = this.cell(row, role);
    const column = role === 'left' || role === 'right' ? `the ${role} width` : role;
    if (cell === '') throw new TrackError(`${where(row)}: ${column} is missing`);
    const fault = isNumber(cell) ? `a number like the others, whose decimal mark is "${this.#mark}"` : 'a number';
    throw new TrackError(`${where(row)}: ${column} is ${quoted(cell)}, which is not ${fault}`);
  }

  sidesM(row: Row): Sample['sidesM'] {
    if ('right' in this.columns) return [this.required(row, 'right'), this.required(row, 'left')];
    if (!('width' in this.columns)) return undefined;
    return [this.required(row, 'width') / 2, this.required(row, 'width') / 2];
  }

  /** Notes the columns that are not used. Two that may be the widths are refused, since a default would be a misreading. */
  noteUnused(): void {
    const { header, columns, data } = this;
    if (!header) return;
    const unused = [...header.cells.keys()].filter((index) => !Object.values(columns).includes(index));
    const suspects = unused.filter((index) => {
      if (!mayBeWidth(header.cells[index])) return false;
      const usual = median(data.map(({ cells }) => readNumber(cells[index] ?? '', this.#mark)));
      return usual > 0 && usual <= MAX_SIDE_M;
    });
    if (suspects.length > 1 && 'x' in columns && !('right' in columns || 'width' in columns))
      throw unclearWidths(header);
    const names = unused.filter((index) => header.cells[index] !== '').map((index) => quoted(header.cells[index]));
    if (names.length > 0) this.notes.push(`Did not use ${formatCount(names.length, 'column')}: ${listed(names)}.`);
  }

  /** A length with no unit of its own has that of x. */
  #readUnits(rows: readonly Row[]): void {
    const ofX = this.columns.x === undefined ? undefined : unitOf('x', this.columns.x, rows);
    const converted = new Map<string, Role[]>();
    for (const [role, index] of Object.entries(this.columns) as [Role, number][]) {
      const unit = unitOf(role, index, rows) ?? ofX;
      this.#factors[role] = unit?.factor;
      if (unit && unit.name !== 'metres') converted.set(unit.name, [...(converted.get(unit.name) ?? []), role]);
    }
    for (const [unit, roles] of converted) {
      this.notes.push(
        `Read ${roles.join(', ')} in ${unit}${unit === 'pixels' ? ', at a metre each before any scale' : ''}.`,
      );
    }
  }
}
