import { MAX_TRACK_NAME_LENGTH, TrackError } from '../check.ts';
import type { TrackSource } from '../track.ts';

/** A file's name gives its track's name, and its title if the file holds no other. */
export function namingFrom(fileName: string): Pick<TrackSource, 'name' | 'title'> {
  const stem = fileName.replace(/(?<=.)\.[^.]*$/, '');
  const words = oneLine(stem.toLowerCase()).match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}_]*/gu);
  if (!words) throw new TrackError("the file's name must hold a letter or a digit, since it names the track");
  return { name: words.join('-'), title: oneLine(stem) };
}

export function oneLine(text: string): string {
  const line = text.normalize().replace(/[\p{Cc}\s]+/gu, ' ');
  // The cut may split a surrogate pair.
  return line
    .trim()
    .slice(0, MAX_TRACK_NAME_LENGTH)
    .replace(/\p{Cs}/gu, '')
    .trim();
}
