// Drivers, and the hashes of their keys. A driver has several keys once the host has put them on a roster.
import type { DriverRecord, KeyedDriver } from '../../../shared/room/drivers.ts';
import { cleanName, foldName } from '../../../shared/room/names.ts';
import type { Database } from '../database/database.ts';
import { hashOfKey, newKey } from '../driver-keys.ts';
import type { KeyHolder } from '../finished-race.ts';
import { newId } from '../ids.ts';

declare module '../database/database.ts' {
  interface Tables {
    drivers: DriverRecord & { foldedName: string; revision: number };
    driverKeys: { hash: string; driverId: string };
  }
}

export interface DriverRevision extends DriverRecord {
  /** Each change gives its driver a higher number than any has had, so a server can ask for what is new to it. */
  revision: number;
  keyHashes: string[];
}

const RECORD = ['id', 'name', 'createdAt', 'bannedAt'] as const;
/** Few enough that taking them in delays no tick. */
export const REVISIONS_PER_READ = 500;

const records = (db: Database) => db.selectFrom('drivers').select(RECORD);
const named = (db: Database, name: string) => records(db).where('foldedName', '=', foldName(name)).executeTakeFirst();
const withId = (db: Database, id: string) => records(db).where('id', '=', id).executeTakeFirst();
const withKeyHash = (db: Database, hash: string) =>
  records(db).innerJoin('driverKeys', 'driverId', 'id').where('hash', '=', hash).executeTakeFirst();

async function nextRevision(db: Database): Promise<number> {
  const newest = await db.selectFrom('drivers').select('revision').orderBy('revision', 'desc').limit(1).execute();
  return (newest[0]?.revision ?? 0) + 1;
}

async function insert(db: Database, name: string): Promise<DriverRecord> {
  const driver = { id: newId(), name, createdAt: new Date().toISOString(), bannedAt: null };
  const row = { ...driver, foldedName: foldName(name), revision: await nextRevision(db) };
  await db.insertInto('drivers').values(row).execute();
  return driver;
}

async function revise(db: Database, id: string, change: Partial<DriverRecord & { foldedName: string }> = {}) {
  const revised = { ...change, revision: await nextRevision(db) };
  return db.updateTable('drivers').set(revised).where('id', '=', id).returning(RECORD).executeTakeFirst();
}

async function issueKey(db: Database, driver: DriverRecord): Promise<KeyedDriver> {
  const key = newKey();
  await db
    .insertInto('driverKeys')
    .values({ hash: hashOfKey(key), driverId: driver.id })
    .execute();
  await revise(db, driver.id);
  return { ...driver, key };
}

/**
 * Gives a new key to the driver of that name, who is created if there is none. Keys that they have go on working.
 * `db` must be a transaction.
 */
export async function enrolDriver(db: Database, wanted: string): Promise<KeyedDriver> {
  const name = cleanName(wanted);
  return issueKey(db, (await named(db, name)) ?? (await insert(db, name)));
}

/** Whom a result belongs to. A key that is nobody's takes the name, if that is free. `db` must be a transaction. */
export async function driverOfResult(db: Database, name: string, { driverId, keyHash }: KeyHolder) {
  const known = await (driverId ? withId(db, driverId) : withKeyHash(db, keyHash));
  if (known || (await isNameOwned(db, name))) return known;
  const driver = await insert(db, name);
  await db
    .insertInto('driverKeys')
    .values({ hash: keyHash, driverId: driver.id })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
  return driver;
}

export async function isNameOwned(db: Database, name: string): Promise<boolean> {
  return (await named(db, name)) !== undefined;
}

/** Whatever takes an id gives undefined if there is no such driver. */
export function driverQueries(database: Database) {
  const writing = <Value>(work: (db: Database) => Promise<Value>) => database.transaction().execute(work);
  return {
    find: (id: string): Promise<DriverRecord | undefined> => withId(database, id),

    enrol: (name: string) => writing((db) => enrolDriver(db, name)),

    /** Every earlier key stops working. */
    reissue: (id: string) =>
      writing(async (db) => {
        await db.deleteFrom('driverKeys').where('driverId', '=', id).execute();
        const driver = await withId(db, id);
        return driver && issueKey(db, driver);
      }),

    /** Their results and best laps take the new name too. */
    rename: (id: string, wanted: string) =>
      writing(async (db): Promise<DriverRecord | 'taken' | undefined> => {
        const name = cleanName(wanted);
        if (((await named(db, name))?.id ?? id) !== id) return 'taken';
        const driver = await revise(db, id, { name, foldedName: foldName(name) });
        if (!driver) return undefined;
        await db.updateTable('entries').set({ name }).where('driverId', '=', id).execute();
        await db.updateTable('bestLaps').set({ name }).where('driverId', '=', id).execute();
        return driver;
      }),

    setBanned: (id: string, banned: boolean) =>
      writing((db) => revise(db, id, { bannedAt: banned ? new Date().toISOString() : null })),

    /** The first `REVISIONS_PER_READ` drivers to have changed after that revision, oldest change first. */
    async revisedAfter(revision: number): Promise<DriverRevision[]> {
      const drivers = await records(database)
        .select('revision')
        .where('revision', '>', revision)
        .orderBy('revision')
        .limit(REVISIONS_PER_READ)
        .execute();
      if (drivers.length === 0) return [];
      const ids = drivers.map(({ id }) => id);
      const keys = await database.selectFrom('driverKeys').selectAll().where('driverId', 'in', ids).execute();
      const byDriver = Map.groupBy(keys, ({ driverId }) => driverId);
      return drivers.map((driver) => ({
        ...driver,
        keyHashes: byDriver.get(driver.id)?.map(({ hash }) => hash) ?? [],
      }));
    },
  };
}
