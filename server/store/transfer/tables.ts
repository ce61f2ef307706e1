// Copies rows between the two databases. It asks SQLite what tables there are, so a new one needs no code here.
import { type Kysely, sql } from 'kysely';
import type { Database } from '../database/database.ts';

type Row = Record<string, unknown>;
type AnyDatabase = Kysely<Record<string, Row>>;

/** Replays are files on one side and rows on the other, so they are copied separately. */
const REPLAY_TABLES = ['replays', 'replay_parts'];
/** Few enough for a wide table's parameters, and for rows that are large. */
const ROWS_AT_ONCE = 200;

/** Without the camel-case plugin, so names are those of SQL. */
const untyped = (db: Database) => db.withoutPlugins() as unknown as AnyDatabase;

/** Each table comes after those that it refers to. */
export async function tablesIn(sqlite: Database): Promise<string[]> {
  const { rows } = await sql<{ name: string; parent: string | null }>`
    SELECT tables.name, keys."table" AS parent
    FROM sqlite_schema AS tables LEFT JOIN pragma_foreign_key_list(tables.name) AS keys
    WHERE tables.type = 'table' AND tables.name NOT GLOB 'sqlite_*'`.execute(sqlite);
  const [entered, ordered] = [new Set(REPLAY_TABLES), [] as string[]];
  const visit = (table: string | null) => {
    if (table === null || entered.has(table)) return;
    entered.add(table);
    for (const { name, parent } of rows) if (name === table) visit(parent);
    ordered.push(table);
  };
  for (const { name } of rows) visit(name);
  return ordered;
}

export async function countRows(db: Database, tables: readonly string[]): Promise<Record<string, number>> {
  const counts: Record<string, number> = {};
  for (const table of tables) {
    const { rows } = await sql<{ count: number }>`SELECT count(*) AS count FROM ${sql.id(table)}`.execute(untyped(db));
    counts[table] = rows[0].count;
  }
  return counts;
}

export async function copyToPostgres(sqlite: Database, postgres: Database, tables: readonly string[]): Promise<void> {
  for (const table of tables) {
    const batch: Row[] = [];
    const flush = () => insert(postgres, table, batch.splice(0));
    for await (const row of untyped(sqlite).selectFrom(table).selectAll().stream()) {
      if (batch.push(row) === ROWS_AT_ONCE) await flush();
    }
    await flush();
    await continueNumbering(postgres, table);
  }
}

/** `postgres` must be a transaction, as a cursor lives in one. */
export async function copyToSqlite(postgres: Database, sqlite: Database, tables: readonly string[]): Promise<void> {
  const source = untyped(postgres);
  // PostgreSQL gives rows in no order, so one may come before another of its own table that it refers to.
  await sql`PRAGMA defer_foreign_keys = ON`.execute(sqlite);
  for (const table of tables) {
    await sql`DECLARE copied CURSOR FOR SELECT * FROM ${sql.id(table)}`.execute(source);
    for (let count = ROWS_AT_ONCE; count === ROWS_AT_ONCE; ) {
      const { rows } = await sql<Row>`FETCH ${sql.lit(ROWS_AT_ONCE)} FROM copied`.execute(source);
      await insert(sqlite, table, rows);
      count = rows.length;
    }
    await sql`CLOSE copied`.execute(source);
  }
}

async function insert(db: Database, table: string, rows: Row[]): Promise<void> {
  if (rows.length > 0) await untyped(db).insertInto(table).values(rows).execute();
}

/** PostgreSQL's counter for a `serialKey` takes no notice of rows that came with their numbers. */
async function continueNumbering(postgres: Database, table: string): Promise<void> {
  const { rows } = await sql<{ name: string }>`
    SELECT column_name AS name FROM information_schema.columns
    WHERE table_schema = current_schema() AND table_name = ${table} AND is_identity = 'YES'`.execute(postgres);
  for (const { name } of rows) {
    await sql`SELECT setval(pg_get_serial_sequence(${table}, ${name}), max(${sql.id(name)})) FROM ${sql.id(table)}`.execute(
      untyped(postgres),
    );
  }
}
