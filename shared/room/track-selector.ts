import type { TrackSource } from '../racing/track/track.ts';

/** The caller may change both arrays at any time. */
export interface TrackOptions {
  tracks: readonly TrackSource[];
  /** Names from `tracks`. */
  rotation: readonly string[];
}

/** The track that a room has selected, and the room's place in the rotation. */
export class TrackSelector {
  readonly #options: TrackOptions;
  /** A track may be in the rotation twice, so its name does not say where the room is. -1 is before the first. */
  #rotationIndex: number;
  #source: TrackSource | undefined;

  constructor(options: TrackOptions, name: string) {
    this.#options = options;
    this.#rotationIndex = options.rotation.indexOf(name);
    this.#source = this.#find(name);
  }

  /** As it was when it was selected or last refreshed, even if the server has since replaced or removed it. */
  get source(): TrackSource | undefined {
    return this.#source;
  }

  /** Takes the server's present version of the selected track, `name`, if it still has one. */
  refresh(name: string): void {
    this.#source = this.#find(name) ?? this.#source;
  }

  /** Moves from `current` to `wanted`, by default the next of the rotation. Returns its name, or null if it is unknown. */
  select(current: string, wanted?: string): string | null {
    const { rotation } = this.#options;
    const from = wanted === current ? Math.max(this.#rotationIndex, 0) : this.#rotationIndex + 1;
    const name = wanted ?? rotation[from % rotation.length];
    const source = this.#find(name);
    if (!source) return null;
    if (name !== current) this.#source = source;
    // The rotation goes on from the selected track's next place in it, or else from where it was.
    const place = [...rotation, ...rotation].indexOf(name, from);
    if (place >= 0) this.#rotationIndex = place % rotation.length;
    return name;
  }

  #find(name: string): TrackSource | undefined {
    return this.#options.tracks.find((track) => track.name === name);
  }
}
