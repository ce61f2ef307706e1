// The tracks that a server offers: the built-in ones, the files of its data folder, and those published to its database.
import { buildTrack } from '../shared/racing/track/build.ts';
import { BUILT_IN_TRACKS } from '../shared/racing/track/circuits.ts';
import type { TrackSource } from '../shared/racing/track/track.ts';
import type { TrackListing } from '../shared/room/http-api.ts';
import { namesOf, SettingsError } from './config/resolve.ts';
import type { Log } from './log.ts';
import { layoutOf } from './store/layout.ts';
import type { Store } from './store/store.ts';
import type { PublishedTrack } from './store/subjects/published-tracks.ts';
import { loadTrackFolder } from './track-folder.ts';

/** Capitals make no difference to a name, so the file Monza.csv answers to Monza. */
export function plainName(typed: string): string {
  return typed.normalize().toLowerCase();
}

/** The track that someone means by `typed`. */
export function trackCalled(tracks: readonly TrackSource[], typed: string): TrackSource | undefined {
  return tracks.find(({ name }) => plainName(name) === plainName(typed));
}

export class TrackCatalog {
  readonly #tracks: TrackSource[] = [];
  readonly #rotation: string[] = [];
  readonly #fixed: readonly TrackSource[];
  readonly #wantedRotation: readonly string[];
  readonly #log: Log;
  #listings: readonly TrackListing[] = [];

  /** A file that can't be raced stops the start only if the rotation needs it. */
  constructor(store: Pick<Store, 'tracksFolder' | 'publishedTracks'>, rotation: readonly string[], log: Log) {
    const { tracks: own, noted, refused } = loadTrackFolder(store.tracksFolder);
    for (const { file, notes } of noted) log.info({ file, notes }, 'a track was read with notes');
    for (const { file, reason } of refused) log.warn({ file, reason }, 'a track was refused');
    this.#fixed = [...BUILT_IN_TRACKS, ...own];
    this.#wantedRotation = rotation;
    this.#log = log;
    store.publishedTracks.follow((published) => this.#update(published));

    const unknown = rotation.filter((name) => !trackCalled(this.#tracks, name));
    if (unknown.length > 0) {
      const names = this.#tracks.map(({ name }) => name);
      throw new SettingsError(
        `The rotation names ${unknown.join(', ')}, but the tracks here are ${names.join(', ')}. ` +
          `Correct ${namesOf('tracks')}, or put the track's file in ${store.tracksFolder}.`,
      );
    }
  }

  /** Always the same array, which changes as tracks are published and removed. A source in it never changes. */
  get tracks(): readonly TrackSource[] {
    return this.#tracks;
  }

  /** The names of quick play's tracks, in order. Like `tracks`, it is one array that is kept up to date. */
  get rotation(): readonly string[] {
    return this.#rotation;
  }

  get listings(): readonly TrackListing[] {
    return this.#listings;
  }

  /** Where two have one name, the host's own wins: a published track over a file, and a file over a built-in. */
  #update(published: readonly PublishedTrack[]): void {
    const byName = new Map<string, { source: TrackSource; lengthM: number; revision?: string }>();
    for (const source of this.#fixed) byName.set(source.name, { source, lengthM: buildTrack(source).lengthM });
    for (const track of published) {
      const { name } = track.source;
      if (byName.has(name)) this.#log.warn({ track: name }, 'a published track hides another of the same name');
      byName.set(name, track);
    }
    const entries = [...byName.values()];
    const tracks = entries.map(({ source }) => source);
    // Hashed as they arrive, so that no request has to hash them all.
    for (const source of tracks) layoutOf(source);
    const wanted = this.#wantedRotation.flatMap((typed) => trackCalled(tracks, typed) ?? []);
    this.#tracks.splice(0, Infinity, ...tracks);
    this.#rotation.splice(0, Infinity, ...(wanted.length > 0 ? wanted : tracks).map(({ name }) => name));
    this.#listings = entries.map(({ source: { name, title }, ...rest }) => ({ name, title, ...rest }));
  }
}
