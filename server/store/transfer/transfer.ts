// What `chicane data backup` and `chicane data copy` share.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathsIn } from '../data-folder.ts';

/** A mistake in what the host asked for. Nothing has been changed. */
export class TransferError extends Error {}

export interface Transferred {
  /** A folder, or a database's place without its user and password. */
  from: string;
  to: string;
  /** By table. */
  rows: Record<string, number>;
  replays: number;
}

export function resultsFileIn(dataDir: string): string {
  const { database } = pathsIn(dataDir);
  if (existsSync(database)) return database;
  throw new TransferError(`There is no results.db in ${resolve(dataDir)}. Name the data folder with --data-dir.`);
}
