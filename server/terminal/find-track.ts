import { TrackError } from '../../shared/racing/track/check.ts';
import { BUILT_IN_TRACKS } from '../../shared/racing/track/circuits.ts';
import type { TrackSource } from '../../shared/racing/track/track.ts';
import { readTrackFile } from '../track-folder.ts';
import { UsageError } from './usage.ts';

/** A built-in circuit by its name, or else a file. */
export function findTrack(file: string): TrackSource {
  try {
    return BUILT_IN_TRACKS.find(({ name }) => name === file.toLowerCase()) ?? readTrackFile(file);
  } catch (error) {
    throw error instanceof TrackError ? new UsageError(`${file}: ${error.message}`) : error;
  }
}
