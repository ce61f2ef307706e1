// What a driver has done, and the host's list of drivers.
import { sql } from 'kysely';
import { PHYSICS_VERSION } from '../../../shared/racing/sim/version.ts';
import type { DriverLap, DriverListing } from '../../../shared/room/drivers.ts';
import { foldName } from '../../../shared/room/names.ts';
import type { Database } from '../database/database.ts';

export function careerQueries(db: Database) {
  return {
    /** One for each leaderboard that the driver is on, by track. */
    async bestLaps(driverId: string): Promise<DriverLap[]> {
      const laps = await db
        .selectFrom('bestLaps as own')
        .innerJoin('races', 'races.number', 'own.race')
        .select(['track', 'trackTitle', 'own.layout', 'own.rules', 'own.timeMs', 'id as raceId'])
        .select(({ selectFrom }) =>
          selectFrom('bestLaps as other')
            .select(({ fn }) => fn.countAll().as('count'))
            .whereRef('other.layout', '=', 'own.layout')
            .whereRef('other.physics', '=', 'own.physics')
            .whereRef('other.rules', '=', 'own.rules')
            .where(sql<boolean>`(other.time_ms, other.race) < (own.time_ms, own.race)`)
            .as('ahead'),
        )
        .where('own.driverId', '=', driverId)
        .where('own.physics', '=', PHYSICS_VERSION)
        .orderBy('trackTitle')
        .orderBy('own.race', 'desc')
        .execute();
      return laps.map(({ ahead, ...lap }) => ({ ...lap, rank: Number(ahead) + 1 }));
    },

    /** Those whose names hold `text`: the banned first, and then the newest. */
    async search(text: string, limit: number): Promise<DriverListing> {
      const pattern = `%${foldName(text).replace(/[!%_]/g, '!$&')}%`;
      const matching = db.selectFrom('drivers').where(sql<boolean>`folded_name LIKE ${pattern} ESCAPE '!'`);
      const drivers = await matching
        .select(['id', 'name', 'createdAt', 'bannedAt'])
        .orderBy(sql`banned_at IS NULL`)
        .orderBy('createdAt', 'desc')
        .orderBy('id')
        .limit(limit)
        .execute();
      const { total } = await matching.select(({ fn }) => fn.countAll().as('total')).executeTakeFirstOrThrow();
      return { drivers, total: Number(total) };
    },
  };
}
