// The store as the server sees it. Every disk and database is behind a thread of its own, so nothing here blocks.
import { resolve } from 'node:path';
import { buffersOf } from '../../shared/racing/replay/draft.ts';
import { PHYSICS_VERSION } from '../../shared/racing/sim/version.ts';
import type { ListedRace } from '../../shared/room/http-api.ts';
import { namesOf } from '../config/resolve.ts';
import type { Log } from '../log.ts';
import type { Backend } from './backend.ts';
import { BanList } from './ban-list.ts';
import { pathsIn, prepareDataFolder } from './data-folder.ts';
import { DriverDirectory } from './driver-directory.ts';
import type { SaveRace } from './finished-race.ts';
import { newId } from './ids.ts';
import { PublishedTrackList } from './published-track-list.ts';
import type { RaceQuery } from './subjects/races.ts';
import type { StoreSettings } from './thread/messages.ts';
import { StoreThread } from './thread/store-thread.ts';

/** Another server's ban or published track must hold here within a second. */
const POLL_EVERY_MS = 400;
/** The store's thread reports a slow database sooner. This is for a disk that has stopped the thread itself. */
const SILENT_AFTER_MS = 5000;
/** Few enough that neither thread is busy with them for long, even if each has 16 cars and 99 laps. */
const RACES_PER_READ = 5;

export class Store {
  /** Rejects, with the cause, if the data folder or the database can't be used. */
  static async open({ dataDir, databaseUrl, replayStorageMb }: StoreSettings, log: Log): Promise<Store> {
    try {
      prepareDataFolder(dataDir, { usesSqlite: databaseUrl === null });
    } catch (error) {
      throw new Error(
        `The data folder ${resolve(dataDir)} can't be written to (${(error as Error).message}). ` +
          `Let this user write there, or choose another folder with ${namesOf('dataDir')}.`,
      );
    }
    const store = new Store({ dataDir, databaseUrl, replayStorageMb }, log);
    try {
      await store.#refresh();
    } catch (error) {
      await store.#thread.stop();
      throw error;
    }
    store.#pollSoon();
    return store;
  }

  /** Each subject's queries. They reject with a `StoreError`, which a route answers with status 503. */
  readonly queries: Omit<Backend, 'control'>;
  readonly bans: BanList;
  readonly publishedTracks: PublishedTrackList;
  readonly drivers: DriverDirectory;
  readonly tracksFolder: string;
  readonly #thread: StoreThread;
  readonly #log: Log;
  /** By race id, for each save under way that has not had to wait. */
  readonly #onWaiting = new Map<string, () => void>();
  #status = { problems: [] as string[], waitingRaces: 0 };
  #refreshedAtMs = 0;
  #poll: NodeJS.Timeout | undefined;
  #reads: Promise<unknown> = Promise.resolve();
  #closed: Promise<void> | undefined;

  private constructor(settings: StoreSettings, log: Log) {
    this.#log = log;
    this.#thread = new StoreThread(settings, (notice) => {
      if (notice.type === 'log') log[notice.line[0]](notice.line[1], notice.line[2]);
      else this.#noteWaiting(notice.raceId);
    });
    this.queries = this.#thread.backend();
    this.bans = new BanList(this.queries.bans);
    this.publishedTracks = new PublishedTrackList(this.queries.publishedTracks);
    this.drivers = new DriverDirectory(this.queries.drivers);
    this.tracksFolder = pathsIn(settings.dataDir).tracks;
  }

  /** Races whose result or replay the database or the disk has refused so far. */
  get waitingRaces(): number {
    return this.#status.waitingRaces;
  }

  /** The log has the cause. */
  get isDegraded(): boolean {
    const isSilent = performance.now() - this.#refreshedAtMs > SILENT_AFTER_MS;
    return isSilent || this.#status.problems.length > 0 || this.waitingRaces > 0;
  }

  readonly saveRace: SaveRace = async ({ replay, ...finished }, onWaiting = () => {}) => {
    const id = newId();
    const race = { ...finished, id, finishedAt: new Date().toISOString(), physics: PHYSICS_VERSION };
    this.#onWaiting.set(id, onWaiting);
    const silence = setTimeout(() => this.#noteWaiting(id), SILENT_AFTER_MS).unref();
    try {
      const moved = replay && !ArrayBuffer.isView(replay) ? buffersOf(replay) : [];
      return await this.#thread.backend(moved).control.save(race, replay);
    } catch (err) {
      this.#log.error({ err, race: id, results: race.results }, 'a result could not be stored');
      return null;
    } finally {
      clearTimeout(silence);
      this.#onWaiting.delete(id);
    }
  };

  /** Newest first; `limit` may be infinite. All callers share one queue, so a save waits behind one read at most. */
  async *races({ limit, ...query }: RaceQuery): AsyncGenerator<ListedRace> {
    for (let left = limit; left > 0; left -= RACES_PER_READ) {
      const read = this.#reads.then(() => this.queries.races.list({ ...query, limit: Math.min(left, RACES_PER_READ) }));
      this.#reads = Promise.allSettled([read]).then(() => {});
      const races = await read;
      yield* races;
      if (races.length < RACES_PER_READ) return;
      query.before = races[RACES_PER_READ - 1].id;
    }
  }

  close(): Promise<void> {
    clearTimeout(this.#poll);
    this.#closed ??= this.#thread
      .backend()
      .control.close()
      .catch((err) => this.#log.error({ err }, 'the database was not closed cleanly'))
      .then(() => this.#thread.stop());
    return this.#closed;
  }

  #noteWaiting(id: string): void {
    const onWaiting = this.#onWaiting.get(id);
    if (!onWaiting) return;
    this.#onWaiting.delete(id);
    this.#status.waitingRaces++;
    onWaiting();
  }

  async #refresh(): Promise<void> {
    const { problems, waitingRaces } = await this.#thread.backend().control.status();
    this.#status.waitingRaces = waitingRaces;
    await Promise.all([this.bans.refresh(), this.drivers.refresh(), this.publishedTracks.refresh()]).catch((error) => {
      // A server does not start without the bans, the drivers and the tracks.
      if (this.#refreshedAtMs === 0) throw error;
      problems.push(error.message);
    });
    this.#report(problems);
  }

  #pollSoon(): void {
    this.#poll = setTimeout(async () => {
      await this.#refresh().catch((error) => this.#report([error.message]));
      if (!this.#closed) this.#pollSoon();
    }, POLL_EVERY_MS);
  }

  #report(problems: string[]): void {
    if (this.#closed) return;
    const known = this.#status.problems;
    for (const cause of new Set(problems)) if (!known.includes(cause)) this.#log.warn({ cause }, 'storage is degraded');
    if (known.length > 0 && problems.length === 0) this.#log.info('storage is sound again');
    this.#status.problems = problems;
    this.#refreshedAtMs = performance.now();
  }
}
