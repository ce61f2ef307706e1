// Replays in PostgreSQL, a row for each part.
import { type Database, inBatches } from '../database/database.ts';
import { listReplays, PART_BYTES, type ReplayListing, type ReplayMedium } from './replay-store.ts';

/** A megabyte a statement. */
const PARTS_PER_INSERT = 16;

export class ReplayRows implements ReplayMedium {
  readonly #db: Database;

  /** `db` may be a transaction, which a write then joins. */
  constructor(db: Database) {
    this.#db = db;
  }

  write(listing: ReplayListing, bytes: Uint8Array): Promise<void> {
    const parts = Array.from({ length: Math.ceil(bytes.length / PART_BYTES) }, (_, part) => ({
      id: listing.id,
      part,
      bytes: bytes.subarray(part * PART_BYTES, (part + 1) * PART_BYTES),
    }));
    const insert = async (db: Database) => {
      if ((await listReplays(db, [listing])) === 0) return;
      for (const rows of inBatches(parts, PARTS_PER_INSERT)) await db.insertInto('replayParts').values(rows).execute();
    };
    return this.#db.isTransaction ? insert(this.#db) : this.#db.transaction().execute(insert);
  }

  async sizeOf(id: string): Promise<number | null> {
    return (await this.#db.selectFrom('replays').select('size').where('id', '=', id).executeTakeFirst())?.size ?? null;
  }

  async readPart(id: string, part: number): Promise<Uint8Array | null> {
    const query = this.#db.selectFrom('replayParts').select('bytes').where('id', '=', id).where('part', '=', part);
    return (await query.executeTakeFirst())?.bytes ?? null;
  }

  /** The parts go with their listing. */
  async remove(): Promise<void> {}
}
