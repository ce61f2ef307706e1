// Chicane's own track file: JSON that holds a source's points exactly, with their heights and banks.
import { checkTrackSource, TrackError } from './check.ts';
import type { TrackSource } from './track.ts';

const FORMAT = 'chicane-track';
const TRACK_FILE_VERSION = 1;

/** One point a line, so that the file can be edited and compared. The track's name is the file's, and is not stored. */
export function writeTrackFile({ title, points }: TrackSource): string {
  return `{
  "format": "${FORMAT}",
  "version": ${TRACK_FILE_VERSION},
  "title": ${JSON.stringify(title)},
  "points": [
${points.map((point) => `    [${point.join(', ')}]`).join(',\n')}
  ]
}
`;
}

/** Tells a file that `writeTrackFile` wrote without parsing it, whatever its name. */
export function startsAsTrackFile(text: string): boolean {
  return new RegExp(`^\\s*\\{\\s*"format":\\s*"${FORMAT}"`).test(text);
}

export function isTrackFile(json: unknown): boolean {
  return Object(json).format === FORMAT;
}

/** `naming` gives the track's name, and its title if the file has none. Throws a `TrackError`. */
export function readTrackFile(json: unknown, naming: Pick<TrackSource, 'name' | 'title'>): TrackSource {
  const { version, title = naming.title, points }: Record<string, unknown> = Object(json);
  if (typeof version === 'number' && version > TRACK_FILE_VERSION) {
    throw new TrackError(
      `it is a track file of version ${version}, and this Chicane reads version ${TRACK_FILE_VERSION}. Upgrade Chicane`,
    );
  }
  if (version !== TRACK_FILE_VERSION) throw new TrackError(`its "version" must be the number ${TRACK_FILE_VERSION}`);
  return checkTrackSource({ name: naming.name, title, points });
}
