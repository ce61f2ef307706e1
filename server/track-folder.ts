// A host's own circuits: one file each, in the data folder's `tracks/`.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { legacyHookDecode } from '@exodus/bytes/encoding.js';
import { TrackError } from '../shared/racing/track/check.ts';
import { RESERVED_TRACKS } from '../shared/racing/track/circuits.ts';
import {
  type ImportedTrack,
  type ImportOptions,
  importTrack,
  MAX_FILE_BYTES,
} from '../shared/racing/track/import/import-track.ts';
import type { TrackSource } from '../shared/racing/track/track.ts';

/** Each is built at start-up, and listed in every lobby. */
const MAX_TRACKS = 200;

/** What Windows, macOS and office programs leave beside a file. */
const SYSTEM_FILE = /^(\.|~\$|thumbs\.db$|desktop\.ini$)/i;

interface TrackFolder {
  tracks: TrackSource[];
  /** What was joined, dropped, moved or assumed, for each file where anything was. */
  noted: { file: string; notes: string[] }[];
  refused: { file: string; reason: string }[];
}

/** A file that cannot be raced never keeps the others from loading. A missing folder is an empty one. */
export function loadTrackFolder(dir: string): TrackFolder {
  const folder: TrackFolder = { tracks: [], noted: [], refused: [] };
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
    for (const file of files.filter((name) => !SYSTEM_FILE.test(name)).sort()) {
      attempt(file, () => {
        const { source, notes } = readNewTrack(join(dir, file), folder.tracks);
        folder.tracks.push(source);
        if (notes.length > 0) folder.noted.push({ file, notes });
      });
    }
  });
  return folder;
}

function readNewTrack(path: string, loaded: readonly TrackSource[]): ImportedTrack {
  if (loaded.length >= MAX_TRACKS) throw new TrackError(`the folder may hold at most ${MAX_TRACKS} tracks`);
  const imported = importTrackFile(path);
  const { source } = imported;
  if (![...RESERVED_TRACKS, ...loaded].some(({ name }) => name === source.name)) return imported;
  throw new TrackError(`there is already a track named "${source.name}". Rename the file`);
}

/** Throws a `TrackError` for a file that cannot be read or raced. */
export function importTrackFile(path: string, options?: ImportOptions): ImportedTrack {
  const stats = onDisk(() => statSync(path));
  if (!stats.isFile()) throw new TrackError('it is not a file');
  if (stats.size > MAX_FILE_BYTES)
    throw new TrackError(`it is over ${MAX_FILE_BYTES / 1e6} MB. Export fewer laps or points`);
  const bytes = onDisk(() => readFileSync(path));
  return importTrack(legacyHookDecode(bytes), basename(path), options);
}

function onDisk<Result>(read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw new TrackError(code === 'ENOENT' ? 'there is no such file' : `it cannot be read (${message})`);
  }
}
