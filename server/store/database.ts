// Opens the results database, and writes nothing to a file before it is known to be sound and ours.
import { DatabaseSync } from 'node:sqlite';
import { MIGRATIONS } from './migrations.ts';

/** "CHIC", in the file's header. */
const APPLICATION_ID = 0x43484943;

/** Another server on this host holds the lock for one commit at a time, and every race here waits while we do. */
const LOCK_WAIT_MS = 250;
/** Before the first race there is no hurry, and the other server may be migrating. */
const OPENING_LOCK_WAIT_MS = 30_000;

const SQLITE_CORRUPT = 11;
const SQLITE_NOTADB = 26;
const DAMAGED = 'Restore a backup, or move the file away to start afresh';

export function openDatabase(path: string, migrations = MIGRATIONS): DatabaseSync {
  let database: DatabaseSync | undefined;
  try {
    database = new DatabaseSync(path, { timeout: OPENING_LOCK_WAIT_MS });
    const version = inspect(database, migrations.length);
    // A rollback journal keeps everything in one file, and opens on a full disk. A write-ahead log does neither.
    database.exec('PRAGMA journal_mode = TRUNCATE; PRAGMA synchronous = FULL');
    if (version < migrations.length) migrate(database, migrations);
    database.exec(`PRAGMA busy_timeout = ${LOCK_WAIT_MS}`);
    return database;
  } catch (error) {
    database?.close();
    const { errcode, message } = error as Error & { errcode?: number };
    const isDamaged = errcode === SQLITE_CORRUPT || errcode === SQLITE_NOTADB;
    const cause = isDamaged ? `it is damaged (${message}). ${DAMAGED}` : message;
    throw new Error(`The results database ${path} was left untouched: ${cause}.`, { cause: error });
  }
}

/** All of `work` is on the disk when this returns, or none of it is. */
export function transaction(database: DatabaseSync, work: () => void): void {
  database.exec('BEGIN IMMEDIATE');
  try {
    work();
    database.exec('COMMIT');
  } finally {
    // SQLite rolls back by itself after some errors, a full disk among them.
    if (database.isTransaction) database.exec('ROLLBACK');
  }
}

/** Returns the file's version. */
function inspect(database: DatabaseSync, newestVersion: number): number {
  // One statement sees one moment, even while another server is creating the file.
  const { owner, version, tables } = database
    .prepare(`SELECT application_id AS owner, user_version AS version, (SELECT count(*) FROM sqlite_schema) AS tables
              FROM pragma_application_id, pragma_user_version`)
    .get() as { owner: number; version: number; tables: number };
  if (version > newestVersion) {
    throw new Error(
      `a newer Chicane wrote it (its version is ${version}, and this one reads up to ${newestVersion}). Upgrade Chicane, or use another data folder`,
    );
  }
  if (tables > 0 && owner !== APPLICATION_ID) throw new Error('another program made it. Use another data folder');
  const verdict = String(database.prepare('PRAGMA quick_check(1)').get()?.quick_check);
  if (verdict !== 'ok') throw new Error(`it is damaged (${verdict.split('\n').at(-1)}). ${DAMAGED}`);
  return version;
}

function migrate(database: DatabaseSync, migrations: readonly string[]): void {
  transaction(database, () => {
    // Read again under the lock: two servers may be starting together.
    const version = Number(database.prepare('PRAGMA user_version').get()?.user_version);
    for (const step of migrations.slice(version)) database.exec(step);
    database.exec(`PRAGMA user_version = ${migrations.length}; PRAGMA application_id = ${APPLICATION_ID}`);
  });
}
