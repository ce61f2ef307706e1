// The data folder: results.db, replays/ and tracks/.
import { randomBytes } from 'node:crypto';
import { accessSync, constants, existsSync, mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { DatabaseSync } from 'node:sqlite';
import { namesOf } from '../config/resolve.ts';
import type { Settings } from '../config/settings.ts';
import type { Log } from '../log.ts';
import { BanList } from './ban-list.ts';
import { openDatabase } from './database.ts';
import type { SaveRace } from './finished-race.ts';
import { ReplayStore } from './replay-store.ts';
import { ResultsTable, type StampedRace } from './results-table.ts';

const RETRY_EVERY_MS = 5000;
/** A few megabytes. Past this the oldest is dropped, and survives only in the log. */
const MAX_WAITING_RACES = 1000;
const SQLITE_CONSTRAINT = 19;

export class Store {
  readonly results: ResultsTable;
  readonly bans: BanList;
  readonly replays: ReplayStore;
  readonly tracksFolder: string;
  readonly #database: DatabaseSync;
  readonly #log: Log;
  /** Oldest first, so that they are listed in order once they are stored. */
  readonly #waiting: StampedRace[] = [];
  #retry: NodeJS.Timeout | undefined;

  constructor({ dataDir, replayStorageMb }: Pick<Settings, 'dataDir' | 'replayStorageMb'>, log: Log) {
    const [database, replays, tracks] = ['results.db', 'replays', 'tracks'].map((name) => join(dataDir, name));
    try {
      // First, since a recursive `mkdir` reports a read-only disk as a missing file.
      for (const path of [dataDir, replays, database].filter(existsSync)) accessSync(path, constants.W_OK);
      for (const folder of [replays, tracks]) mkdirSync(folder, { recursive: true });
    } catch (error) {
      throw new Error(
        `The data folder ${resolve(dataDir)} can't be written to (${(error as Error).message}). ` +
          `Let this user write there, or choose another folder with ${namesOf('dataDir')}.`,
      );
    }
    this.#log = log;
    this.#database = openDatabase(database);
    this.results = new ResultsTable(this.#database);
    this.bans = new BanList(this.#database);
    this.replays = new ReplayStore(replays, replayStorageMb * 1_000_000, log);
    this.tracksFolder = tracks;
  }

  /** Races that the disk has refused so far. */
  get waitingRaces(): number {
    return this.#waiting.length;
  }

  readonly saveRace: SaveRace = ({ mode, setup, results, replay }) => {
    const race = { id: randomBytes(6).toString('hex'), finishedAt: new Date().toISOString(), mode, setup, results };
    const summary = { race: race.id, mode, track: setup.track.name };
    if (this.#waiting.push(race) > MAX_WAITING_RACES) this.#waiting.shift();
    const err = this.#flush();
    if (err) {
      this.#log.error({ err, ...summary, results }, 'a result could not be stored: check the free space on the disk');
      return null;
    }
    if (replay) this.replays.add(race.id, replay);
    this.#log.info(summary, 'result stored');
    return race.id;
  };

  async close(): Promise<void> {
    const err = this.#flush();
    clearTimeout(this.#retry);
    if (err) this.#log.error({ err, races: this.waitingRaces }, 'stopping with results that are only in this log');
    this.#database.close();
    await this.replays.settled();
  }

  /** Stores what is waiting, and returns the error that stopped it, if any. */
  #flush(): unknown {
    clearTimeout(this.#retry);
    while (this.#waiting.length > 0) {
      try {
        this.results.add(this.#waiting[0]);
        this.#waiting.shift();
      } catch (error) {
        // The fault is in this race and not in the disk, so it must not hold up the races behind it.
        const { errcode = SQLITE_CONSTRAINT } = error as { errcode?: number };
        if (errcode % 256 === SQLITE_CONSTRAINT) this.#waiting.shift();
        this.#retry = setTimeout(() => this.#flush(), RETRY_EVERY_MS).unref();
        return error;
      }
    }
    return null;
  }
}
