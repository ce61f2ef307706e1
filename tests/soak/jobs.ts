// Runs seeded jobs on every core. A job that hangs, or fills its heap, is a fault like any other.
import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { isMainThread, parentPort, Worker } from 'node:worker_threads';
import { lagRace } from '../support/lag-race.ts';
import { mutations } from './mutations.ts';
import { broadbandRace, dreadfulRace, mixedRace, timedSession } from './virtual-races.ts';

/** The longest job takes a few seconds. */
const HUNG_MS = 120_000;
const HEAP_MB = 256;

const JOBS = { mixedRace, timedSession, broadbandRace, dreadfulRace, lagRace, mutations };

/** Each job is its name, a seed, and any further arguments. */
export async function runJobs(jobs) {
  const outcomes = [];
  const queue = jobs.entries();
  const start = () => new Worker(import.meta.filename, { resourceLimits: { maxOldGenerationSizeMb: HEAP_MB } });
  const work = async () => {
    let worker = start();
    for (const [index, job] of queue) {
      worker.postMessage(job);
      try {
        [outcomes[index]] = await once(worker, 'message', { signal: AbortSignal.timeout(HUNG_MS) });
      } catch (error) {
        outcomes[index] = { fault: error.name === 'AbortError' ? 'it hung' : error.stack };
        await worker.terminate();
        worker = start();
      }
      outcomes[index].fault &&= `${job.join(' ')}: ${outcomes[index].fault}`;
    }
    await worker.terminate();
  };
  await Promise.all(Array.from({ length: availableParallelism() }, work));
  return outcomes;
}

if (!isMainThread) parentPort.on('message', ([name, ...args]) => parentPort.postMessage(JOBS[name](...args)));
