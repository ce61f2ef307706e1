// Stores finished races in order, each after its replay, and keeps trying while the database or the disk refuses.
import { explain, type StoreError } from './errors.ts';
import type { StampedRace, StoredRace } from './finished-race.ts';
import type { ThreadLog } from './thread/messages.ts';
import type { WaitingFolder } from './waiting-folder.ts';

const RETRY_EVERY_MS = 1000;
/** A race that has taken this long is put in the waiting folder, though the database may yet answer. */
const SLOW_AFTER_MS = 3000;
/** These bound memory: a waiting race is a few kilobytes, and a replay stays in memory only if no disk takes it. */
const MAX_WAITING_RACES = 10_000;
const MAX_HELD_REPLAY_BYTES = 200_000_000;

export interface SaveTarget {
  /** Throws if the database can't be written to. */
  check(): Promise<void>;
  /** False if the replay is not to be kept. */
  addReplay(id: string, bytes: Uint8Array): Promise<boolean>;
  addRace(race: StampedRace): Promise<void>;
}

interface Job {
  race: StampedRace;
  /** Null if the race has none, or the waiting folder has it. */
  replay: Uint8Array | null;
  /** Set once the job has had to wait. It resolves when the waiting folder has the race, or has refused it. */
  setAside?: Promise<void>;
  /** Only the replay is left to store. */
  isResultStored?: boolean;
  loggedCause?: string;
  settle(stored: StoredRace | null): void;
}

export class SaveQueue {
  readonly #target: SaveTarget;
  readonly #folder: WaitingFolder;
  readonly #log: ThreadLog;
  readonly #onWaiting: (id: string) => void;
  /** Oldest first, so that races are listed in the order in which they ended. */
  readonly #jobs = new Set<Job>();
  #flushed: Promise<void> = Promise.resolve();
  #retry: NodeJS.Timeout | undefined;

  constructor(target: SaveTarget, folder: WaitingFolder, log: ThreadLog, onWaiting: (id: string) => void) {
    this.#target = target;
    this.#folder = folder;
    this.#log = log;
    this.#onWaiting = onWaiting;
  }

  /** Races whose result or replay has had to wait, and still does. */
  get waiting(): number {
    return [...this.#jobs].filter((job) => job.setAside).length;
  }

  /** Takes up what an earlier run left waiting. */
  async resume(): Promise<void> {
    const unreadable = (file: string, cause: string) =>
      this.#log('error', { file, cause }, 'a waiting race was not read');
    for (const race of await this.#folder.races(unreadable)) {
      this.#jobs.add({ race, replay: null, setAside: Promise.resolve(), settle() {} });
    }
    await this.#flush();
  }

  save(race: StampedRace, replay: Uint8Array | null): Promise<StoredRace | null> {
    const { promise, resolve } = Promise.withResolvers<StoredRace | null>();
    const job: Job = { race, replay, settle: resolve };
    if (this.#jobs.size >= MAX_WAITING_RACES) {
      this.#logLoss(job, `${MAX_WAITING_RACES} results are waiting already`);
      return Promise.resolve(null);
    }
    this.#jobs.add(job);
    const slow = setTimeout(() => this.#wait(job, 'the database is slow to answer'), SLOW_AFTER_MS);
    void this.#flush();
    return promise.finally(() => clearTimeout(slow));
  }

  /** Tries once more, until `deadline` resolves. What is left stays in the waiting folder. */
  async close(deadline: Promise<unknown>): Promise<void> {
    await Promise.race([this.#flush(), deadline]);
    clearTimeout(this.#retry);
    if (this.#jobs.size === 0) return;
    await Promise.all([...this.#jobs].map((job) => job.setAside ?? this.#wait(job, 'the server is stopping')));
    this.#log('warn', { races: this.#jobs.size }, 'stopping with results that are not in the database');
  }

  #flush(): Promise<void> {
    this.#flushed = this.#flushed.then(async () => {
      clearTimeout(this.#retry);
      let refusal: StoreError | null = null;
      for (const job of this.#jobs) {
        refusal ??= await this.#attempt(job);
        if (refusal) await this.#wait(job, refusal.message);
      }
      if (this.#jobs.size > 0) this.#retry = setTimeout(() => this.#flush(), RETRY_EVERY_MS);
    });
    return this.#flushed;
  }

  /** Returns the error if it would stop the races behind this one too. */
  async #attempt(job: Job): Promise<StoreError | null> {
    const { id, mode, setup } = job.race;
    try {
      await this.#target.check();
      // A replay's file that can't be written must not hold up the result.
      const replay = await this.#storeReplay(job).catch((error) =>
        error.syscall ? explain(error) : Promise.reject(error),
      );
      if (!job.isResultStored) {
        await this.#target.addRace(job.race);
        job.isResultStored = true;
        this.#log('info', { race: id, mode, track: setup.track.name }, 'result stored');
      }
      if (typeof replay === 'boolean') await this.#finish(job);
      else await this.#wait(job, replay.message);
      job.settle({ id, hasReplay: replay === true });
      return null;
    } catch (error) {
      const failure = explain(error);
      if (!failure.isPermanent) return failure;
      this.#logLoss(job, failure.message);
      await this.#finish(job);
      job.settle(null);
      return null;
    }
  }

  async #storeReplay({ race: { id }, replay, setAside }: Job): Promise<boolean> {
    const bytes = replay ?? (setAside && (await this.#folder.replayOf(id)));
    return bytes ? this.#target.addReplay(id, bytes) : false;
  }

  async #finish(job: Job): Promise<void> {
    this.#jobs.delete(job);
    // A file that stays does no harm, as storing a race twice changes nothing.
    await job.setAside
      ?.then(() => this.#folder.remove(job.race.id))
      .catch((error) => {
        this.#log('warn', { race: job.race.id, cause: explain(error).message }, 'a stored race stays in waiting/');
      });
  }

  async #wait(job: Job, cause: string): Promise<void> {
    if (!this.#jobs.has(job)) return;
    if (job.loggedCause !== cause) {
      job.loggedCause = cause;
      const what = job.isResultStored ? 'a replay' : 'a result';
      this.#log('error', { race: job.race.id, cause }, `${what} could not be stored yet, and waits`);
    }
    job.setAside ??= this.#setAside(job);
    await job.setAside;
  }

  async #setAside(job: Job): Promise<void> {
    const { id, results } = job.race;
    try {
      await this.#folder.add(job.race, job.replay);
      job.replay = null;
    } catch (error) {
      this.#log('error', { race: id, cause: explain(error).message, results }, 'a race waits in memory alone');
      if ([...this.#jobs].reduce((sum, { replay }) => sum + (replay?.length ?? 0), 0) > MAX_HELD_REPLAY_BYTES) {
        job.replay = null;
        this.#log('error', { race: id, cause: 'too many replays wait in memory' }, 'a replay was lost');
      }
    }
    if (!job.isResultStored) this.#onWaiting(id);
  }

  #logLoss({ race: { id, mode, setup, results } }: Job, cause: string): void {
    this.#log('error', { race: id, cause, mode, track: setup?.track?.name, results }, 'a result can never be stored');
  }
}
