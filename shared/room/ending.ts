// A result's status says only `disconnected` or `timeout`. The room knows more, and tells it beside the results.

import { isDeserted } from '../racing/rules/deadline.ts';
import type { Result } from '../racing/rules/scoreboard.ts';
import type { RaceSetup } from '../racing/rules/setup.ts';

/** Why a race ended before its time was up. `skipped`: only bots were racing, and a player asked for the results. */
export type StopReason = 'host' | 'shut-down' | 'no-players' | 'skipped';

/** Why a driver is gone, if not through a lost connection. */
export type Departure = 'left' | 'removed';

export interface Ending {
  /** Null for a race that ran its course. Otherwise a `timeout` in its results means that the car was still racing. */
  stoppedBy: StopReason | null;
  /** By slot, for those whose status is `disconnected`. */
  departures: (Departure | null)[];
}

/** Notes what happens to one race from outside its rules. */
export class EndingRecorder {
  #stoppedBy: StopReason | null = null;
  readonly #departures = new Map<number, Departure | null>();

  /** The first reason stands. */
  stop(reason: StopReason): void {
    this.#stoppedBy ??= reason;
  }

  /** Null is for a driver who is back. A removal stands, and a spectator, who has no slot, is ignored. */
  noteDeparture(slot: number | null, departure: Departure | null): void {
    if (slot !== null && this.#departures.get(slot) !== 'removed') this.#departures.set(slot, departure);
  }

  explain(setup: RaceSetup, results: readonly Result[]): Ending {
    const bySlot = [...results].sort((a, b) => a.slot - b.slot);
    const cutShort = setup.timed || results.some(({ status }) => status === 'timeout');
    return {
      stoppedBy: cutShort ? (this.#stoppedBy ?? (isDeserted(setup, bySlot) ? 'no-players' : null)) : null,
      departures: bySlot.map(({ slot, status }) => (status === 'disconnected' && this.#departures.get(slot)) || null),
    };
  }
}
