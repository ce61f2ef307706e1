import { BUILT_IN_TRACKS } from '../shared/racing/track/circuits.ts';
import type { TrackSource } from '../shared/racing/track/track.ts';
import { namesOf, SettingsError } from './config/resolve.ts';
import type { Log } from './log.ts';
import { loadTrackFolder } from './track-folder.ts';

/** The track that someone means by `typed`: capitals make no difference, so the file Monza.csv answers to Monza. */
export function trackCalled(tracks: readonly TrackSource[], typed: string): TrackSource | undefined {
  const plain = (name: string) => name.normalize().toLowerCase();
  return tracks.find(({ name }) => plain(name) === plain(typed));
}

/** The built-in tracks and the host's own. A file that can't be raced stops the start only if the rotation needs it. */
export function loadTracks(folder: string, rotation: readonly string[], log: Log): TrackSource[] {
  const { tracks: own, noted, refused } = loadTrackFolder(folder);
  for (const { file, notes } of noted) log.info({ file, notes }, 'a track was read with notes');
  for (const { file, reason } of refused) log.warn({ file, reason }, 'a track was refused');
  const tracks = [...BUILT_IN_TRACKS, ...own];
  const names = tracks.map(({ name }) => name);
  const unknown = rotation.filter((name) => !trackCalled(tracks, name));
  if (unknown.length > 0) {
    throw new SettingsError(
      `The rotation names ${unknown.join(', ')}, but the tracks here are ${names.join(', ')}. ` +
        `Correct ${namesOf('tracks')}, or put the track's file in ${folder}.`,
    );
  }
  return tracks;
}
