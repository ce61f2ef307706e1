import { DROP_GRACE_TICKS } from '../../racing/rules/deadline.ts';
import type { Race } from '../../racing/rules/race.ts';
import { TICK_MS } from '../../racing/sim/time.ts';
import { INPUT_WINDOW_TICKS } from './input-queue.ts';
import type { Viewer } from './viewer.ts';

/** With no new ack for this long, the tab is hidden or the link is dead in one direction or both. */
const UNACKED_MS = 500;
/** A second longer than queued inputs can last, so that nobody can drive a ghost. */
const ABSENT_MS = INPUT_WINDOW_TICKS * TICK_MS + 1000;
/** A lagging driver's round trip must fall this far under the limit, or it would flicker in and out. */
const LAG_RECOVERY = 0.85;

interface Seat {
  slot: number;
  viewer: Viewer | null;
  emptySinceTick: number;
  /** Outlives the connection. */
  heardAtMs: number;
  away: boolean;
  lagging: boolean;
}

/** Watches over the players' seats: marks a driver who lags, ghosts a car that nobody drives, and later retires it. */
export class Attendance {
  readonly #race: Race;
  readonly #lagLimitMs: number;
  readonly #seats: Map<number, Seat>;

  constructor(race: Race, lagLimitMs: number) {
    this.#race = race;
    this.#lagLimitMs = lagLimitMs;
    const slots = [...race.setup.entrants.keys()].filter((slot) => !race.setup.entrants[slot].bot);
    this.#seats = new Map(
      slots.map((slot) => [
        slot,
        { slot, viewer: null, emptySinceTick: 0, heardAtMs: -Infinity, away: false, lagging: false },
      ]),
    );
  }

  /** A newer connection takes the car over from an older one. */
  sit(viewer: Viewer): void {
    const seat = this.#seatOf(viewer);
    if (!seat) return;
    seat.viewer = viewer;
    if (!this.#race.board.scores[seat.slot].connected) this.#race.intervene({ type: 'reconnect', slot: seat.slot });
  }

  leave(viewer: Viewer): void {
    const seat = this.#seatOf(viewer);
    if (seat?.viewer !== viewer) return;
    seat.viewer = null;
    seat.emptySinceTick = this.#race.tick;
    this.#race.intervene({ type: 'disconnect', slot: seat.slot });
  }

  /** The car that a viewer may drive. */
  slotOf(viewer: Viewer): number | null {
    return this.#seatOf(viewer)?.viewer === viewer ? viewer.slot : null;
  }

  isEmpty(slot: number): boolean {
    return this.#seats.get(slot)?.viewer === null;
  }

  review(nowMs: number): void {
    const race = this.#race;
    for (const seat of this.#seats.values()) {
      const { slot, viewer } = seat;
      if (race.board.scores[slot].status !== 'racing') continue;
      const limitMs = this.#lagLimitMs * (seat.lagging ? LAG_RECOVERY : 1);
      const lagging = !viewer || nowMs - viewer.ackedAtMs > UNACKED_MS || (viewer.link.rttMs ?? 0) > limitMs;
      if (lagging !== seat.lagging) race.intervene({ type: 'lag', slot, lagging });
      seat.lagging = lagging;
      if (viewer) seat.heardAtMs = viewer.heardAtMs;
      const away = nowMs - seat.heardAtMs > ABSENT_MS;
      if (away !== seat.away) race.intervene({ type: 'away', slot, away });
      seat.away = away;
      if (!viewer && race.tick - seat.emptySinceTick >= DROP_GRACE_TICKS) {
        race.intervene({ type: 'retire', slot, reason: 'disconnected' });
      }
    }
  }

  #seatOf({ slot }: Viewer): Seat | undefined {
    return slot === null ? undefined : this.#seats.get(slot);
  }
}
