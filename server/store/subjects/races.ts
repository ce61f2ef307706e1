// Races, with each car's entry and each of its laps.
import type { Generated } from 'kysely';
import { classify } from '../../../shared/racing/rules/penalties.ts';
import { kindOfSession, type SessionKind } from '../../../shared/racing/rules/setup.ts';
import type { ListedRace, RaceEntry, RaceRecord } from '../../../shared/room/http-api.ts';
import { type Database, inBatches } from '../database/database.ts';
import type { StampedRace } from '../finished-race.ts';
import { layoutOf } from '../layout.ts';
import type { ReplayStore } from '../replays/replay-store.ts';
import { driverOfResult, isNameOwned } from './drivers.ts';
import { NOBODY, offerBestLap } from './leaderboards.ts';
import { penaltiesIn } from './penalties.ts';
import { countForRound } from './rounds.ts';

type RaceHeader = Omit<RaceRecord, 'selfReported' | 'entries'>;

declare module '../database/database.ts' {
  interface Tables {
    races: RaceHeader & { number: Generated<number>; layout: string; physics: number };
    entries: Omit<RaceEntry, 'bot' | 'bestLapMs' | 'lapsMs' | 'invalidLaps' | 'penalties' | 'asRaced'> & {
      race: number;
      bot: number;
    };
    laps: { race: number; position: number; lap: number; timeMs: number; valid: number; ranked: number };
  }
}

export interface RaceQuery {
  limit: number;
  /** Only races older than the one with this id. */
  before?: string;
  track?: string;
  /** Only those that the driver with this id was in. */
  driver?: string;
  /** Every kind if absent. */
  kind?: SessionKind;
}

/** Stores all of a race or none. A race that is there already is left alone, so a commit in doubt can be repeated. */
export function addRace(database: Database, stamped: StampedRace): Promise<void> {
  const { id, finishedAt, physics, mode, setup, results, ghosts, unranked } = stamped;
  const { track, rules, laps } = setup;
  const layout = layoutOf(track);
  const kind = kindOfSession(setup);
  return database.transaction().execute(async (db) => {
    const added = await db
      .insertInto('races')
      .values({ id, finishedAt, kind, mode, rules, track: track.name, trackTitle: track.title, layout, physics, laps })
      .onConflict((conflict) => conflict.column('id').doNothing())
      .returning('number')
      .executeTakeFirst();
    if (!added) return;
    const race = added.number;
    if (stamped.round) await countForRound(db, stamped.round, race, finishedAt);
    for (const result of results) {
      const { slot, position, colour, bot, status, timeMs, points, lapsMs, bestLapMs } = result;
      const { invalidLaps = [], cutPenaltyMs = 0 } = result;
      const holder = stamped.keyHolders?.[slot];
      const driver = holder && (await driverOfResult(db, result.name, holder));
      const { id: driverId = null, name = result.name } = driver ?? {};
      const gridPosition = setup.timed ? null : slot + 1;
      await db
        .insertInto('entries')
        .values({
          race,
          position,
          name,
          driverId,
          colour,
          bot: Number(bot),
          status,
          timeMs,
          points,
          gridPosition,
          cutPenaltyMs,
        })
        .execute();
      // A leaderboard holds only players' laps that the server timed itself, and no guest's under a driver's name.
      const isRanked = mode === 'server' && !unranked && !bot && (driverId !== null || !(await isNameOwned(db, name)));
      const lapRows = lapsMs.map((timeMs, index) => ({
        race,
        position,
        lap: index + 1,
        timeMs,
        ranked: Number(isRanked),
        valid: Number(!invalidLaps.includes(index)),
      }));
      for (const rows of inBatches(lapRows)) await db.insertInto('laps').values(rows).execute();
      if (isRanked && bestLapMs !== null) {
        const ghost = ghosts?.[slot] ? JSON.stringify(ghosts[slot]) : null;
        await offerBestLap(db, {
          layout,
          physics,
          rules,
          name,
          driverId: driverId ?? NOBODY,
          timeMs: bestLapMs,
          race,
          ghost,
        });
      }
    }
  });
}

export function raceQueries(db: Database, replays: ReplayStore) {
  const headers = db
    .selectFrom('races')
    .select(['number', 'id', 'finishedAt', 'kind', 'mode', 'rules', 'track', 'trackTitle', 'laps']);

  async function withEntries(races: (RaceHeader & { number: number })[]): Promise<ListedRace[]> {
    if (races.length === 0) return [];
    const numbers = races.map(({ number }) => number);
    const entries = await entriesOf(db, numbers);
    const withReplay = await replays.existing(races.map(({ id }) => id));
    return races.map(({ number, ...race }) => ({
      ...race,
      selfReported: race.mode === 'p2p',
      entries: classify(entries.get(number) ?? []),
      hasReplay: withReplay.includes(race.id),
    }));
  }

  return {
    async find(id: string): Promise<ListedRace | undefined> {
      return (await withEntries(await headers.where('id', '=', id).execute()))[0];
    },

    /** Newest first. */
    async list({ limit, before, track, driver, kind }: RaceQuery): Promise<ListedRace[]> {
      let query = headers.orderBy('number', 'desc').limit(limit);
      if (track !== undefined) query = query.where('track', '=', track);
      if (kind !== undefined) query = query.where('kind', '=', kind);
      if (driver !== undefined) {
        query = query.where('number', 'in', db.selectFrom('entries').select('race').where('driverId', '=', driver));
      }
      if (before !== undefined) {
        query = query.where('number', '<', db.selectFrom('races').select('number').where('id', '=', before));
      }
      return withEntries(await query.execute());
    },
  };
}

/** By race number, from first place to last as raced. */
async function entriesOf(db: Database, races: number[]): Promise<Map<number, RaceEntry[]>> {
  const rows = await db
    .selectFrom('entries')
    .select(['race', 'position', 'name', 'colour', 'bot', 'status', 'timeMs', 'points', 'gridPosition', 'cutPenaltyMs'])
    .select('driverId')
    .where('race', 'in', races)
    .orderBy('position')
    .execute();
  const laps = await db.selectFrom('laps').selectAll().where('race', 'in', races).orderBy('lap').execute();
  const lapsByCar = Map.groupBy(laps, ({ race, position }) => `${race} ${position}`);
  const penaltiesOf = await penaltiesIn(db, races);
  const entries = new Map(races.map((race) => [race, [] as RaceEntry[]]));
  for (const { race, ...entry } of rows) {
    const own = lapsByCar.get(`${race} ${entry.position}`) ?? [];
    const lapsMs = own.map(({ timeMs }) => timeMs);
    const validMs = lapsMs.filter((_, index) => own[index].valid);
    const invalidLaps = [...own.keys()].filter((index) => !own[index].valid);
    const bestLapMs = validMs.length > 0 ? Math.min(...validMs) : null;
    const penalties = penaltiesOf(race, entry.position);
    entries.get(race)?.push({ ...entry, bot: entry.bot === 1, bestLapMs, lapsMs, invalidLaps, penalties });
  }
  return entries;
}
