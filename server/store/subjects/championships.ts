// Championships and their rosters. Standings are never stored: each reading computes them from results and penalties.
import {
  CHAMPIONSHIP_LIMITS,
  type Championship,
  type ChampionshipListing,
  type ChampionshipRound,
  type ChampionshipSettings,
  type CreatedChampionship,
  type EnrolledDriver,
  type NewChampionship,
} from '../../../shared/room/championship/api.ts';
import { nextStartMs, type RoundPlan } from '../../../shared/room/championship/round.ts';
import { type Competitor, standingsOf } from '../../../shared/room/championship/standings.ts';
import { foldName } from '../../../shared/room/names.ts';
import type { Database } from '../database/database.ts';
import type { KeyHolder } from '../finished-race.ts';
import { newId } from '../ids.ts';
import { driverOfResult, enrolDriver } from './drivers.ts';
import { appendRound, fromRow, resultsOfRounds, roundRowsOf } from './rounds.ts';

declare module '../database/database.ts' {
  interface Tables {
    /** `points` is JSON. */
    championships: { id: string; name: string; points: string; createdAt: string };
    rosters: { championshipId: string; driverId: string };
  }
}

function rosterOf(db: Database, id: string): Promise<Competitor[]> {
  return db
    .selectFrom('rosters')
    .innerJoin('drivers', 'drivers.id', 'rosters.driverId')
    .select(['driverId', 'name'])
    .where('championshipId', '=', id)
    .execute()
    .then((roster) => roster.sort((a, b) => a.name.localeCompare(b.name)));
}

async function hasPlaceFor(db: Database, id: string, name: string): Promise<boolean> {
  const others = (await rosterOf(db, id)).filter((driver) => foldName(driver.name) !== foldName(name));
  return others.length < CHAMPIONSHIP_LIMITS.drivers;
}

function putOnRoster(db: Database, championshipId: string, driverId: string) {
  return db
    .insertInto('rosters')
    .values({ championshipId, driverId })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

async function enrol(db: Database, championshipId: string, wanted: string): Promise<EnrolledDriver> {
  const { id: driverId, name, key } = await enrolDriver(db, wanted);
  await putOnRoster(db, championshipId, driverId);
  return { driverId, name, key };
}

export function championshipQueries(database: Database) {
  const writing = <Value>(work: (db: Database) => Promise<Value>) => database.transaction().execute(work);
  return {
    /** Newest first. */
    list(): Promise<ChampionshipListing[]> {
      return database.selectFrom('championships').select(['id', 'name']).orderBy('createdAt', 'desc').execute();
    },

    async find(id: string): Promise<Championship | undefined> {
      const row = await database.selectFrom('championships').selectAll().where('id', '=', id).executeTakeFirst();
      if (!row) return undefined;
      const points: number[] = JSON.parse(row.points);
      const drivers = await rosterOf(database, id);
      const planned = (await roundRowsOf(database, id)).map(fromRow);
      const codes = planned.map(({ code }) => code);
      const results = Map.groupBy(await resultsOfRounds(database, codes), ({ code }) => code);
      const rounds = planned.map((round): ChampionshipRound => {
        const { code, track, startsAt, held, session: sessionsRun } = round;
        const sessions = round.sessions.map((plan, index) => {
          const { raceId = null, entries = [] } = results.get(code)?.find(({ session }) => session === index) ?? {};
          const penalties = entries.flatMap(({ name, penalties }) => penalties.map((given) => ({ name, ...given })));
          return { ...plan, raceId, penalties };
        });
        const dueAtMs = nextStartMs(round, Date.now());
        const dueAt = dueAtMs === null ? null : new Date(dueAtMs).toISOString();
        return { code, track, startsAt, sessions, sessionsRun, held, dueAt };
      });
      const raced = codes.map((code) =>
        (results.get(code) ?? []).flatMap(({ kind, entries }) => (kind === 'race' ? entries : [])),
      );
      return { id, name: row.name, points, drivers, standings: standingsOf(drivers, raced, points), rounds };
    },

    create: ({ name, points, drivers, rounds }: NewChampionship) =>
      writing(async (db) => {
        const id = newId();
        const created: CreatedChampionship = { id, drivers: [], rounds: [] };
        await db
          .insertInto('championships')
          .values({ id, name, points: JSON.stringify(points), createdAt: new Date().toISOString() })
          .execute();
        for (const driver of drivers) created.drivers.push(await enrol(db, id, driver));
        for (const round of rounds) {
          const code = await appendRound(db, id, round);
          if (code) created.rounds.push({ code });
        }
        return created;
      }),

    async change(id: string, { name, points }: ChampionshipSettings): Promise<void> {
      await database
        .updateTable('championships')
        .set({ name, points: JSON.stringify(points) })
        .where('id', '=', id)
        .execute();
    },

    /** Its races and its drivers stay. */
    async remove(id: string): Promise<void> {
      await database.deleteFrom('championships').where('id', '=', id).execute();
    },

    addRound: (id: string, plan: RoundPlan) => writing((db) => appendRound(db, id, plan)),

    /** A driver who is on the roster already gets a further key. */
    enrol: (id: string, name: string) =>
      writing(async (db) => ((await hasPlaceFor(db, id, name)) ? enrol(db, id, name) : 'full')),

    /** Puts a player on the roster under the key that they hold, which makes them a driver if they were none. */
    admit: (id: string, name: string, holder: KeyHolder) =>
      writing(async (db) => {
        if (!(await hasPlaceFor(db, id, name))) return 'full';
        const driver = await driverOfResult(db, name, holder);
        if (!driver) return 'name-taken';
        await putOnRoster(db, id, driver.id);
        return 'admitted';
      }),

    /** False if the driver was not on the roster. */
    async dropDriver(championshipId: string, driverId: string): Promise<boolean> {
      const { numDeletedRows } = await database
        .deleteFrom('rosters')
        .where((row) => row.and({ championshipId, driverId }))
        .executeTakeFirstOrThrow();
      return numDeletedRows > 0;
    },
  };
}
