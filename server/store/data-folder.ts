// What a data folder holds, and how a file is written there.
import { accessSync, constants, existsSync, mkdirSync } from 'node:fs';
import { open, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';

/** Ends the name of a file that is being written, or that a crash cut short. */
export const UNFINISHED = '.part';

export function pathsIn(dataDir: string) {
  return {
    database: join(dataDir, 'results.db'),
    replays: join(dataDir, 'replays'),
    tracks: join(dataDir, 'tracks'),
    waiting: join(dataDir, 'waiting'),
  };
}

/** With PostgreSQL, the folder holds no database and no replays. */
export function prepareDataFolder(dataDir: string, { usesSqlite }: { usesSqlite: boolean }): void {
  const { database, replays, tracks } = pathsIn(dataDir);
  // First, since a recursive `mkdir` reports a read-only disk as a missing file.
  for (const path of (usesSqlite ? [dataDir, replays, database] : [dataDir]).filter(existsSync)) {
    accessSync(path, constants.W_OK);
  }
  for (const folder of usesSqlite ? [replays, tracks] : [tracks]) mkdirSync(folder, { recursive: true });
}

/** A reader sees all of the file or none, and once this resolves it survives a power cut. */
export async function writeDurably(path: string, data: string | Uint8Array | AsyncIterable<Uint8Array>): Promise<void> {
  try {
    await writeFile(path + UNFINISHED, data, { flush: true });
    await rename(path + UNFINISHED, path);
  } finally {
    await rm(path + UNFINISHED, { force: true });
  }
  // Windows can't flush a folder.
  if (process.platform === 'win32') return;
  await using folder = await open(dirname(path));
  await folder.sync();
}
