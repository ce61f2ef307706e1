// A whole server under load, in its own process, with light players in this one.
import { availableParallelism } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { onServerCores, unpin } from './cores.ts';

const LATENESS_LIMIT_MS = 8;
/** Under this, the server was not doing the work that it is credited with. */
export const LEAST_SNAPSHOTS_PER_S = 28;
/** Light players that use this share of their cores, or of their one thread, can no longer keep their pace. */
const SATURATED = 0.9;
/** A new process is still compiling its hot code during the warm-up. */
export const TIMING = { warmUpMs: 8000, windowMs: 5000 };

async function measureWindow(server, players, count, windowMs) {
  await server.usage();
  players.snapshots = { count: 0, bytes: 0 };
  const [startMs, ownCpu, ownLoop] = [performance.now(), process.cpuUsage(), performance.eventLoopUtilization()];
  await sleep(windowMs);
  const { cpuMsPerS, latenessP99Ms, residentMb } = await server.usage();
  const elapsedMs = performance.now() - startMs;
  const { user, system } = process.cpuUsage(ownCpu);
  const loadCpuMsPerS = (user + system) / elapsedMs;
  const loadShare = Math.max(
    loadCpuMsPerS / 1000 / availableParallelism(),
    performance.eventLoopUtilization(ownLoop).utilization,
  );
  const snapshotsPerS = (1000 * players.snapshots.count) / count / elapsedMs;
  return {
    players: count,
    cpuMsPerPlayerS: cpuMsPerS / count,
    residentMb,
    latenessP99Ms,
    held: latenessP99Ms < LATENESS_LIMIT_MS && snapshotsPerS >= LEAST_SNAPSHOTS_PER_S,
    snapshotsPerS,
    snapshotBytes: players.snapshots.bytes / players.snapshots.count,
    loadCpuMsPerPlayerS: loadCpuMsPerS / count,
    loadShare,
    loadWasLimit: loadShare >= SATURATED,
  };
}

/**
 * Measures one server at each number of players in turn. With `ramp`, it stops after the first of those that it can't
 * hold. The server and the players are given, since they may be those of another commit.
 */
export async function underLoad({ forkServer, LightPlayers }, options) {
  const { counts, ramp = [], timing, transport, inputs, ...settings } = options;
  const server = await onServerCores(() => forkServer(settings));
  const players = new LightPlayers({ url: server.url, transport, inputs, bare: 'bareSnapshotBytes' in settings });
  const points = [];
  try {
    for (const count of [...counts, ...ramp]) {
      const last = points.at(-1);
      if (ramp.includes(count) && !last.held) break;
      await players.growTo(count);
      if (count !== last?.players) await sleep(last ? 1000 : timing.warmUpMs);
      points.push(await measureWindow(server, players, count, timing.windowMs));
    }
    return points;
  } finally {
    players.stop();
    await server.stop();
    unpin();
  }
}
