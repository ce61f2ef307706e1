// Writes the store, as it stands at one moment, to a new data folder. Servers may be running, and are not held up.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { cp, mkdir, rename, rm, utimes } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { nullIfMissing } from '../../missing-file.ts';
import { pathsIn, UNFINISHED, writeDurably } from '../data-folder.ts';
import type { Database } from '../database/database.ts';
import { describePostgres, openPostgresForCopying } from '../database/postgres.ts';
import { openSqlite, readSqlite, snapshotSqlite } from '../database/sqlite.ts';
import { MIGRATIONS } from '../migrations.ts';
import { replayIdsIn, replayPath } from '../replays/replay-files.ts';
import { ReplayRows } from '../replays/replay-rows.ts';
import { PART_BYTES } from '../replays/replay-store.ts';
import type { StoreSettings } from '../thread/messages.ts';
import { copyToSqlite, countRows, tablesIn } from './tables.ts';
import { resultsFileIn, TransferError, type Transferred } from './transfer.ts';

/** Leaves `folder` empty if it throws. The database is named last, so a backup that was killed has no results.db. */
export async function backUp(
  { dataDir, databaseUrl }: Omit<StoreSettings, 'replayStorageMb'>,
  folder: string,
  migrations = MIGRATIONS,
): Promise<Transferred> {
  if (existsSync(folder) && (!statSync(folder).isDirectory() || readdirSync(folder).length > 0)) {
    throw new TransferError(`${resolve(folder)} is not an empty folder. Give each backup a new one.`);
  }
  if (databaseUrl === null) resultsFileIn(dataDir);
  const [source, copy] = [pathsIn(dataDir), pathsIn(folder)];
  const unfinished = copy.database + UNFINISHED;
  await mkdir(copy.replays, { recursive: true });
  try {
    // Before the database, so that a race which moves there meanwhile is in one or both.
    for (const name of ['waiting', 'tracks'] as const) await copyFiles(source[name], copy[name]);
    if (databaseUrl === null) {
      await snapshotSqlite(source.database, unfinished, migrations);
      // After the database, since a replay is written before its race.
      for (const id of replayIdsIn(source.replays)) {
        await copyFiles(replayPath(source.replays, id), replayPath(copy.replays, id));
      }
    } else {
      await dumpPostgres(databaseUrl, unfinished, copy.replays, migrations);
    }
    const written = await readSqlite(unfinished, migrations);
    const rows = await countRows(written, await tablesIn(written)).finally(() => written.destroy());
    await rename(unfinished, copy.database);
    const from = databaseUrl === null ? resolve(dataDir) : describePostgres(databaseUrl);
    return { from, to: resolve(folder), rows, replays: replayIdsIn(copy.replays).length };
  } catch (error) {
    for (const name of readdirSync(folder)) await rm(join(folder, name), { recursive: true });
    throw error;
  }
}

/** Skips what is not there: a folder that was never made, or a file that a server has just deleted. */
async function copyFiles(from: string, to: string): Promise<void> {
  if (!existsSync(from)) return;
  if (statSync(from, { throwIfNoEntry: false })?.isDirectory()) {
    await mkdir(to);
    for (const name of readdirSync(from)) await copyFiles(join(from, name), join(to, name));
  } else {
    await cp(from, to, { dereference: true, preserveTimestamps: true }).catch(nullIfMissing);
  }
}

async function dumpPostgres(url: string, file: string, replayFolder: string, migrations = MIGRATIONS): Promise<void> {
  await using opened = new AsyncDisposableStack();
  const { db, version } = await openPostgresForCopying(url, { migrations });
  opened.defer(() => db.destroy());
  if (version === 0) throw new TransferError(`No Chicane server has used the database ${describePostgres(url)}.`);
  const sqlite = opened.adopt(await openSqlite(file, migrations.slice(0, version)), ({ close }) => close()).db;
  const tables = await tablesIn(sqlite);
  const snapshot = db.transaction().setIsolationLevel('repeatable read').setAccessMode('read only');
  await snapshot.execute(async (postgres) => {
    await sqlite.transaction().execute((sqlite) => copyToSqlite(postgres, sqlite, tables));
    await dumpReplays(postgres, replayFolder);
  });
}

async function dumpReplays(postgres: Database, folder: string): Promise<void> {
  const rows = new ReplayRows(postgres);
  for (const { id, size, storedAt } of await postgres.selectFrom('replays').selectAll().execute()) {
    async function* parts() {
      for (let part = 0; part * PART_BYTES < size; part++) {
        const bytes = await rows.readPart(id, part);
        if (!bytes) throw new Error(`Part ${part} of the replay ${id} is missing from the database.`);
        yield bytes;
      }
    }
    await writeDurably(replayPath(folder, id), parts());
    await utimes(replayPath(folder, id), new Date(storedAt), new Date(storedAt));
  }
}
