import { nextSequence } from './sequence.ts';

/** Numbers the packets that go out, and remembers something about each until it is answered or too old. */
export class SentLog<Note> {
  readonly #entries: ({ sequence: number; note: Note } | undefined)[];
  #next = 0;

  /** `capacity` must be a power of two, to line up across the wrap. */
  constructor(capacity: number) {
    this.#entries = new Array(capacity);
  }

  /** Returns the packet's sequence number. */
  add(note: Note): number {
    const sequence = this.#next;
    this.#entries[sequence % this.#entries.length] = { sequence, note };
    this.#next = nextSequence(sequence);
    return sequence;
  }

  /** Each note is given out once, so a doubled or invented answer finds nothing. */
  take(sequence: number): Note | undefined {
    const index = sequence % this.#entries.length;
    const entry = this.#entries[index];
    if (entry?.sequence !== sequence) return undefined;
    this.#entries[index] = undefined;
    return entry.note;
  }
}
