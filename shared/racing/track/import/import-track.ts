// The importer's entry: a file's text to a track that can be raced, with a note of all that was done to it.
import { buildTrack } from '../build.ts';
import { checkTrackSource, TrackError } from '../check.ts';
import { climbM } from '../relief.ts';
import type { CentrePoint, TrackSource } from '../track.ts';
import { isTrackFile, readTrackFile, startsAsTrackFile } from '../track-file.ts';
import { turned } from '../turned.ts';
import { builderNotes } from './builder-notes.ts';
import { readCsv } from './csv.ts';
import { readGeoJson } from './geojson.ts';
import { withDrivableHeights } from './heights.ts';
import { chooseLayout, type Layout, type LayoutChoice } from './layouts.ts';
import { namingFrom, oneLine } from './naming.ts';
import type { Outline, Reading } from './outline.ts';
import { pointsFrom } from './points.ts';
import { metres } from './wording.ts';
import { readXml } from './xml.ts';

export interface ImportOptions extends LayoutChoice {
  /** Multiplies every length that the file gives. */
  scale?: number;
  /** Drives the lap the other way, from the same start line. */
  reverse?: boolean;
  /** Swaps north and south, for a file whose axes are the other way round. */
  mirror?: boolean;
  /** Keeps the heights of a file that is not Chicane's own. Without it such a file gives a flat track. */
  heights?: boolean;
  /** The file name that names the track, if it is not that of the file being read. */
  savedAs?: string;
}

export interface ImportedTrack {
  source: TrackSource;
  /** One sentence or two for each thing that was joined, dropped, moved or assumed. */
  notes: string[];
  /** The layout that was taken. Chicane's own file has none. */
  layout?: Layout;
  /** The file's other layouts. Pass one's `number` as `layout` to get it. */
  otherLayouts: Layout[];
}

const TRACK_FILE_ENDINGS = ['.csv', '.tsv', '.geojson', '.json', '.gpx', '.kml', '.track'];
/** Holds an hour from a lap timer that writes 25 rows a second. */
export const MAX_FILE_BYTES = 20_000_000;

/** Throws a `TrackError` for a file that cannot be raced, and a `LayoutError` where the caller must choose a layout. */
export function importTrack(text: string, fileName: string, options: ImportOptions = {}): ImportedTrack {
  const naming = namingFrom(options.savedAs ?? fileName);
  const content = parse(text, fileName);
  if ('outlines' in content) {
    return chooseLayout(content, options, (outline) => fromOutline(outline, naming, options));
  }
  if ((options.layout ?? 1) !== 1) throw new TrackError(`it holds one layout, so there is no layout ${options.layout}`);
  const saved = readTrackFile(content.json, naming);
  const source = checkTrackSource({ ...saved, points: turned(scaled(saved.points, options.scale ?? 1), options) });
  return { source, notes: builderNotes(buildTrack(source), (index) => `point ${index + 1}`), otherLayouts: [] };
}

function parse(text: string, fileName: string): Reading | { json: unknown } {
  const ending = /\.[^.]*$/.exec(fileName.toLowerCase())?.[0] ?? '';
  const content = text.replace(/^\uFEFF/, '');
  if (ending === '.kmz') throw new TrackError('a KMZ file is a zip archive. Unzip it, or save it as KML');
  if (!TRACK_FILE_ENDINGS.includes(ending) && !startsAsTrackFile(content)) {
    throw new TrackError(`a track file's name must end in one of ${TRACK_FILE_ENDINGS.join(', ')}`);
  }
  if (content.length > MAX_FILE_BYTES)
    throw new TrackError(`it is over ${MAX_FILE_BYTES / 1e6} MB. Export fewer laps or points`);
  if (content.includes('\0')) throw new TrackError('it is not text. From a spreadsheet, save it as CSV');
  if (ending === '.csv' || ending === '.tsv') return readCsv(content);
  if (ending === '.gpx' || ending === '.kml') return readXml(content);
  const json = parseJson(content);
  return isTrackFile(json) ? { json } : readGeoJson(json);
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new TrackError(`it is not valid JSON: ${(error as Error).message.replace(/[\p{Cc}\s]+/gu, ' ')}`);
  }
}

function fromOutline(outline: Outline, naming: Pick<TrackSource, 'name' | 'title'>, options: ImportOptions) {
  const { points: flat, samples, notes } = pointsFrom(outline.samples);
  const relief = withDrivableHeights(flat, samples, outline.origin !== 'drawn');
  const climb = climbM(relief.points);
  if (options.heights) notes.push(...relief.notes);
  else if (climb > 0) {
    notes.push(`Left out its heights, which climb ${metres(climb)} a lap. "chicane track import" keeps them.`);
  }
  const where = (index: number) => samples[options.reverse ? (samples.length - index) % samples.length : index].at;
  const title = oneLine(outline.title ?? '') || naming.title;
  const points = turned(options.heights ? relief.points : flat, options);
  const source = checkTrackSource({ name: naming.name, title, points }, where);
  return { source, notes: [...outline.notes, ...notes, ...builderNotes(buildTrack(source), where)] };
}

function scaled(points: readonly CentrePoint[], scale: number): CentrePoint[] {
  return points.map(([x, y, rightM, leftM, heightM = 0, bankDeg = 0]) => [
    x * scale,
    y * scale,
    rightM * scale,
    leftM * scale,
    heightM * scale,
    bankDeg,
  ]);
}
