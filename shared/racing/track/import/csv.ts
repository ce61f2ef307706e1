// Reads a centre line in metres: x, y, and the road's width to the right and to the left.
import { TrackError } from '../check.ts';
import { DEFAULT_WIDTH_M, type Outline } from '../outline.ts';
import type { CentrePoint } from '../track.ts';
import { type DecimalMark, findDecimalMark, isNumber, type Row, readNumber, readRows } from './csv-table.ts';

/** A column is known by a word in its name, so that `w_tr_right_m` and "Right width (m)" are the same. */
const ROLES = {
  right: /\b(right|r|rightwidth|widthright|wtrrightm)\b/,
  left: /\b(left|l|leftwidth|widthleft|wtrleftm)\b/,
  x: /\b(x|xm|easting)\b/,
  y: /\b(y|ym|northing)\b/,
  width: /\b(width|w)\b/,
};
type Role = keyof typeof ROLES;
type Columns = Partial<Record<Role, number>>;

const OTHER_UNIT = /\b(km|cm|mm|ft|feet|yd|yards|mi|miles|px|deg|degrees)\b/;
const UNIT = /^[[(]?([a-z]{0,2}|-|met(re|er)s|feet)[\])]?$/;
/** Such as #N/A and #DIV/0!: a point that went missing, and no comment. */
const SPREADSHEET_ERROR = /^#(N\/A|NV|[A-Z/0]+[!?])$/;
const DEGREES = /\b(lat|latitude|lon|lng|longitude)\b/;

export function readTrackCsv(text: string): Outline {
  const rows = readRows(text);
  const start = rows.findIndex(({ cells }) => !isComment(cells) && 2 * cells.filter(isNumber).length > cells.length);
  const named = (start < 0 ? rows : rows.slice(0, start)).findLast(namesXAndY);
  if (start < 0 && !named) throw new TrackError('it holds no rows of numbers: x, y, right width, left width');
  // Under a header, every row is a point: a mistyped first one must not pass for a title.
  const body = rows.slice(named ? rows.indexOf(named) + 1 : start);
  const data = body.filter(({ cells }) => !isComment(cells) && !isUnits(cells) && `${cells}` !== `${named?.cells}`);
  const columns = named ? namedColumns(named) : unnamedColumns(rows[start], rows[start - 1]);
  if (named && body.length > 0 && isUnits(body[0].cells)) checkMetres(body[0], Object.values(columns));
  const mark = findDecimalMark(data);
  const mostCells = (named ?? rows[start]).cells.length;
  return {
    points: data.map((row) => {
      if (row.cells.length <= mostCells) return readPoint(row, columns, mark);
      throw new TrackError(
        `line ${row.line}: it is ambiguous: it has ${row.cells.length} values for ${mostCells} columns. ` +
          'With decimal commas, part the columns with semicolons',
      );
    }),
    where: (index) => `line ${data[index].line}`,
  };
}

const isComment = ([first]: string[]): boolean => first.startsWith('#') && !SPREADSHEET_ERROR.test(first);
const isUnits = (cells: string[]): boolean => cells.every((cell) => UNIT.test(cell));

function words(cell: string): string {
  return cell
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replace(/[^A-Za-z]+/g, ' ')
    .toLowerCase();
}

function roleOf(cell: string): Role | undefined {
  return (Object.keys(ROLES) as Role[]).find((role) => ROLES[role].test(words(cell)));
}

function namesXAndY({ cells }: Row): boolean {
  const roles = cells.map(roleOf);
  return roles.includes('x') && roles.includes('y');
}

function checkMetres({ line, cells }: Row, indexes: number[]): void {
  const unit = indexes.map((index) => OTHER_UNIT.exec(words(cells[index] ?? ''))?.[0]).find(Boolean);
  if (unit) throw new TrackError(`line ${line}: a column is in ${unit}, and all must be in metres`);
}

function namedColumns(header: Row): Columns {
  const columns: Columns = {};
  header.cells.forEach((cell, index) => {
    const role = roleOf(cell);
    if (role && role in columns) throw new TrackError(`line ${header.line}: it is ambiguous: two columns give ${role}`);
    if (role) columns[role] = index;
  });
  checkMetres(header, Object.values(columns));
  const sides = Number('right' in columns) + Number('left' in columns);
  // Columns that are not understood may be the widths, and racing on a default instead would be a silent misreading.
  const unknown = header.cells.filter((cell) => cell !== '' && !roleOf(cell));
  if (sides === 1 || (sides === 0 && !('width' in columns) && unknown.length > 1)) {
    throw new TrackError(
      `line ${header.line}: it is ambiguous: name the widths "right" and "left", or give one "width"`,
    );
  }
  return columns;
}

function unnamedColumns(first: Row, above: Row | undefined): Columns {
  if (above?.cells.some((cell) => DEGREES.test(words(cell)))) {
    throw new TrackError(`line ${above.line}: CSV must be in metres. Save longitude and latitude as GeoJSON`);
  }
  const hint = 'Put a header above the numbers: x, y, right, left';
  if (above?.cells.length === first.cells.length && !isComment(above.cells)) {
    throw new TrackError(`line ${above.line}: it is ambiguous: no columns are named x and y. ${hint}`);
  }
  if (first.cells.length === 2) return { x: 0, y: 1 };
  if (first.cells.length === 4) return { x: 0, y: 1, right: 2, left: 3 };
  throw new TrackError(`line ${first.line}: it is ambiguous what ${first.cells.length} values in a row mean. ${hint}`);
}

function readPoint({ line, cells }: Row, columns: Columns, mark: DecimalMark): CentrePoint {
  const read = (role: Role): number => {
    const cell = cells[columns[role] ?? -1] ?? '';
    const value = readNumber(cell, mark);
    if (Number.isFinite(value)) return value;
    const column = role === 'left' || role === 'right' ? `the ${role} width` : role;
    if (cell === '') throw new TrackError(`line ${line}: ${column} is missing`);
    const fault = isNumber(cell) ? `a number like the others, whose decimal mark is "${mark}"` : 'a number';
    throw new TrackError(`line ${line}: ${column} is ${JSON.stringify(cell.slice(0, 30))}, which is not ${fault}`);
  };
  const [x, y] = [read('x'), read('y')];
  if ('right' in columns) return [x, y, read('right'), read('left')];
  const sideM = ('width' in columns ? read('width') : DEFAULT_WIDTH_M) / 2;
  return [x, y, sideM, sideM];
}
