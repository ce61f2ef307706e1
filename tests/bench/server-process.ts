// A server in a process of its own, which tells its parent what it has used.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { makeScratchFolder, removeFolder } from '../support/scratch.ts';

const NO_LIMITS = {
  maxRooms: 1000,
  maxRoomsPerAddress: 1000,
  maxSeats: 10_000,
  maxSeatsPerAddress: 10_000,
  maxSockets: 10_000,
  maxSocketsPerAddress: 10_000,
};

/** Chicane with these settings, or a baseline: a bare room with `bareSnapshotBytes`, stock Colyseus with `stock`. */
export async function forkServer({ bareSnapshotBytes, stock, ...settings } = {}) {
  const dataDir = makeScratchFolder();
  const given = { host: '127.0.0.1', port: 0, udpPort: 0, logLevel: 'error', dataDir, ...NO_LIMITS, ...settings };
  const child = fork(import.meta.filename, [JSON.stringify({ given, bareSnapshotBytes, stock })], {
    execArgv: ['--expose-gc'],
    serialization: 'advanced',
    stdio: ['ignore', 2, 2, 'ipc'],
  });
  const exited = once(child, 'exit').then(([status, signal]) => {
    removeFolder(dataDir);
    return status ?? signal;
  });
  const reply = async () => {
    const [message] = await Promise.race([once(child, 'message'), exited.then(() => [null])]);
    if (message === null) throw new Error(`The server ended with ${await exited}`);
    return message;
  };
  const ask = (question) => {
    child.send(question, () => {});
    return reply();
  };
  const stop = () => {
    if (bareSnapshotBytes || stock) child.kill('SIGKILL');
    else child.send('stop', () => {});
    return exited;
  };
  /** `usage` covers the time since it was last asked for. `memory` collects the garbage first. */
  return {
    url: await reply(),
    usage: () => ask('usage'),
    memory: () => ask('memory'),
    truth: () => ask('truth'),
    stop,
  };
}

async function serve({ given, bareSnapshotBytes, stock }) {
  const { fromCode, resolveSettings } = await import('../../server/config/resolve.ts');
  const settings = resolveSettings(fromCode(given));
  let latenessMs = [];
  let server;
  let url;
  let truth;
  if (stock) {
    ({ url, truth } = await (await import('./colyseus/stock-server.ts')).startStockServer(settings));
  } else if (bareSnapshotBytes) {
    url = await (await import('./bare-server.ts')).startBareServer(settings, bareSnapshotBytes);
  } else {
    const { Metrics } = await import('../../server/http/metrics.ts');
    const { tickRan } = Metrics.prototype;
    Metrics.prototype.tickRan = function (lateMs) {
      latenessMs.push(lateMs);
      tickRan.call(this, lateMs);
    };
    server = await (await import('../../server/server.ts')).openServer(settings);
    url = `http://${settings.host}:${server.settings.port}`;
  }

  let since = { cpu: process.cpuUsage(), atMs: performance.now() };
  const answers = {
    truth: () => truth,
    usage() {
      const { user, system } = process.cpuUsage(since.cpu);
      const cpuMsPerS = (user + system) / (performance.now() - since.atMs);
      const latenessP99Ms = Float64Array.from(latenessMs).sort()[Math.ceil(0.99 * latenessMs.length) - 1] ?? null;
      const latenessMaxMs = latenessMs.reduce((most, lateMs) => Math.max(most, lateMs), 0);
      since = { cpu: process.cpuUsage(), atMs: performance.now() };
      latenessMs = [];
      return { cpuMsPerS, latenessP99Ms, latenessMaxMs, residentMb: process.memoryUsage.rss() / 2 ** 20 };
    },
    memory() {
      latenessMs = [];
      gc();
      const { rss, heapUsed } = process.memoryUsage();
      const { racesFinished, roomsFailed } = server.registry.counters;
      return {
        residentMb: rss / 2 ** 20,
        heapMb: heapUsed / 2 ** 20,
        rooms: server.registry.rooms().length,
        racesFinished,
        roomsFailed,
      };
    },
  };
  process.on('message', async (question) => {
    if (question !== 'stop') return process.send(answers[question]());
    await server.stop();
    (await import('node-datachannel')).cleanup();
    return process.disconnect();
  });
  // Its parent has died.
  process.on('disconnect', () => setTimeout(() => process.exit(1), 5000).unref());
  process.send(url);
}

if (import.meta.main) await serve(JSON.parse(process.argv[2]));
