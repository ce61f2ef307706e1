// A track's geometry and its bots' racing line take up to a quarter of a second to compute, which no race may wait for.
// A worker thread runs the same functions, and so gives the same bits.
import { once } from 'node:events';
import { extname } from 'node:path';
import { Worker } from 'node:worker_threads';
import { cacheRacingLine, hasRacingLine, type RacingLine } from '../../shared/racing/bots/racing-line.ts';
import { builtTrack, cacheTrack } from '../../shared/racing/track/build.ts';
import type { Track, TrackSource } from '../../shared/racing/track/track.ts';
import type { Log } from '../log.ts';

/** A checkout runs the source, and a package the compiled copy. */
const WORKER = new URL(`./track-worker${extname(import.meta.filename)}`, import.meta.url);

/** Prepares tracks one at a time, as rooms choose them, so a track that is published later needs nothing special. */
export class TrackPlanner {
  readonly #log: Log;
  readonly #onReady: () => void;
  readonly #states = new WeakMap<TrackSource, 'planning' | 'failed'>();
  #queue = Promise.resolve();
  #worker: Worker | undefined;
  #closed = false;

  constructor(log: Log, onReady: () => void) {
    this.#log = log;
    this.#onReady = onReady;
  }

  /** Whether a race on it can start without holding up the others. If not, the work is begun, and `onReady` follows. */
  prepare(source: TrackSource, withRacingLine: boolean): boolean {
    const track = builtTrack(source);
    if (track && (!withRacingLine || hasRacingLine(track))) return true;
    if (!this.#states.has(source)) {
      this.#states.set(source, 'planning');
      this.#queue = this.#queue.then(() => this.#plan(source));
    }
    return this.#states.get(source) === 'failed';
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#worker?.terminate();
  }

  async #plan(source: TrackSource): Promise<void> {
    if (this.#closed) return;
    try {
      // The server's own flags, such as `--input-type`, may not suit a worker.
      this.#worker = new Worker(WORKER, { workerData: source, execArgv: [] });
      const [{ track, line }] = (await once(this.#worker, 'message')) as [{ track: Track; line: RacingLine }];
      cacheRacingLine(builtTrack(source) ?? cacheTrack({ ...track, source }), line);
    } catch (err) {
      this.#log.error(
        { err, track: source.name },
        'a track could not be prepared ahead, and will be as its race starts',
      );
      this.#states.set(source, 'failed');
    }
    this.#onReady();
  }
}
