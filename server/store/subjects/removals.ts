// The host takes a lap or a result away. Whoever loses a best lap gets their next best on the board.
import type { Database, Tables } from '../database/database.ts';
import type { ReplayStore } from '../replays/replay-store.ts';
import { NOBODY, offerBestLap } from './leaderboards.ts';

type BoardRow = Omit<Tables['bestLaps'], 'ghost'>;

/** The laps that may stand on a row of a leaderboard. */
function lapsFor(db: Database, { layout, physics, rules, name, driverId }: BoardRow) {
  return db
    .selectFrom('laps')
    .innerJoin('entries', (join) =>
      join.onRef('entries.race', '=', 'laps.race').onRef('entries.position', '=', 'laps.position'),
    )
    .innerJoin('races', 'races.number', 'laps.race')
    .select(['laps.race', 'laps.position', 'laps.lap', 'laps.timeMs'])
    .where((row) => row.and({ layout, physics, rules, name, mode: 'server', bot: 0, valid: 1, ranked: 1 }))
    .where((row) => (driverId === NOBODY ? row('driverId', 'is', null) : row('driverId', '=', driverId)))
    .orderBy('laps.timeMs')
    .orderBy('laps.race')
    .limit(1);
}

/** The next best lap has no ghost, as only a board's own laps keep one. */
async function promoteNextBest(db: Database, row: BoardRow): Promise<void> {
  const next = await lapsFor(db, row).executeTakeFirst();
  if (next) await offerBestLap(db, { ...row, timeMs: next.timeMs, race: next.race, ghost: null });
}

function boardRowsOf(db: Database, raceId: string) {
  return db
    .selectFrom('bestLaps')
    .select(['layout', 'physics', 'rules', 'name', 'driverId', 'timeMs', 'race'])
    .where('race', '=', db.selectFrom('races').select('number').where('id', '=', raceId));
}

export function removalQueries(database: Database, replays: ReplayStore) {
  return {
    /** The lap stays in its race. False if that name has no lap from that race on a leaderboard. */
    removeBestLap(raceId: string, name: string): Promise<boolean> {
      return database.transaction().execute(async (db) => {
        const row = await boardRowsOf(db, raceId).where('name', '=', name).executeTakeFirst();
        if (!row) return false;
        const { race, driverId } = row;
        const lap = await lapsFor(db, row).where('laps.race', '=', race).executeTakeFirstOrThrow();
        await db
          .updateTable('laps')
          .set({ ranked: 0 })
          .where((at) => at.and({ race, position: lap.position, lap: lap.lap }))
          .execute();
        await db
          .deleteFrom('bestLaps')
          .where((at) => at.and({ race, name, driverId }))
          .execute();
        await promoteNextBest(db, row);
        return true;
      });
    },

    /** With its laps, penalties and replay. False if there is no such race. */
    async removeRace(id: string): Promise<boolean> {
      const wasThere = await database.transaction().execute(async (db) => {
        const rows = await boardRowsOf(db, id).execute();
        const { numDeletedRows } = await db.deleteFrom('races').where('id', '=', id).executeTakeFirstOrThrow();
        for (const row of rows) await promoteNextBest(db, row);
        return numDeletedRows > 0;
      });
      if (wasThere) await replays.remove([id]);
      return wasThere;
    },
  };
}
