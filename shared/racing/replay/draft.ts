// A replay in the pieces in which it was recorded. Taking a draft and moving it to another thread cost next to
// nothing, however long the race was; joining the pieces does not, and is left to that thread.
import type { Replay } from './format.ts';

type List = 'interventions' | 'events' | 'contacts';
type Table = 'inputs' | 'poses';

/** Each list is in pieces that are JSON arrays, and each table in runs of bytes. */
export type ReplayDraft = Omit<Replay, List | Table> & Record<List, string[]> & Record<Table, Uint8Array[]>;

/** Serialising this many takes about a tenth of a millisecond. */
const ITEMS_PER_PIECE = 128;

/** Turns a growing list into JSON a piece at a time. */
export class ListWriter<Item> {
  readonly #items: readonly Item[];
  readonly #pieces: string[] = [];

  constructor(items: readonly Item[]) {
    this.#items = items;
  }

  /** `isFinal` says whether an item, and so all before it, will never change again. */
  advance(isFinal?: (item: Item) => boolean): void {
    const from = this.#pieces.length * ITEMS_PER_PIECE;
    const to = from + ITEMS_PER_PIECE;
    if (to > this.#items.length || isFinal?.(this.#items[to - 1]) === false) return;
    this.#pieces.push(JSON.stringify(this.#items.slice(from, to)));
  }

  pieces(): string[] {
    return [...this.#pieces, JSON.stringify(this.#items.slice(this.#pieces.length * ITEMS_PER_PIECE))];
  }
}

export function buffersOf({ inputs, poses }: ReplayDraft): ArrayBuffer[] {
  return [...inputs, ...poses].map(({ buffer }) => buffer as ArrayBuffer);
}

export function assembleReplay(draft: ReplayDraft): Replay {
  const list = (pieces: string[]) => pieces.flatMap((piece) => JSON.parse(piece));
  return {
    ...draft,
    interventions: list(draft.interventions),
    events: list(draft.events),
    contacts: list(draft.contacts),
    inputs: joinBytes(draft.inputs),
    poses: joinBytes(draft.poses),
  };
}

function joinBytes(pieces: Uint8Array[]): Uint8Array {
  const bytes = new Uint8Array(pieces.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const piece of pieces) {
    bytes.set(piece, at);
    at += piece.length;
  }
  return bytes;
}
