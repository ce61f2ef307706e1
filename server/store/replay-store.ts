// One file for each race's replay, with the oldest deleted past a total size. No race waits for this disk work.
import { existsSync } from 'node:fs';
import { readdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Log } from '../log.ts';
import { nullIfMissing } from '../missing-file.ts';

const EXTENSION = '.replay';
const UNFINISHED = '.part';

export class ReplayStore {
  readonly #folder: string;
  readonly #limitBytes: number;
  readonly #log: Log;
  #work: Promise<void> = Promise.resolve();

  constructor(folder: string, limitBytes: number, log: Log) {
    this.#folder = folder;
    this.#limitBytes = limitBytes;
    this.#log = log;
    this.#queue('old replays could not be deleted', () => this.#makeRoom(0));
  }

  add(id: string, replay: Uint8Array): void {
    if (replay.length > this.#limitBytes) return;
    const path = this.#pathOf(id);
    this.#queue(`the replay of race ${id} could not be stored`, async () => {
      await this.#makeRoom(replay.length);
      try {
        // A reader sees all of a replay or none.
        await writeFile(path + UNFINISHED, replay);
        await rename(path + UNFINISHED, path);
      } finally {
        await rm(path + UNFINISHED, { force: true });
      }
    });
  }

  /** Resolves when every replay that was added is written. */
  settled(): Promise<void> {
    return this.#work;
  }

  has(id: string): boolean {
    return existsSync(this.#pathOf(id));
  }

  async read(id: string): Promise<Buffer | null> {
    await this.#work;
    return readFile(this.#pathOf(id)).catch(nullIfMissing);
  }

  #pathOf(id: string): string {
    return join(this.#folder, encodeURIComponent(id) + EXTENSION);
  }

  #queue(failure: string, job: () => Promise<void>): void {
    this.#work = this.#work.then(job).catch((err) => this.#log.error({ err }, failure));
  }

  /** Asks the folder each time, since other servers on this host fill it too. */
  async #makeRoom(neededBytes: number): Promise<void> {
    const files = [];
    for (const name of await readdir(this.#folder)) {
      if (!name.endsWith(EXTENSION) && !name.endsWith(EXTENSION + UNFINISHED)) continue;
      const path = join(this.#folder, name);
      const found = await stat(path).catch(nullIfMissing);
      if (found) files.push({ path, bytes: found.size, writtenAtMs: found.mtimeMs });
    }
    let totalBytes = neededBytes;
    for (const { path, bytes } of files.sort((a, b) => b.writtenAtMs - a.writtenAtMs)) {
      totalBytes += bytes;
      if (totalBytes > this.#limitBytes) await rm(path, { force: true });
    }
  }
}
