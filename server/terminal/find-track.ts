import { TrackError } from '../../shared/racing/track/check.ts';
import { BUILT_IN_TRACKS } from '../../shared/racing/track/circuits.ts';
import { type ImportedTrack, type ImportOptions, importTrack } from '../../shared/racing/track/import/import-track.ts';
import type { TrackSource } from '../../shared/racing/track/track.ts';
import { writeTrackFile } from '../../shared/racing/track/track-file.ts';
import { importTrackFile } from '../track-folder.ts';
import { UsageError } from './usage.ts';

const builtInTrack = (typed: string) => BUILT_IN_TRACKS.find(({ name }) => name === typed.toLowerCase());

/** A built-in circuit by its name, or else a file. */
export function findTrack(file: string): TrackSource {
  return builtInTrack(file) ?? importNamedTrack(file, {}).source;
}

/** As `findTrack`, with the importer's options and notes. */
export function importNamedTrack(file: string, options: ImportOptions): ImportedTrack {
  try {
    const builtIn = builtInTrack(file);
    return builtIn ? importTrack(writeTrackFile(builtIn), `${file}.json`, options) : importTrackFile(file, options);
  } catch (error) {
    throw error instanceof TrackError ? new UsageError(`${file}: ${error.message}`) : error;
  }
}
