import { DROP_GRACE_TICKS } from '../../racing/rules/deadline.ts';
import type { Race } from '../../racing/rules/race.ts';
import type { Viewer } from './viewer.ts';

/** A hidden tab or a dead link. Shorter gaps are ridden out on the last input. */
const SILENT_MS = 500;
/** A ghost's lag must fall this far under the limit, or it would flicker in and out. */
const LAG_RECOVERY = 0.85;

interface Seat {
  slot: number;
  viewer: Viewer | null;
  emptySinceTick: number;
  away: boolean;
}

/** Watches over the players' seats: ghosts a car whose driver cannot react, and retires one whose driver is gone. */
export class Attendance {
  readonly #race: Race;
  readonly #lagLimitMs: number;
  readonly #seats: Map<number, Seat>;

  constructor(race: Race, lagLimitMs: number) {
    this.#race = race;
    this.#lagLimitMs = lagLimitMs;
    const slots = [...race.setup.entrants.keys()].filter((slot) => !race.setup.entrants[slot].bot);
    this.#seats = new Map(slots.map((slot) => [slot, { slot, viewer: null, emptySinceTick: 0, away: false }]));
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
      const limitMs = this.#lagLimitMs * (seat.away ? LAG_RECOVERY : 1);
      const away = !viewer || nowMs - viewer.heardAtMs > SILENT_MS || (viewer.link.rttMs ?? 0) > limitMs;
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
