// What storage costs a room that is racing, and the server's memory. docs/storage.md gives the method.
// Alone: node tests/bench/storage.ts [--km 30] [--laps 99] [--database-url URL] [--json]
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { textTable } from '../../server/terminal/text-table.ts';
import { written } from '../../shared/lab/comparison/wording.ts';
import { MAX_LAPS } from '../../shared/racing/rules/setup.ts';
import { makeScratchFolder, removeFolder } from '../support/scratch.ts';
import { leaveSeatedPlayers, seatPlayer, startRace } from '../support/visitors.ts';

const QUIET_MS = 3000;
const STALL_MS = 10_000;
const READER_MS = 11_000;

/** Gives `measure` a server of its own. `lateness(during)` is the latest that a racing room ticks meanwhile. */
async function withServer(settings, measure, replayFiles = 0) {
  const dataDir = makeScratchFolder();
  mkdirSync(join(dataDir, 'replays'));
  for (let i = 0; i < replayFiles; i++) writeFileSync(join(dataDir, 'replays', `${i}.replay`), 'CHRP');
  const given = {
    host: '127.0.0.1',
    port: 0,
    udpPort: 0,
    logLevel: 'error',
    replayStorageMb: 1000,
    dataDir,
    ...settings,
  };
  const child = fork(join(import.meta.dirname, 'storage-server.ts'), [JSON.stringify(given)], {
    stdio: ['ignore', 2, 2, 'ipc'],
  });
  const exited = once(child, 'exit');
  const died = () => Promise.reject(new Error('The server has ended'));
  const reply = async () => (await Promise.race([once(child, 'message'), exited.then(died)]))[0].value;
  const ask = (...question) => {
    child.send(question);
    return reply();
  };
  try {
    const port = await reply();
    const url = `http://127.0.0.1:${port}`;
    const beginRace = async () => {
      await startRace([await seatPlayer(url, { laps: MAX_LAPS, bots: 8 }, { createRtc: null })]);
      await sleep(QUIET_MS);
    };
    const lateness = async (during) => {
      await ask('worstLatenessMs');
      await during();
      await sleep(100);
      return ask('worstLatenessMs');
    };
    return await measure({ port, url, dataDir, ask, beginRace, lateness });
  } finally {
    leaveSeatedPlayers();
    if (child.connected) child.disconnect();
    await exited;
    removeFolder(dataDir);
  }
}

async function stalledDownloads({ port, ask, beginRace, lateness }, sockets, requestsEach) {
  const { id } = await ask('save', 20_000_000);
  await beginRace();
  const beforeMb = await ask('residentMb');
  const request = `GET /api/replays/${id} HTTP/1.1\r\nHost: bench\r\n\r\n`.repeat(requestsEach);
  let mostMb = beforeMb;
  const worstLatenessMs = await lateness(async () => {
    const opened = Array.from({ length: sockets }, () => connect(port, '127.0.0.1'));
    for (const socket of opened) socket.write(request);
    for (let waitedMs = 0; waitedMs < STALL_MS; waitedMs += 100) {
      await sleep(100);
      mostMb = Math.max(mostMb, await ask('residentMb'));
    }
    for (const socket of opened) socket.destroy();
  });
  return { addedMb: mostMb - beforeMb, worstLatenessMs };
}

/** The median time from a race's end until `/api/results` has listed it. */
async function saveAndListMs({ url, ask }) {
  const timesMs = [];
  for (let i = 0; i < 31; i++) {
    const beganAtMs = performance.now();
    await ask('save', 10_000);
    await (await fetch(`${url}/api/results`)).json();
    timesMs.push(performance.now() - beganAtMs);
  }
  return timesMs.sort((a, b) => a - b)[15];
}

async function longRaceEnd({ ask, beginRace, lateness }, size) {
  const lapsRaced = await ask('runLongRace', size);
  await beginRace();
  const figures = { km: size.km, lapsRaced, quietLatenessMs: await lateness(() => sleep(QUIET_MS)) };
  figures.encodedOnTickingThreadLatenessMs = await lateness(async () => {
    figures.replayMb = (await ask('encodeLongRaceHere')) / 1e6;
  });
  await sleep(QUIET_MS);
  figures.worstLatenessMs = await lateness(async () => {
    if (!(await ask('saveLongRace'))?.hasReplay) throw new Error('The long race was not stored with its replay');
  });
  return figures;
}

async function outsideReader({ dataDir, ask, beginRace, lateness }) {
  await beginRace();
  using reader = new DatabaseSync(join(dataDir, 'results.db'), { readOnly: true });
  reader.exec('BEGIN; SELECT count(*) FROM races');
  let racesStoredWhole = 0;
  const worstLatenessMs = await lateness(async () => {
    for (let waitedMs = 0; waitedMs < READER_MS; waitedMs += 1000) {
      const [stored] = await Promise.all([ask('save', 100_000), sleep(1000)]);
      if (stored?.hasReplay) racesStoredWhole++;
    }
  });
  return { racesEnded: READER_MS / 1000, racesStoredWhole, worstLatenessMs };
}

/** With a `databaseUrl` it writes races there, and leaves out the two cases that are about SQLite's files. */
export async function measureStorage({ km = 7, laps = MAX_LAPS, databaseUrl = null } = {}) {
  const run = (measure, replayFiles?) => withServer({ databaseUrl }, measure, replayFiles);
  const cases = {
    stalledDownloads: await run((server) => stalledDownloads(server, 100, 1)),
    pipelinedDownloads: await run((server) => stalledDownloads(server, 1, 50)),
    longRaceEnd: await run((server) => longRaceEnd(server, { km, laps })),
  };
  if (databaseUrl) return cases;
  const [withNoneMs, with20000Ms] = [await run(saveAndListMs), await run(saveAndListMs, 20_000)];
  const manyReplays = { withNoneMs, with20000Ms, ratio: with20000Ms / withNoneMs };
  return { ...cases, manyReplays, outsideReader: await run(outsideReader) };
}

export function storageTable(cases) {
  const rows = Object.entries(cases).flatMap(([name, figures]) =>
    Object.entries(figures).map(([figure, value]) => [name, figure, written(value)]),
  );
  return textTable(rows, 2);
}

if (import.meta.main) {
  const text = { type: 'string' };
  const { values } = parseArgs({ options: { km: text, laps: text, 'database-url': text, json: { type: 'boolean' } } });
  const [km, laps] = [values.km, values.laps].map((given) => given && Number(given));
  const cases = await measureStorage({ km, laps, databaseUrl: values['database-url'] });
  console.log(values.json ? JSON.stringify(cases, null, 2) : storageTable(cases));
}
