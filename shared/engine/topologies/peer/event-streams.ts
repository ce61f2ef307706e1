import { type LogEntry, MAX_EVENTS_PER_MESSAGE } from '../../../protocol/peer-message.ts';

interface Stream<Event> {
  /** How many of the author's events are in the room's log. */
  confirmed: number;
  /** Those that follow, so far known only from their author. */
  pending: Event[];
}

/**
 * A peer's copy of a match's events. Each player is the only author of its own, and numbers them from 0. An event is
 * pending from when its author tells of it until it appears in the room's log, whose version always stands. So every
 * peer ends with the same events, whatever an author told it.
 */
export class EventStreams<Event> {
  /** The room's log, as far as it has arrived. */
  readonly log: LogEntry<Event>[] = [];
  /** Rises with every change. */
  revision = 0;
  readonly #streams = new Map<number, Stream<Event>>();

  /** Every author's pending events, each author's in order. */
  *pending(): Generator<{ author: number; event: Event }> {
    for (const [author, { pending }] of this.#streams) for (const event of pending) yield { author, event };
  }

  /** As many of an author's pending events as fit in a message. */
  pendingOf(author: number): { firstId: number; events: Event[] } {
    const { confirmed, pending } = this.#streamOf(author);
    return { firstId: confirmed, events: pending.slice(0, MAX_EVENTS_PER_MESSAGE) };
  }

  /** Adds an event of this peer's own, and returns its id. */
  append(author: number, event: Event): number {
    const { confirmed, pending } = this.#streamOf(author);
    this.revision++;
    return confirmed + pending.push(event) - 1;
  }

  /** Rewrites an event of this peer's own, if it is still pending. */
  amend(author: number, id: number, change: (event: Event) => Event): void {
    const stream = this.#streamOf(author);
    stream.pending = stream.pending.map((event, index) => (stream.confirmed + index === id ? change(event) : event));
    this.revision++;
  }

  /** Takes an author's word. Events that would leave a gap are ignored, since the room's log will bring them. */
  receive(author: number, firstId: number, events: readonly Event[]): void {
    const { confirmed, pending } = this.#streamOf(author);
    for (const [offset, event] of events.entries()) {
      const index = firstId + offset - confirmed;
      if (index >= 0 && index <= pending.length && index < MAX_EVENTS_PER_MESSAGE) pending[index] = event;
    }
    this.revision++;
  }

  /** Takes part of the room's log, which is sent again from its start after a reconnection. */
  confirm(firstIndex: number, entries: readonly LogEntry<Event>[]): void {
    for (const [offset, entry] of entries.entries()) {
      if (firstIndex + offset !== this.log.length) continue;
      this.log.push(entry);
      this.revision++;
      if (entry.author === null) continue;
      const stream = this.#streamOf(entry.author);
      stream.confirmed++;
      stream.pending.shift();
    }
  }

  #streamOf(author: number): Stream<Event> {
    const stream = this.#streams.get(author) ?? { confirmed: 0, pending: [] };
    this.#streams.set(author, stream);
    return stream;
  }
}
