// This server's copy of the published tracks, which follows the database.
import type { Backend } from './backend.ts';
import type { Publication, PublishedTrack } from './subjects/published-tracks.ts';

export class PublishedTrackList {
  readonly #queries: Backend['publishedTracks'];
  #tracks: readonly PublishedTrack[] = [];
  #onChange: (tracks: readonly PublishedTrack[]) => void = () => {};
  #refreshes: Promise<unknown> = Promise.resolve();

  constructor(queries: Backend['publishedTracks']) {
    this.#queries = queries;
  }

  /** Calls `listener` now, and after each change by any server on the same database. */
  follow(listener: (tracks: readonly PublishedTrack[]) => void): void {
    this.#onChange = listener;
    listener(this.#tracks);
  }

  /** Once this resolves, the listener knows of the track. */
  async put(name: string, json: unknown): Promise<Publication> {
    const publication = await this.#queries.put(name, json);
    await this.refresh();
    return publication;
  }

  /** False if there was no such track. */
  async remove(name: string): Promise<boolean> {
    const wasPublished = await this.#queries.remove(name);
    await this.refresh();
    return wasPublished;
  }

  /** Refreshes run one at a time, so that a list which was read before a write can't undo it. */
  refresh(): Promise<void> {
    const refreshed = this.#refreshes.then(() => this.#read());
    this.#refreshes = Promise.allSettled([refreshed]).then(() => {});
    return refreshed;
  }

  /** An unchanged track stays the same object, by which its geometry and racing line are cached. */
  async #read(): Promise<void> {
    const known = new Map(this.#tracks.map((track) => [track.source.name, track]));
    const tracks: PublishedTrack[] = [];
    for (const { name, revision } of await this.#queries.revisions()) {
      const track = known.get(name)?.revision === revision ? known.get(name) : await this.#queries.find(name);
      if (track) tracks.push(track);
    }
    if (tracks.length === known.size && tracks.every((track, index) => track === this.#tracks[index])) return;
    this.#tracks = tracks;
    this.#onChange(tracks);
  }
}
