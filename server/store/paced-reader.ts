// SQLite answers on the thread that runs the races. A hundred full grids take longer than a tick to read, so visitors'
// reads go a few races at a time, in one queue, with rests between. However many ask, the races keep most of the thread.
import { setTimeout as sleep } from 'node:timers/promises';
import type { RaceRecord } from '../../shared/room/http-api.ts';
import type { RaceQuery, ResultsTable } from './results-table.ts';

/** About a millisecond's work. */
const RACES_A_TURN = 5;
const REST_PER_WORK = 3;

export class PacedReader {
  readonly #table: ResultsTable;
  #rested: Promise<unknown> = Promise.resolve();

  constructor(table: ResultsTable) {
    this.#table = table;
  }

  /** Newest first. `limit` may be infinite. */
  async *races({ limit, before, track }: RaceQuery): AsyncGenerator<RaceRecord> {
    for (let left = limit; left > 0; left -= RACES_A_TURN) {
      const races = await this.#takeTurn({ limit: Math.min(left, RACES_A_TURN), before, track });
      yield* races;
      if (races.length < RACES_A_TURN) return;
      before = races[RACES_A_TURN - 1].id;
    }
  }

  #takeTurn(query: RaceQuery): Promise<RaceRecord[]> {
    let beganAtMs = 0;
    const turn = this.#rested.then(() => {
      beganAtMs = performance.now();
      return this.#table.list(query);
    });
    const rest = () => sleep(REST_PER_WORK * (performance.now() - beganAtMs));
    this.#rested = turn.then(rest, rest);
    return turn;
  }
}
