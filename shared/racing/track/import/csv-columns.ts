// What a CSV file's columns hold, and in which units, from the words in its header.
import { MAX_SIDE_M, MIN_SIDE_M, TrackError } from '../check.ts';
import type { Row } from './csv-table.ts';
import { RAD_PER_DEGREE } from './degrees.ts';

/** A column is known by a word in its name, so that `w_tr_right_m` and "Right width (m)" are the same. */
const ROLES = {
  right: /\b(right|r|rightwidth|widthright|wtrrightm)\b/,
  left: /\b(left|l|leftwidth|widthleft|wtrleftm)\b/,
  x: /\b(x|xm|easting|posx)\b/,
  y: /\b(y|ym|northing|posy)\b/,
  width: /\b(width|w)\b/,
  z: /\b(z|zm|posz)\b/,
  latitude: /\b(lat|latitude|gpslat|latitud|latitudine|breite|breitengrad)\b/,
  longitude: /\b(lon|lng|long|longitude|gpslon|gpslong|longitud|longitudine|l nge|l ngengrad)\b/,
  height: /\b(height|alt|altitude|ele|elev|elevation)\b/,
};
export type Role = keyof typeof ROLES;
export type Columns = Partial<Record<Role, number>>;

/** What a logger records beside the position. "Accel X" is no x, and "G Force Lat" no latitude. */
const MOTION =
  /\b(acc|accel|acceleration|accuracy|g|gforce|force|gyro|vel|velocity|speed|rot|rotation|rate|dir|direction|normal|forward|magn?|error|err|slip|wheel|tyre|tire|temp|pressure|fuel|ride|susp)\b/;
const TIME = /\b(time|timestamp|t|utc|date|seconds|elapsed|ms)\b/;
const NOT_A_WIDTH =
  /\b(lap|n|i|id|no|index|s|dist|distance|heading|bearing|course|yaw|psi|kappa|curvature|v|vx|vy|ax|ay|gear|rpm|throttle|brake|steer|steering|sector|sats|satellites|bank|banking|camber|grade|slope)\b/;

/** In metres, or for an angle in degrees. Pixels and degrees give no length. */
const UNITS: [pattern: RegExp, name: string, factor: number][] = [
  [/\bkm\b/, 'kilometres', 1000],
  [/\bcm\b/, 'centimetres', 0.01],
  [/\bmm\b/, 'millimetres', 0.001],
  [/\b(ft|feet)\b/, 'feet', 0.3048],
  [/\b(yd|yards)\b/, 'yards', 0.9144],
  [/\b(mi|miles)\b/, 'miles', 1609.344],
  [/\b(m|metres|meters)\b/, 'metres', 1],
];
const RADIANS = { name: 'radians', factor: 1 / RAD_PER_DEGREE };

export interface Unit {
  name: string;
  factor: number;
}

function words(cell: string): string {
  return cell
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replace(/[^A-Za-z]+/g, ' ')
    .toLowerCase();
}

function roleOf(cell: string): Role | undefined {
  return (Object.keys(ROLES) as Role[]).find((role) => ROLES[role].test(words(cell)));
}

const isMotion = (cell: string): boolean => MOTION.test(words(cell));
export const isTime = (cell: string): boolean => TIME.test(words(cell));
export const mayBeWidth = (cell: string): boolean =>
  cell !== '' && !roleOf(cell) && !isMotion(cell) && !isTime(cell) && !NOT_A_WIDTH.test(words(cell));

function isWidthLike(cell = ''): boolean {
  const valueM = Number(cell.replace(',', '.'));
  return valueM >= MIN_SIDE_M && valueM <= 2 * MAX_SIDE_M;
}

export function namesPlan({ cells }: Row): boolean {
  const roles = cells.map(roleOf);
  return roles.includes('x') && (roles.includes('y') || roles.includes('z'));
}

export function namesDegrees({ cells }: Row): boolean {
  const roles = cells.filter((cell) => !isMotion(cell)).map(roleOf);
  return roles.includes('latitude') && roles.includes('longitude');
}

/** Metres win over degrees only in a file that also gives widths, which no lap timer does. */
export function columnsOf(header: Row, data: readonly Row[]): Columns {
  const { cells, line } = header;
  const named = (role: Role) => [...cells.keys()].filter((index) => roleOf(cells[index]) === role);
  const plain = (role: Role) => named(role).filter((index) => !isMotion(cells[index]));
  const hasWidths = plain('width').length > 0 || plain('right').length > 0;
  const inDegrees = namesDegrees(header) && !(hasWidths && plain('x').length > 0 && plain('y').length > 0);
  const columns: Columns = {};
  if (inDegrees) {
    // A logger may write each of these twice, from two receivers or in two units.
    for (const role of ['latitude', 'longitude', 'height'] as const) columns[role] = plain(role)[0];
    columns.height ??= plain('x').length === 0 ? plain('z')[0] : undefined;
    const isWidth = (index: number) => /width|^ ?(right|left)( m)? ?$/.test(words(cells[index]));
    for (const role of ['right', 'left', 'width'] as const) columns[role] = plain(role).find(isWidth);
  } else {
    // A name that sounds like a logger's channel still counts when no other has the role, and its values suit it.
    const holdsWidths = (role: Role) =>
      named(role).length === 1 && data.every(({ cells }) => isWidthLike(cells[named(role)[0]]));
    const isOnlyCandidate = (role: Role) =>
      role === 'x' ||
      role === 'y' ||
      (role === 'width' ? holdsWidths(role) : holdsWidths('right') && holdsWidths('left'));
    for (const role of ['x', 'y', 'right', 'left', 'width'] as const) {
      const found = plain(role).length > 0 ? plain(role) : named(role).filter(() => isOnlyCandidate(role));
      if (found.length > 1) throw new TrackError(`line ${line}: it is ambiguous: two columns give ${role}`);
      columns[role] = found[0];
    }
    [columns.z, columns.height] = [plain('z')[0], plain('height')[0]];
  }
  if ((columns.right === undefined) !== (columns.left === undefined)) throw unclearWidths(header);
  if (columns.right !== undefined) columns.width = undefined;
  return Object.fromEntries(Object.entries(columns).filter(([, index]) => index !== undefined));
}

export function unclearWidths({ line }: Row): TrackError {
  return new TrackError(`line ${line}: it is ambiguous: name the widths "right" and "left", or give one "width"`);
}

/** The unit that a column's name or the row of units under it gives, if either does. */
export function unitOf(role: Role, index: number, rows: readonly Row[]): Unit | undefined {
  for (const { line, cells } of rows) {
    const text = words(cells[index] ?? '');
    if (role === 'latitude' || role === 'longitude') {
      if (/\brad(ians)?\b/.test(text)) return RADIANS;
      continue;
    }
    if (/\b(deg|degrees)\b/.test(text) && role !== 'z' && role !== 'height') {
      throw new TrackError(`line ${line}: ${role} is in degrees. Name the columns latitude and longitude`);
    }
    const unit = UNITS.find(([pattern]) => pattern.test(text));
    if (unit) return { name: unit[1], factor: unit[2] };
    if (/\bpx\b/.test(text)) return { name: 'pixels', factor: 1 };
  }
  return undefined;
}
