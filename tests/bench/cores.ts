// Keeps the clients of a benchmark off the server's cores, where there are two cores or more, and `taskset`.
import { execFileSync, spawnSync } from 'node:child_process';

/** Those that this process may use. `taskset` lists them as in "0,2-5". */
function allowedCores() {
  const { status, stdout } = spawnSync('taskset', ['-cp', String(process.pid)], { encoding: 'utf8' });
  if (status !== 0) return [];
  const ranges = stdout.split(':').at(-1).split(',');
  return ranges.flatMap((range) => {
    const [first, last = first] = range.split('-').map(Number);
    return Array.from({ length: last - first + 1 }, (_, index) => first + index);
  });
}

const ALL = allowedCores();
const HALF = ALL.length >> 1;

/** Null where the two can't be kept apart. */
export const CORES = HALF > 0 ? { server: ALL.slice(0, HALF), clients: ALL.slice(HALF) } : null;

function pin(cores) {
  if (CORES) execFileSync('taskset', ['-acp', cores.join(), String(process.pid)]);
}

/** A process that `start` forks inherits the server's cores. This one then stays on the others, until `unpin`. */
export async function onServerCores(start) {
  pin(CORES?.server);
  try {
    return await start();
  } finally {
    pin(CORES?.clients);
  }
}

export const unpin = () => pin(ALL);
