import type { Ghost } from '../../shared/racing/replay/ghost.ts';
import type { Result, Scoreboard } from '../../shared/racing/rules/scoreboard.ts';
import type { RaceSetup } from '../../shared/racing/rules/setup.ts';
import type { FinishedRace } from '../store/finished-race.ts';

/**
 * Stores each of a time trial's best laps as it is set, as a result of one car and one lap. So the lap is on the board
 * while its driver drives on, and the trial itself needs no storing.
 */
export class TrialLaps {
  readonly #setup: RaceSetup;
  readonly #store: (lap: FinishedRace) => void;
  /** By slot. */
  readonly #stored = new Map<number, Ghost>();

  constructor(setup: RaceSetup, store: (lap: FinishedRace) => void) {
    this.#setup = setup;
    this.#store = store;
  }

  storeNew({ board, ghosts }: { board: Scoreboard; ghosts: ReadonlyMap<number, Ghost> }): void {
    for (const [slot, ghost] of ghosts) {
      if (this.#stored.get(slot) === ghost) continue;
      this.#stored.set(slot, ghost);
      const { lapMs } = ghost;
      const lap = { timeMs: lapMs, bestLapMs: lapMs, lapsMs: [lapMs] };
      const result: Result = { ...board.entrants[slot], slot, position: 1, status: 'finished', points: 0, ...lap };
      this.#store({
        mode: 'server',
        setup: this.#setup,
        results: [result],
        replay: null,
        ghosts: { [slot]: ghost },
      });
    }
  }
}
