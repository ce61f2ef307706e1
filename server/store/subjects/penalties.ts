// Stewards' penalties. They lie beside a result, whose own rows never change.
import { MAX_PENALTIES_PER_RESULT, type Penalty } from '../../../shared/racing/rules/penalties.ts';
import type { Database } from '../database/database.ts';

declare module '../database/database.ts' {
  interface Tables {
    /** `position` is the entry's as raced. A null `addMs` is a disqualification. */
    penalties: Pick<Penalty, 'id' | 'reason' | 'atMs' | 'givenAt'> & {
      race: number;
      position: number;
      addMs: number | null;
    };
  }
}

/** Reads the penalties of these races, and gives a look-up by race number and position as raced. */
export async function penaltiesIn(
  db: Database,
  races: number[],
): Promise<(race: number, position: number) => Penalty[]> {
  const rows = await db
    .selectFrom('penalties')
    .selectAll()
    .where('race', 'in', races)
    .orderBy('givenAt')
    .orderBy('id')
    .execute();
  const byEntry = Map.groupBy(rows, ({ race, position }) => `${race} ${position}`);
  return (race, position) =>
    (byEntry.get(`${race} ${position}`) ?? []).map(({ id, addMs, reason, atMs, givenAt }) => ({
      id,
      ...(addMs === null ? { disqualify: true as const } : { addMs }),
      reason,
      atMs,
      givenAt,
    }));
}

export function penaltyQueries(database: Database) {
  const raceNumber = (raceId: string) => database.selectFrom('races').select('number').where('id', '=', raceId);
  return {
    /** `position` is the entry's as raced. */
    add(raceId: string, position: number, { id, addMs, reason, atMs, givenAt }: Penalty) {
      return database.transaction().execute(async (db) => {
        const found = await db.selectFrom('races').select('number').where('id', '=', raceId).executeTakeFirst();
        if (!found) return 'no-race';
        const race = found.number;
        const given = await db.selectFrom('penalties').select('id').where('race', '=', race).execute();
        if (given.length >= MAX_PENALTIES_PER_RESULT) return 'too-many';
        await db
          .insertInto('penalties')
          .values({ id, race, position, addMs: addMs ?? null, reason, atMs, givenAt })
          .execute();
        return 'added';
      });
    },

    /** False if that race has no such penalty. */
    async remove(raceId: string, id: string): Promise<boolean> {
      const { numDeletedRows } = await database
        .deleteFrom('penalties')
        .where('id', '=', id)
        .where('race', '=', raceNumber(raceId))
        .executeTakeFirstOrThrow();
      return numDeletedRows > 0;
    },
  };
}
