// Replays beside SQLite: a file for each, in the data folder's `replays/`.
import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { mkdir, open, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { nullIfMissing } from '../../missing-file.ts';
import { UNFINISHED, writeDurably } from '../data-folder.ts';
import type { Database } from '../database/database.ts';
import { listReplays, PART_BYTES, type ReplayListing, type ReplayMedium, unlistReplays } from './replay-store.ts';

const EXTENSION = '.replay';
/** A younger unfinished file may be another server's, which is still writing it. */
const ABANDONED_AFTER_MS = 3_600_000;

export function replayPath(folder: string, id: string): string {
  return join(folder, id + EXTENSION);
}

/** The ids of the replays in a folder, which may be missing. */
export function replayIdsIn(folder: string): string[] {
  const entries = existsSync(folder) ? readdirSync(folder, { withFileTypes: true }) : [];
  return entries
    .filter((entry) => !entry.isDirectory() && entry.name.endsWith(EXTENSION))
    .map(({ name }) => name.slice(0, -EXTENSION.length));
}

/** A file that is not there has no listing. */
export function listingsOf(folder: string, ids: readonly string[]): ReplayListing[] {
  return ids.flatMap((id) => {
    const file = statSync(replayPath(folder, id), { throwIfNoEntry: false });
    return file ? [{ id, size: file.size, storedAt: file.mtime.toISOString() }] : [];
  });
}

export class ReplayFiles implements ReplayMedium {
  readonly #db: Database;
  readonly #folder: string;
  #wasRemade = false;

  constructor(db: Database, folder: string) {
    this.#db = db;
    this.#folder = folder;
  }

  /** Stays true once the folder has been made again for a new replay, since the old ones are still gone. */
  get hasVanished(): boolean {
    return this.#wasRemade || !existsSync(this.#folder);
  }

  /** Makes the list agree with the folder, to which a host may have added files. Counts those found and those gone. */
  async reconcile(): Promise<{ found: number; gone: number }> {
    // The list is read first, since another server writes a file before it lists it.
    const listed = new Set((await this.#db.selectFrom('replays').select('id').execute()).map(({ id }) => id));
    const found = new Set(replayIdsIn(this.#folder));
    const gone = [...listed].filter((id) => !found.has(id));
    const unlisted = [...found].filter((id) => !listed.has(id));
    await unlistReplays(this.#db, gone);
    await listReplays(this.#db, listingsOf(this.#folder, unlisted));
    for (const name of readdirSync(this.#folder).filter((name) => name.endsWith(EXTENSION + UNFINISHED))) {
      const path = join(this.#folder, name);
      const writtenAtMs = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
      if (Date.now() - writtenAtMs > ABANDONED_AFTER_MS) rmSync(path, { force: true });
    }
    return { found: found.size, gone: gone.length };
  }

  async write(listing: ReplayListing, bytes: Uint8Array): Promise<void> {
    if (await mkdir(this.#folder, { recursive: true })) this.#wasRemade = true;
    if ((await this.sizeOf(listing.id)) === null) await writeDurably(replayPath(this.#folder, listing.id), bytes);
    await listReplays(this.#db, [listing]);
  }

  async sizeOf(id: string): Promise<number | null> {
    const path = replayPath(this.#folder, id);
    // Unlike `stat`, this takes a folder that can't be read for one with no replays, so results are still listed.
    return existsSync(path) ? statSync(path).size : null;
  }

  /** Opens the file for each part, so that a download which stalls holds no descriptor. */
  async readPart(id: string, part: number): Promise<Uint8Array | null> {
    await using file = await open(replayPath(this.#folder, id)).catch(nullIfMissing);
    const read = await file?.read(new Uint8Array(PART_BYTES), 0, PART_BYTES, part * PART_BYTES);
    return read ? read.buffer.subarray(0, read.bytesRead) : null;
  }

  async remove(ids: string[]): Promise<void> {
    for (const id of ids) await rm(replayPath(this.#folder, id), { force: true });
  }
}
