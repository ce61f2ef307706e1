// A host's own circuits: one file each, in the data folder's `tracks/`.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join, parse } from 'node:path';
import { legacyHookDecode } from '@exodus/bytes/encoding.js';
import { TrackError } from '../shared/racing/track/check.ts';
import { BUILT_IN_TRACKS } from '../shared/racing/track/circuits.ts';
import { readTrackCsv } from '../shared/racing/track/import/csv.ts';
import { readGeoJson } from '../shared/racing/track/import/geojson.ts';
import { type Outline, sourceFromOutline } from '../shared/racing/track/outline.ts';
import type { TrackSource } from '../shared/racing/track/track.ts';

/** Sixty times a Grand Prix circuit with a point every 5 m. */
const MAX_FILE_BYTES = 3_000_000;
/** Each is built at start-up, and listed in every lobby. */
const MAX_TRACKS = 200;

const READERS: Record<string, (text: string) => Outline> = {
  '.csv': readTrackCsv,
  '.tsv': readTrackCsv,
  '.geojson': readGeoJson,
  '.json': readGeoJson,
};

/** What Windows, macOS and office programs leave beside a file. */
const LITTER = /^(\.|~\$|thumbs\.db$|desktop\.ini$)/i;

interface TrackFolder {
  tracks: TrackSource[];
  refused: { file: string; reason: string }[];
}

/** A file that cannot be raced never keeps the others from loading. A missing folder is an empty one. */
export function loadTrackFolder(dir: string): TrackFolder {
  const folder: TrackFolder = { tracks: [], refused: [] };
  const attempt = (file: string, load: () => void) => {
    try {
      load();
    } catch (error) {
      if (!(error instanceof TrackError)) throw error;
      folder.refused.push({ file, reason: error.message });
    }
  };
  attempt(dir, () => {
    const files = onDisk(() => (statSync(dir, { throwIfNoEntry: false }) ? readdirSync(dir) : []));
    for (const file of files.filter((name) => !LITTER.test(name)).sort()) {
      attempt(file, () => folder.tracks.push(readNewTrack(join(dir, file), folder.tracks)));
    }
  });
  return folder;
}

function readNewTrack(path: string, loaded: readonly TrackSource[]): TrackSource {
  if (loaded.length >= MAX_TRACKS) throw new TrackError(`the folder may hold at most ${MAX_TRACKS} tracks`);
  const source = readTrackFile(path);
  if (![...BUILT_IN_TRACKS, ...loaded].some(({ name }) => name === source.name)) return source;
  throw new TrackError(`there is already a track named "${source.name}". Rename the file`);
}

/** Throws a `TrackError` for a file that cannot be read or raced. */
export function readTrackFile(path: string): TrackSource {
  const stats = onDisk(() => statSync(path));
  if (!stats.isFile()) throw new TrackError('it is not a file');
  if (stats.size > MAX_FILE_BYTES)
    throw new TrackError(`the file is over ${MAX_FILE_BYTES / 1e6} MB. Use fewer points`);
  return readTrackBytes(
    parse(path).base,
    onDisk(() => readFileSync(path)),
  );
}

/** The file's name gives the format and the track's name. */
export function readTrackBytes(fileName: string, bytes: Uint8Array): TrackSource {
  const { name, ext } = parse(fileName);
  const read = READERS[ext.toLowerCase()];
  if (!read) throw new TrackError(`a track file's name must end in one of ${Object.keys(READERS).join(', ')}`);
  const text = legacyHookDecode(bytes);
  if (text.includes('\0')) throw new TrackError('it is not text. From a spreadsheet, save it as CSV');
  return sourceFromOutline(name, read(text));
}

function onDisk<Result>(read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw new TrackError(code === 'ENOENT' ? 'there is no such file' : `it cannot be read (${message})`);
  }
}
