// Each driver's best lap, and each guest name's. Laps compare only on the same layout, physics and rules.
import type { Rules } from '../../../shared/racing/rules/setup.ts';
import { PHYSICS_VERSION } from '../../../shared/racing/sim/version.ts';
import type { BestLap, Board, GhostLap } from '../../../shared/room/http-api.ts';
import type { Database, Tables } from '../database/database.ts';

declare module '../database/database.ts' {
  interface Tables {
    bestLaps: {
      layout: string;
      physics: number;
      rules: Rules;
      name: string;
      driverId: string;
      timeMs: number;
      race: number;
      /** A `Ghost`, as JSON. */
      ghost: string | null;
    };
  }
}

/** The `driverId` of a lap that belongs to nobody. A primary key can't hold null. */
export const NOBODY = '';

/** Keeps the lap if it is its owner's fastest. A tie goes to the earlier one. */
export async function offerBestLap(db: Database, lap: Tables['bestLaps']): Promise<void> {
  await db
    .insertInto('bestLaps')
    .values(lap)
    .onConflict((conflict) =>
      conflict
        .columns(['layout', 'physics', 'rules', 'name', 'driverId'])
        .doUpdateSet({ timeMs: lap.timeMs, race: lap.race, ghost: lap.ghost })
        .where('bestLaps.timeMs', '>', lap.timeMs),
    )
    .execute();
}

export function leaderboardQueries(db: Database) {
  return {
    /** Those that hold laps, the one with the newest first. Each has the name that its track had in that race. */
    all(): Promise<Omit<Board, 'removed'>[]> {
      const newestRaces = db
        .selectFrom('bestLaps')
        .select(({ fn }) => fn.max('race').as('race'))
        .where('physics', '=', PHYSICS_VERSION)
        .groupBy(['layout', 'rules']);
      return db
        .selectFrom('races')
        .select(['track', 'trackTitle', 'rules', 'layout'])
        .where('number', 'in', newestRaces)
        .orderBy('number', 'desc')
        .execute();
    },

    /** Fastest first. */
    async bestLaps(layout: string, rules: Rules, limit: number): Promise<BestLap[]> {
      const laps = await db
        .selectFrom('bestLaps as best')
        .innerJoin('races', 'races.number', 'best.race')
        .select(['name', 'timeMs', 'id as raceId', 'finishedAt'])
        .select(({ fn, val }) => fn<string | null>('nullif', ['driverId', val(NOBODY)]).as('driverId'))
        .select((row) => row('ghost', 'is not', null).as('hasGhost'))
        .where('best.layout', '=', layout)
        .where('best.physics', '=', PHYSICS_VERSION)
        .where('best.rules', '=', rules)
        .orderBy('timeMs')
        .orderBy('race')
        .limit(limit)
        .execute();
      return laps.map((lap) => ({ ...lap, hasGhost: Boolean(lap.hasGhost) }));
    },

    async lapOf(layout: string, rules: Rules, name: string): Promise<GhostLap | null> {
      const lap = await db
        .selectFrom('bestLaps')
        .select(['name', 'timeMs', 'ghost'])
        .where((row) => row.and({ layout, physics: PHYSICS_VERSION, rules, name }))
        .orderBy('timeMs')
        .executeTakeFirst();
      return lap ? { ...lap, ghost: lap.ghost === null ? null : JSON.parse(lap.ghost) } : null;
    },
  };
}
