// Replays, with the oldest deleted past a total size. The table `replays` lists them, so no write looks at them all.
import { type Database, inBatches, type Tables } from '../database/database.ts';

/** A replay is read in parts of this size, so that a download holds little memory. PostgreSQL's rows depend on it. */
export const PART_BYTES = 64 * 1024;

declare module '../database/database.ts' {
  interface Tables {
    replays: { id: string; size: number; storedAt: string };
    /** Empty in SQLite, whose replays are files. */
    replayParts: { id: string; part: number; bytes: Uint8Array };
  }
}

export type ReplayListing = Tables['replays'];

/** Where the bytes are: in files beside SQLite, or in PostgreSQL's rows. */
export interface ReplayMedium {
  /** Stores the bytes, and then or with them the listing. Repeating it changes nothing. */
  write(listing: ReplayListing, bytes: Uint8Array): Promise<void>;
  /** In bytes, or null for a replay that is not there. */
  sizeOf(id: string): Promise<number | null>;
  /** Parts count from 0. Null if the replay is not there. */
  readPart(id: string, part: number): Promise<Uint8Array | null>;
  /** Called before the listings are deleted. */
  remove(ids: string[]): Promise<void>;
}

const EVICTED_AT_ONCE = 100;
/** Adding up the sizes reads every listing, so it is done no more often. Other servers' replays count from then. */
const RECOUNT_MS = 60_000;

export async function listReplays(db: Database, listings: readonly ReplayListing[]): Promise<number> {
  let added = 0;
  for (const rows of inBatches(listings)) {
    const insert = db
      .insertInto('replays')
      .values(rows)
      .onConflict((conflict) => conflict.doNothing());
    added += Number((await insert.executeTakeFirstOrThrow()).numInsertedOrUpdatedRows);
  }
  return added;
}

export async function unlistReplays(db: Database, ids: readonly string[]): Promise<void> {
  for (const batch of inBatches(ids)) await db.deleteFrom('replays').where('id', 'in', batch).execute();
}

export class ReplayStore {
  readonly #db: Database;
  readonly #medium: ReplayMedium;
  readonly #limitBytes: number;
  #totalBytes = 0;
  #countedAtMs = -Infinity;

  constructor(db: Database, medium: ReplayMedium, limitBytes: number) {
    this.#db = db;
    this.#medium = medium;
    this.#limitBytes = limitBytes;
  }

  /** False for a replay that alone is over the limit. */
  async add(id: string, bytes: Uint8Array): Promise<boolean> {
    if (bytes.length > this.#limitBytes) return false;
    const addedBytes = (await this.#medium.sizeOf(id)) === null ? bytes.length : 0;
    await this.makeRoom(addedBytes);
    await this.#medium.write({ id, size: bytes.length, storedAt: new Date().toISOString() }, bytes);
    this.#totalBytes += addedBytes;
    return true;
  }

  /** Those of `ids` that have a replay. */
  async existing(ids: string[]): Promise<string[]> {
    const sizes = await Promise.all(ids.map((id) => this.#medium.sizeOf(id)));
    return ids.filter((_, index) => sizes[index] !== null);
  }

  /** Deletes the oldest replays until `neededBytes` more would fit. */
  async makeRoom(neededBytes: number): Promise<void> {
    const replays = this.#db.selectFrom('replays');
    if (performance.now() - this.#countedAtMs > RECOUNT_MS) {
      const sum = replays.select(({ fn }) => fn.sum<number | null>('size').as('total'));
      this.#totalBytes = (await sum.executeTakeFirstOrThrow()).total ?? 0;
      this.#countedAtMs = performance.now();
    }
    while (this.#totalBytes + neededBytes > this.#limitBytes) {
      const oldest = await replays.select(['id', 'size']).orderBy('storedAt').limit(EVICTED_AT_ONCE).execute();
      if (oldest.length === 0) return;
      const evicted: string[] = [];
      let keptBytes = this.#totalBytes;
      for (const { id, size } of oldest) {
        if (keptBytes + neededBytes <= this.#limitBytes) break;
        evicted.push(id);
        keptBytes -= size;
      }
      await this.#delete(evicted);
      this.#totalBytes = keptBytes;
    }
  }

  async remove(ids: string[]): Promise<void> {
    this.#countedAtMs = -Infinity;
    await this.#delete(ids);
  }

  async #delete(ids: string[]): Promise<void> {
    await this.#medium.remove(ids);
    await unlistReplays(this.#db, ids);
  }
}
