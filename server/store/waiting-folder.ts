// Races that the database has not taken yet, kept in the data folder's `waiting/` so that they outlive the process.
// Each is ID.json, which holds `{version: 1, race}`, and perhaps ID.replay.
import { mkdir, readdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { nullIfMissing } from '../missing-file.ts';
import { writeDurably } from './data-folder.ts';
import type { StampedRace } from './finished-race.ts';
import { replayPath } from './replays/replay-files.ts';

const VERSION = 1;

export class WaitingFolder {
  readonly #folder: string;

  constructor(folder: string) {
    this.#folder = folder;
  }

  /** Oldest first. A file that can't be read is reported, and left where it is. */
  async races(onUnreadable: (path: string, cause: string) => void): Promise<StampedRace[]> {
    const races: StampedRace[] = [];
    const names = (await readdir(this.#folder).catch(nullIfMissing)) ?? [];
    for (const name of names.filter((name) => name.endsWith('.json'))) {
      const path = join(this.#folder, name);
      try {
        const { version, race } = JSON.parse(await readFile(path, 'utf8'));
        if (version !== VERSION) throw new Error(`its version is ${version}, and this Chicane reads ${VERSION}`);
        if (`${race.id}.json` !== name || !race.finishedAt) throw new Error('it does not hold the race that it names');
        races.push(race);
      } catch (error) {
        onUnreadable(path, (error as Error).message);
      }
    }
    return races.sort((a, b) => Date.parse(a.finishedAt) - Date.parse(b.finishedAt));
  }

  replayOf(id: string): Promise<Uint8Array | null> {
    return readFile(replayPath(this.#folder, id)).catch(nullIfMissing);
  }

  /** The race comes first, since it may fit on a disk where its replay does not. */
  async add(race: StampedRace, replay: Uint8Array | null): Promise<void> {
    await mkdir(this.#folder, { recursive: true });
    await writeDurably(join(this.#folder, `${race.id}.json`), JSON.stringify({ version: VERSION, race }));
    if (replay) await writeDurably(replayPath(this.#folder, race.id), replay);
  }

  async remove(id: string): Promise<void> {
    await rm(replayPath(this.#folder, id), { force: true });
    await rm(join(this.#folder, `${id}.json`), { force: true });
  }
}
