// Kysely over `node:sqlite`. Nothing is written to a file before it is known to be intact and Chicane's.
import { statSync } from 'node:fs';
import { DatabaseSync, type SQLInputValue } from 'node:sqlite';
import { CompiledQuery, type DatabaseConnection, type SqliteDatabase, SqliteDialect, SqliteDriver, sql } from 'kysely';
import { explain, SQLITE_CORRUPT, StoreError } from '../errors.ts';
import { MIGRATIONS } from '../migrations.ts';
import {
  connect,
  type Database,
  knownVersion,
  type Migration,
  migrate,
  type OpenDatabase,
  type Schema,
} from './database.ts';

/** "CHIC", in the file's header. */
const APPLICATION_ID = 0x43484943;
/** Another server on this host holds the lock only for one commit. Kept short, since the wait blocks every query. */
const LOCK_WAIT_MS = 500;
/** Before the first race there is no hurry, and the other server may be migrating. */
const OPENING_LOCK_WAIT_MS = 30_000;

const SCHEMA: Schema = {
  words: {
    serialKey: 'INTEGER PRIMARY KEY',
    bigInteger: 'INTEGER',
    real: 'REAL',
    bytes: 'BLOB',
    strict: 'STRICT',
    strictKeyed: 'STRICT, WITHOUT ROWID',
  },
  async readVersion(db) {
    // One statement sees one moment, even while another server is creating the file.
    const { rows } = await sql<{ owner: number; version: number; tables: number }>`
      SELECT application_id AS owner, user_version AS version, (SELECT count(*) FROM sqlite_schema) AS tables
      FROM pragma_application_id, pragma_user_version`.execute(db);
    const [{ owner, version, tables }] = rows;
    if (tables > 0 && owner !== APPLICATION_ID) throw new Error('another program made it. Use another data folder');
    return version;
  },
  async writeVersion(db, version) {
    await sql`PRAGMA user_version = ${sql.lit(version)}`.execute(db);
    await sql`PRAGMA application_id = ${sql.lit(APPLICATION_ID)}`.execute(db);
  },
};

export async function openSqlite(path: string, migrations = MIGRATIONS): Promise<OpenDatabase> {
  const { file, db } = await openCheckedFile(path, { readOnly: false }, async (db) => {
    await knownVersion(db, SCHEMA, migrations);
    await sql`PRAGMA synchronous = FULL`.execute(db);
    await migrate(db, SCHEMA, migrations);
  });
  file.exec(`PRAGMA busy_timeout = ${LOCK_WAIT_MS}`);
  // With a write-ahead log no outside reader holds up a commit. Each commit is also copied to the main file at once.
  trySwitchingJournal(file, 'WAL');
  file.exec('PRAGMA wal_autocheckpoint = 1');
  const { ino } = statSync(path);
  return {
    db,
    async check() {
      // SQLite would go on committing to a file that no longer has a name.
      const now = statSync(path, { throwIfNoEntry: false });
      if (now?.ino !== ino || now.size === 0) {
        throw new StoreError('results.db was removed, emptied or replaced while the server ran. Restart the server');
      }
    },
    async close() {
      // At rest the database is one file, which opens even on a disk that is full.
      trySwitchingJournal(file, 'DELETE');
      await db.destroy();
    },
  };
}

/** Opens a database of any known version, and never changes it. */
export async function readSqlite(path: string, migrations: readonly Migration[]): Promise<Database> {
  return (await openCheckedFile(path, { readOnly: true }, (db) => knownVersion(db, SCHEMA, migrations))).db;
}

/** Writes the database at `path`, as it stands at one moment, to a new file. A server may be using it. */
export async function snapshotSqlite(path: string, copyPath: string, migrations: readonly Migration[]): Promise<void> {
  const db = await readSqlite(path, migrations);
  await sql`VACUUM INTO ${copyPath}`.execute(db).finally(() => db.destroy());
}

async function openCheckedFile(
  path: string,
  options: { readOnly: boolean },
  prepare: (db: Database) => Promise<unknown>,
) {
  let file: DatabaseSync | undefined;
  try {
    file = new DatabaseSync(path, { ...options, timeout: OPENING_LOCK_WAIT_MS });
    const verdict = String(file.prepare('PRAGMA quick_check(1)').get()?.quick_check);
    if (verdict !== 'ok') throw Object.assign(new Error(verdict.split('\n').at(-1)), { errcode: SQLITE_CORRUPT });
    const db = connect(dialectOver(file));
    await prepare(db);
    return { file, db };
  } catch (error) {
    file?.close();
    throw new Error(`The results database ${path} was left untouched: ${explain(error).message}.`, { cause: error });
  }
}

/** A switch needs the file to itself, and some room on the disk. Either journal is safe, so failing is no fault. */
function trySwitchingJournal(file: DatabaseSync, mode: 'WAL' | 'DELETE'): void {
  try {
    file.exec(`PRAGMA journal_mode = ${mode}`);
  } catch (error) {
    if (!Object.hasOwn(error as Error, 'errcode')) throw error;
  }
}

/** Takes the write lock at the start, so that what a transaction has read still holds when it writes. */
class ImmediateDriver extends SqliteDriver {
  override async beginTransaction(connection: DatabaseConnection): Promise<void> {
    await connection.executeQuery(CompiledQuery.raw('BEGIN IMMEDIATE'));
  }
}

function dialectOver(file: DatabaseSync): SqliteDialect {
  const database: SqliteDatabase = {
    get inTransaction() {
      return file.isTransaction;
    },
    close: () => file.close(),
    prepare(text) {
      const statement = file.prepare(text);
      return {
        reader: statement.columns().length > 0,
        all: (values) => statement.all(...(values as SQLInputValue[])),
        run: (values) => statement.run(...(values as SQLInputValue[])),
        iterate: (values) => statement.iterate(...(values as SQLInputValue[])),
      };
    },
  };
  return Object.assign(new SqliteDialect({ database }), { createDriver: () => new ImmediateDriver({ database }) });
}
