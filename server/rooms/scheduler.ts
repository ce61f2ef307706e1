import { wrapAround } from '../../shared/math/scalar.ts';
import { TICK_MS } from '../../shared/racing/sim/time.ts';

/** By default snapshots go out every other tick, so a race's work repeats with this period. */
const PERIOD_MS = 2 * TICK_MS;
/**
 * Where in the period each group of races ticks, in the order of filling. The two groups of a pair are one tick apart,
 * so they share their wake-ups.
 */
const GROUP_PHASES_MS = [0, 4, 2, 6, 1, 5, 3, 7].map((eighths) => (eighths * PERIOD_MS) / 8);
/** A wake-up costs more CPU than a tick does, so races share one. With more than this, the last would wait too long. */
const RACES_PER_GROUP = 5;

export interface Job {
  /** From the scheduler's `tickZeroMs`. */
  readonly tickZeroMs: number;
  readonly dueAtMs: number;
  /** Must not throw. */
  run(nowMs: number): void;
}

/** Ticks every race from the monotonic clock, with one timer, and with none while there is no race. */
export class Scheduler {
  /** When each job was added. A race's first ticks are due before that, which does not count as lateness. */
  readonly #jobs = new Map<Job, number>();
  readonly #onRun: (latenessMs: number) => void;
  #timer: NodeJS.Timeout | undefined;

  constructor(onRun: (latenessMs: number) => void) {
    this.#onRun = onRun;
  }

  /** A moment just past, from which a new race's ticks fall together with those of a group. */
  tickZeroMs(nowMs: number): number {
    const sizes = GROUP_PHASES_MS.map(
      (phaseMs) =>
        [...this.#jobs.keys()].filter((job) => Math.abs(wrapAround(job.tickZeroMs - phaseMs, PERIOD_MS)) < 1).length,
    );
    const capacity = Math.max(RACES_PER_GROUP, Math.min(...sizes) + 1);
    const phaseMs = GROUP_PHASES_MS[sizes.findIndex((size) => size < capacity)];
    return phaseMs + PERIOD_MS * Math.floor((nowMs - phaseMs) / PERIOD_MS);
  }

  add(job: Job): void {
    this.#jobs.set(job, performance.now());
    this.#setTimer();
  }

  remove(job: Job): void {
    this.#jobs.delete(job);
    if (this.#jobs.size === 0) clearTimeout(this.#timer);
  }

  readonly #wake = (): void => {
    for (const [job, addedAtMs] of this.#jobs) {
      const nowMs = performance.now();
      if (nowMs < job.dueAtMs) continue;
      this.#onRun(nowMs - Math.max(job.dueAtMs, addedAtMs));
      job.run(nowMs);
    }
    this.#setTimer();
  };

  #setTimer(): void {
    clearTimeout(this.#timer);
    let dueAtMs = Infinity;
    for (const job of this.#jobs.keys()) dueAtMs = Math.min(dueAtMs, job.dueAtMs);
    // Even a race that is behind waits for a timer, so that sockets are read between its runs.
    if (dueAtMs < Infinity) this.#timer = setTimeout(this.#wake, Math.max(Math.ceil(dueAtMs - performance.now()), 1));
  }
}
