// From the points that a file holds to a source that is closed, centred, compact and checked.
import { around, distinctPoints, loopLengthM, SAME_POINT_M, spanM } from './centre-line.ts';
import {
  checkLapLength,
  checkTrackSource,
  checkWidths,
  MAX_NAME_LENGTH,
  MAX_POINTS,
  TrackError,
  type Where,
} from './check.ts';
import { toCentimetre } from './layout.ts';
import type { CentrePoint, TrackSource } from './track.ts';

/** For a file that gives none: a little over a Grand Prix circuit's usual 12 m, since these cars are faster. */
export const DEFAULT_WIDTH_M = 14;

/** What a reader makes of a file. */
export interface Outline {
  title?: string;
  points: readonly CentrePoint[];
  where: Where;
}

/** The ends of a loop may be this far apart, or twice as far as its points usually are. */
const CLOSING_GAP_M = 25;

/** `fileStem` is the file's name without its ending. It gives the track's name, and its title if it has no other. */
export function sourceFromOutline(fileStem: string, { title = '', points, where }: Outline): TrackSource {
  if (points.length < 3) throw new TrackError(`a circuit needs at least 3 points, and this has ${points.length}`);
  for (const [index, point] of points.entries()) checkWidths(point, where(index));
  checkClosed(points, where);
  const lapM = loopLengthM(points);
  checkLapLength(lapM);

  const kept = distinctPoints(points, Math.max(SAME_POINT_M, lapM / (MAX_POINTS - 1)));
  const [middleX, middleY] = ([0, 1] as const).map((axis) => {
    const values = kept.map((index) => points[index][axis]);
    return Math.round((Math.min(...values) + Math.max(...values)) / 2);
  });
  const source = {
    name: nameFrom(fileStem),
    title: oneLine(title) || oneLine(fileStem),
    points: kept.map((index) => {
      const [x, y, rightM, leftM] = points[index];
      return [x - middleX, y - middleY, rightM, leftM].map(toCentimetre);
    }),
  };
  return checkTrackSource(source, (index) => where(kept[index]));
}

function checkClosed(points: readonly CentrePoint[], where: Where): void {
  const spansM = Float64Array.from(points.slice(1), (point, index) => spanM(points[index], point)).sort();
  const gapM = spanM(around(points, -1), points[0]);
  if (gapM <= Math.max(CLOSING_GAP_M, 2 * spansM[spansM.length >> 1])) return;
  throw new TrackError(
    `${where(points.length - 1)}: the circuit is open: it ends ${gapM.toFixed(0)} m from where it starts. ` +
      'If a straight joins the ends, repeat the first point as the last',
  );
}

function nameFrom(fileStem: string): string {
  const words = oneLine(fileStem.toLowerCase()).match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}_]*/gu);
  if (!words) throw new TrackError("the file's name must hold a letter or a digit, since it names the track");
  return words.join('-');
}

function oneLine(text: string): string {
  const line = text.normalize().replace(/[\p{Cc}\s]+/gu, ' ');
  // The cut may split a surrogate pair.
  return line
    .trim()
    .slice(0, MAX_NAME_LENGTH)
    .replace(/\p{Cs}/gu, '')
    .trim();
}
