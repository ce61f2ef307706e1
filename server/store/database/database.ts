// What SQLite and PostgreSQL have in common, as the queries and the migrations see it.
import { CamelCasePlugin, type Dialect, Kysely, sql } from 'kysely';

/** Each table's row. Every subject declares its own tables into this interface. */
// biome-ignore lint/suspicious/noEmptyInterface: a type alias can't be added to.
export interface Tables {}

/** Columns are in snake case in SQL, and in camel case here. On both databases, transactions run one at a time. */
export type Database = Kysely<Tables>;

/** The words in which the two databases' `CREATE TABLE` differ. */
export interface SchemaWords {
  /** A primary key that the database numbers. */
  serialKey: string;
  /** 64 bits, where PostgreSQL's `INTEGER` has 32. */
  bigInteger: string;
  real: string;
  bytes: string;
  /** Follows a table's columns. */
  strict: string;
  /** In place of `strict`, for a table of small rows that has no `serialKey`. */
  strictKeyed: string;
}

/** One step of the schema's history, as SQL statements. */
export type Migration = (words: SchemaWords) => string[];

export interface Schema {
  words: SchemaWords;
  /** 0 for a database that is empty. Throws for one that another program made. */
  readVersion(db: Database): Promise<number>;
  writeVersion(db: Database, version: number): Promise<void>;
}

export interface OpenDatabase {
  db: Database;
  /** Throws if what is written now would not be kept. */
  check(): Promise<void>;
  close(): Promise<void>;
}

/** Both databases limit a statement's parameters: SQLite to 32,766. */
const ROWS_PER_INSERT = 500;

export function connect(dialect: Dialect): Database {
  return new Kysely({ dialect, plugins: [new CamelCasePlugin()] });
}

/** Throws for a database that is newer than `migrations`. */
export async function knownVersion(db: Database, schema: Schema, migrations: readonly Migration[]): Promise<number> {
  const version = await schema.readVersion(db);
  if (version <= migrations.length) return version;
  throw new Error(
    `a newer Chicane wrote it (its version is ${version}, and this one reads up to ${migrations.length}). Upgrade Chicane`,
  );
}

/** Takes every missing step, or none. */
export async function migrate(db: Database, schema: Schema, migrations: readonly Migration[]): Promise<void> {
  if ((await knownVersion(db, schema, migrations)) === migrations.length) return;
  await db.transaction().execute(async (transaction) => {
    // Read again under the lock: two servers may be starting together.
    const version = await knownVersion(transaction, schema, migrations);
    for (const statement of migrations.slice(version).flatMap((step) => step(schema.words))) {
      await sql.raw(statement).execute(transaction);
    }
    await schema.writeVersion(transaction, migrations.length);
  });
}

export function* inBatches<Item>(items: readonly Item[], size = ROWS_PER_INSERT): Generator<Item[]> {
  for (let at = 0; at < items.length; at += size) yield items.slice(at, at + size);
}
