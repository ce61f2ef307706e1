import { TICK_MS } from '../../shared/sim/time.ts';

/** Races tick in this many groups: few enough to share wake-ups, and enough that none waits behind all the others. */
const GROUPS = 4;

export interface Job {
  readonly dueAtMs: number;
  /** Must not throw. */
  run(nowMs: number): void;
}

/** Ticks every race from the monotonic clock, with one timer, and with none while there is no race. */
export class Scheduler {
  readonly #jobs = new Set<Job>();
  readonly #onRun: (latenessMs: number) => void;
  #timer: NodeJS.Timeout | undefined;

  constructor(onRun: (latenessMs: number) => void) {
    this.#onRun = onRun;
  }

  /** A moment just past, from which a new race's ticks fall together with those of a group. */
  static tickZeroMs(nowMs: number): number {
    return nowMs - (nowMs % (TICK_MS / GROUPS));
  }

  add(job: Job): void {
    this.#jobs.add(job);
    this.#sleep();
  }

  remove(job: Job): void {
    this.#jobs.delete(job);
    if (this.#jobs.size === 0) clearTimeout(this.#timer);
  }

  readonly #wake = (): void => {
    for (const job of this.#jobs) {
      const nowMs = performance.now();
      if (nowMs < job.dueAtMs) continue;
      this.#onRun(nowMs - job.dueAtMs);
      job.run(nowMs);
    }
    this.#sleep();
  };

  #sleep(): void {
    clearTimeout(this.#timer);
    let dueAtMs = Infinity;
    for (const job of this.#jobs) dueAtMs = Math.min(dueAtMs, job.dueAtMs);
    // Even a race that is behind waits for a timer, so that sockets are read between its runs.
    if (dueAtMs < Infinity) this.#timer = setTimeout(this.#wake, Math.max(Math.ceil(dueAtMs - performance.now()), 1));
  }
}
