import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import type { Worker } from 'node:worker_threads';
import type { Trial, TrialResult } from '../../shared/lab/trial.ts';
import { startWorker } from './workers.ts';

/** Each worker compiles the simulation afresh, so more than this gain little. */
const MAX_WORKERS = 8;

/**
 * Runs trials on every core, of racing unless `gameUrl` names another game. Each is seeded, so the results do not
 * depend on which ran where.
 */
export async function simulate(
  trials: readonly Trial[],
  gameUrl: string | null,
  onDone: () => void,
): Promise<TrialResult[]> {
  const results: TrialResult[] = [];
  const queue = [...trials.entries()];
  const count = Math.min(availableParallelism(), MAX_WORKERS, trials.length);
  const workers = Array.from({ length: count }, () => startWorker('trial-worker', gameUrl));
  const work = async (worker: Worker, number: number) => {
    // Similar arms are adjacent, so a worker that keeps to one end of the queue has less code to compile.
    const take = () => (number % 2 === 0 ? queue.shift() : queue.pop());
    for (let next = take(); next; next = take()) {
      const [index, trial] = next;
      worker.postMessage(trial);
      [results[index]] = await once(worker, 'message');
      onDone();
    }
  };
  try {
    await Promise.all(workers.map(work));
    return results;
  } finally {
    await Promise.all(workers.map((worker) => worker.terminate()));
  }
}
