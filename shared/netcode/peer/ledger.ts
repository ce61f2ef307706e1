import { checksum } from '../../protocol/checksum.ts';
import { encodeEvents } from '../../protocol/events.ts';
import type { EventPayload, RaceEvent } from '../../racing/rules/events.ts';
import { Scoreboard } from '../../racing/rules/scoreboard.ts';
import type { RaceSetup } from '../../racing/rules/setup.ts';

/** No honest race has more, so a faulty host cannot fill a peer's memory. */
const MAX_EVENTS = 10_000;

export interface LogSummary {
  eventCount: number;
  digest: number;
}

/** A peer's copy of the race's events. A running checksum lets two peers tell whether one's copy extends the other's. */
export class Ledger {
  readonly #setup: RaceSetup;
  #board: Scoreboard;
  /** Of the first n events, for each n. */
  readonly #digests = [0];

  constructor(setup: RaceSetup) {
    this.#setup = setup;
    this.#board = new Scoreboard(setup);
  }

  get board(): Scoreboard {
    return this.#board;
  }

  get summary(): LogSummary {
    const eventCount = this.#board.log.length;
    return { eventCount, digest: this.#digests[eventCount] };
  }

  /** Whether another copy is this one, or the start of it. */
  startsWith({ eventCount, digest }: LogSummary): boolean {
    return this.#digests[eventCount] === digest;
  }

  append(payload: EventPayload, tick: number): void {
    this.#add({ ...payload, id: this.#board.log.length, tick });
  }

  /**
   * Takes those that come next. With `overrule`, one that differs from the copy's replaces it and all after it,
   * which happens only when a split network has had two hosts.
   */
  merge(events: readonly RaceEvent[], overrule: boolean): void {
    for (const event of events) {
      if (event.id < this.#board.log.length) {
        if (this.#digestWith(event) === this.#digests[event.id + 1]) continue;
        if (!overrule) return;
        this.#truncate(event.id);
      }
      if (event.id === this.#board.log.length) this.#add(event);
    }
  }

  #digestWith(event: RaceEvent): number {
    return checksum(encodeEvents(0, [event]), this.#digests[event.id]);
  }

  #add(event: RaceEvent): void {
    if (this.#board.ended || event.id >= MAX_EVENTS) return;
    this.#digests.push(this.#digestWith(event));
    this.#board.apply(event);
  }

  #truncate(count: number): void {
    const kept = this.#board.log.slice(0, count);
    this.#board = new Scoreboard(this.#setup);
    this.#digests.length = count + 1;
    for (const event of kept) this.#board.apply(event);
  }
}
