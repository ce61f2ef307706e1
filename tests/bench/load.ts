// A whole server under load, in its own process, with light players in this one.
import { setTimeout as sleep } from 'node:timers/promises';
import { LightPlayers } from './light-players.ts';
import { forkServer } from './server-process.ts';

const WINDOW_MS = 5000;
/** A new process is still compiling its hot code for about this long. */
const WARM_UP_MS = 10_000;
const LATENESS_LIMIT_MS = 8;
/** Under this, the server was not doing the work that it is credited with. */
export const LEAST_SNAPSHOTS_PER_S = 28;

/** Measures one server at each number of players in turn. With `ramp`, it stops at the first of those that it can't hold. */
export async function underLoad({ counts, ramp = [], transport, inputs, ...settings }) {
  const server = await forkServer(settings);
  const players = new LightPlayers({ url: server.url, transport, inputs, bare: 'bareSnapshotBytes' in settings });
  const points = [];
  try {
    for (const count of [...counts, ...ramp]) {
      if (ramp.includes(count) && !points.at(-1).held) break;
      await players.growTo(count);
      await sleep(points.length === 0 ? WARM_UP_MS : 1000);
      await server.usage();
      players.snapshots = { count: 0, bytes: 0 };
      const [startMs, ownCpu] = [performance.now(), process.cpuUsage()];
      await sleep(WINDOW_MS);
      const { cpuMsPerS, latenessP99Ms, residentMb } = await server.usage();
      const elapsedMs = performance.now() - startMs;
      const { user, system } = process.cpuUsage(ownCpu);
      const snapshotsPerS = (1000 * players.snapshots.count) / count / elapsedMs;
      points.push({
        players: count,
        cpuMsPerPlayerS: cpuMsPerS / count,
        residentMb,
        latenessP99Ms,
        held: latenessP99Ms < LATENESS_LIMIT_MS && snapshotsPerS >= LEAST_SNAPSHOTS_PER_S,
        snapshotsPerS,
        snapshotBytes: players.snapshots.bytes / players.snapshots.count,
        loadCpuMsPerPlayerS: (user + system) / elapsedMs / count,
      });
    }
    return points;
  } finally {
    players.stop();
    await server.stop();
  }
}
