// Copies a data folder into an empty PostgreSQL database: all of it, or nothing. The folder is only read.
import { mkdtempDisposable, readFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { nullIfMissing } from '../../missing-file.ts';
import { pathsIn } from '../data-folder.ts';
import type { Database } from '../database/database.ts';
import { describePostgres, openPostgresForCopying } from '../database/postgres.ts';
import { openSqlite, snapshotSqlite } from '../database/sqlite.ts';
import { MIGRATIONS } from '../migrations.ts';
import { listingsOf, replayIdsIn, replayPath } from '../replays/replay-files.ts';
import { ReplayRows } from '../replays/replay-rows.ts';
import { copyToPostgres, countRows, tablesIn } from './tables.ts';
import { resultsFileIn, TransferError, type Transferred } from './transfer.ts';

export async function copyData(dataDir: string, databaseUrl: string, migrations = MIGRATIONS): Promise<Transferred> {
  await using opened = new AsyncDisposableStack();
  // An older database is migrated in a scratch copy, so the folder still serves the release that wrote it.
  const snapshot = join(opened.use(await mkdtempDisposable(join(tmpdir(), 'chicane-'))).path, 'results.db');
  await snapshotSqlite(resultsFileIn(dataDir), snapshot, migrations);
  const sqlite = opened.adopt(await openSqlite(snapshot, migrations), ({ close }) => close()).db;
  const target = await openPostgresForCopying(databaseUrl, { migrations, migrating: true });
  opened.defer(() => target.db.destroy());

  const to = describePostgres(databaseUrl);
  const tables = await tablesIn(sqlite);
  return await target.db.transaction().execute(async (postgres) => {
    const held = Object.entries(await countRows(postgres, tables)).filter(([, count]) => count > 0);
    if (held.length > 0) {
      const what = held.map(([table, count]) => `${table}: ${count}`).join(', ');
      throw new TransferError(`Nothing was copied, as ${to} holds data already (${what}). Copy into a new database.`);
    }
    await copyToPostgres(sqlite, postgres, tables);
    const replays = await copyReplays(pathsIn(dataDir).replays, postgres);
    return { from: resolve(dataDir), to, rows: await countRows(postgres, tables), replays };
  });
}

async function copyReplays(folder: string, postgres: Database): Promise<number> {
  const rows = new ReplayRows(postgres);
  let copied = 0;
  for (const listing of listingsOf(folder, replayIdsIn(folder))) {
    // A running server may have just deleted it to make room.
    const bytes = await readFile(replayPath(folder, listing.id)).catch(nullIfMissing);
    if (!bytes) continue;
    await rows.write(listing, bytes);
    copied++;
  }
  return copied;
}
