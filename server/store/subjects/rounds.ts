// Championships' rounds: their plans, their progress, and which stored race is the result of each session.
import type { Selectable } from 'kysely';
import { classify, isDisqualified } from '../../../shared/racing/rules/penalties.ts';
import { CHAMPIONSHIP_LIMITS } from '../../../shared/room/championship/api.ts';
import {
  afterBreak,
  type Round,
  type RoundPlan,
  type RoundProgress,
  type RoundSession,
} from '../../../shared/room/championship/round.ts';
import { randomCode } from '../../rooms/room-codes.ts';
import type { Database, Tables } from '../database/database.ts';
import { penaltiesIn } from './penalties.ts';

declare module '../database/database.ts' {
  interface Tables {
    rounds: Omit<RoundPlan & RoundProgress, 'sessions' | 'held'> & {
      code: string;
      championshipId: string;
      /** Orders a championship's rounds. A round that is removed leaves a gap. */
      place: number;
      /** `SessionPlan[]`, as JSON. */
      sessions: string;
      held: number;
    };
    roundResults: { code: string; session: number; race: number };
  }
}

export function fromRow({ place, sessions, held, ...row }: Selectable<Tables['rounds']>) {
  return { ...row, sessions: JSON.parse(sessions) as RoundPlan['sessions'], held: held === 1 };
}

export function roundRowsOf(db: Database, championshipId: string) {
  return db.selectFrom('rounds').selectAll().where('championshipId', '=', championshipId).orderBy('place').execute();
}

const roundRow = (db: Database, code: string) =>
  db.selectFrom('rounds').selectAll().where('code', '=', code).executeTakeFirst();
const update = (db: Database, code: string, change: Partial<Tables['rounds']>) =>
  db.updateTable('rounds').set(change).where('code', '=', code).execute();

/** Gives the new round's code, or null if the championship has all the rounds it may. `db` must be a transaction. */
export async function appendRound(db: Database, championshipId: string, plan: RoundPlan): Promise<string | null> {
  const others = await roundRowsOf(db, championshipId);
  if (others.length >= CHAMPIONSHIP_LIMITS.rounds) return null;
  let code = randomCode('round');
  while (await roundRow(db, code)) code = randomCode('round');
  const place = (others.at(-1)?.place ?? 0) + 1;
  const progress = { session: 0, dueAt: null, held: 0, restarts: 0 };
  await db
    .insertInto('rounds')
    .values({ code, championshipId, place, ...plan, sessions: JSON.stringify(plan.sessions), ...progress })
    .execute();
  return code;
}

/** Call it in the transaction that stores the race, so that the result and the round's progress commit together. */
export async function countForRound(
  db: Database,
  { code, session, restarts }: RoundSession,
  race: number,
  finishedAt: string,
) {
  const round = await roundRow(db, code);
  if (round?.restarts !== restarts || round.session > session) return;
  await db.insertInto('roundResults').values({ code, session, race }).execute();
  await update(db, code, { session: session + 1, dueAt: afterBreak(Date.parse(finishedAt)) });
}

/** The results of these rounds' sessions in order, each classified, and without its laps. */
export async function resultsOfRounds(db: Database, codes: string[]) {
  if (codes.length === 0) return [];
  const results = await db
    .selectFrom('roundResults')
    .innerJoin('races', 'races.number', 'roundResults.race')
    .select(['code', 'session', 'race', 'id as raceId', 'kind'])
    .where('code', 'in', codes)
    .orderBy('session')
    .execute();
  if (results.length === 0) return [];
  const races = results.map(({ race }) => race);
  const rows = await db
    .selectFrom('entries')
    .select(['race', 'position', 'driverId', 'name', 'status', 'timeMs'])
    .where('race', 'in', races)
    .orderBy('position')
    .execute();
  const penaltiesOf = await penaltiesIn(db, races);
  const penalised = rows.map((row) => ({ ...row, penalties: penaltiesOf(row.race, row.position) }));
  const byRace = Map.groupBy(penalised, ({ race }) => race);
  return results.map(({ race, ...result }) => ({ ...result, entries: classify(byRace.get(race) ?? []) }));
}

export function roundQueries(database: Database) {
  return {
    async find(code: string): Promise<Round | undefined> {
      const row = await roundRow(database, code);
      if (!row) return undefined;
      const { championshipId: id } = row;
      const championship = await database
        .selectFrom('championships')
        .select('name')
        .where('id', '=', id)
        .executeTakeFirst();
      if (!championship) return undefined;
      const rounds = await roundRowsOf(database, id);
      const roster = await database.selectFrom('rosters').select('driverId').where('championshipId', '=', id).execute();
      const last = (await resultsOfRounds(database, [code])).findLast(({ kind }) => kind !== 'practice');
      return {
        ...fromRow(row),
        number: rounds.findIndex((round) => round.code === code) + 1,
        championshipName: championship.name,
        roster: roster.map(({ driverId }) => driverId),
        gridOrder: (last?.entries ?? []).filter((entry) => !isDisqualified(entry)).map(({ name }) => name),
      };
    },

    /** The id of the championship that a stored race counts for. */
    async championshipOf(raceId: string): Promise<string | undefined> {
      const found = await database
        .selectFrom('races')
        .innerJoin('roundResults', 'roundResults.race', 'races.number')
        .innerJoin('rounds', 'rounds.code', 'roundResults.code')
        .select('championshipId')
        .where('races.id', '=', raceId)
        .executeTakeFirst();
      return found?.championshipId;
    },

    /** False if one of its sessions has been run. */
    async replan(code: string, plan: RoundPlan): Promise<boolean> {
      const { numUpdatedRows } = await database
        .updateTable('rounds')
        .set({ ...plan, sessions: JSON.stringify(plan.sessions), dueAt: null })
        .where((row) => row.and({ code, session: 0 }))
        .executeTakeFirstOrThrow();
      return numUpdatedRows > 0;
    },

    async setStart(code: string, { held, dueAt }: Pick<RoundProgress, 'held' | 'dueAt'>): Promise<void> {
      await update(database, code, { held: Number(held), dueAt });
    },

    /** Goes back to that session. Its result and those after it stay stored, and no longer count. */
    restart(code: string, { session, held, dueAt }: Omit<RoundProgress, 'restarts'>): Promise<void> {
      return database.transaction().execute(async (db) => {
        const restarts = ((await roundRow(db, code))?.restarts ?? 0) + 1;
        await db.deleteFrom('roundResults').where('code', '=', code).where('session', '>=', session).execute();
        await update(db, code, { session, held: Number(held), dueAt, restarts });
      });
    },

    async remove(code: string): Promise<void> {
      await database.deleteFrom('rounds').where('code', '=', code).execute();
    },
  };
}
