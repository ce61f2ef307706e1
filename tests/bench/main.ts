// `npm run bench [-- --json] [--only PART,...] [--smoke]`: ours and each baseline, in one run. docs/performance.md
// gives the method.
import { availableParallelism, cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { textTable } from '../../server/terminal/text-table.ts';
import { shutDownRtc } from '../../server/transport/native-rtc.ts';
import { written } from '../../shared/lab/comparison/wording.ts';
import { HIGHLANDS, SPRINT } from '../support/driving.ts';
import { headToHeadTable, measureHeadToHead } from './colyseus/head-to-head.ts';
import { CORES } from './cores.ts';
import { measureFrameCosts } from './frame-costs.ts';
import { loadTable, measureCpu, measureUdpLoad, measureWebSocketLoad } from './load-parts.ts';
import { measureOpponentError } from './opponent-error.ts';
import { measureOtherRooms, otherRoomsTable } from './other-rooms.ts';
import { measureSnapshotBytes } from './snapshot-bytes.ts';
import { measureStep } from './step.ts';
import { measureStorage, storageTable } from './storage.ts';

/** The most that ours may be, as a share of the baseline. */
const TARGETS = {
  snapshotBytes: 0.35,
  stepUs: 0.2,
  hillyStepUs: 0.2,
  cpuMsPerPlayerS: 1.4,
  cpuAgainstRelease: 0.75,
  opponentErrorM: 0.5,
};

const { json, only, smoke } = parseArgs({
  options: { json: { type: 'boolean' }, only: { type: 'string' }, smoke: { type: 'boolean' } },
}).values;

/** Each gives its own keys of the report. */
const PARTS = {
  snapshot: () => ({ snapshotBytes: measureSnapshotBytes() }),
  step: () => ({ stepUs: measureStep(SPRINT), hillyStepUs: measureStep(HIGHLANDS) }),
  error: () => measureOpponentError(),
  frame: measureFrameCosts,
  udp: () => measureUdpLoad(smoke),
  cpu: () => measureCpu(smoke),
  ws: () => measureWebSocketLoad(smoke),
  colyseus: () => ({ colyseus: measureHeadToHead(smoke ? 2000 : undefined) }),
  rooms: async () => ({ otherRooms: await measureOtherRooms() }),
  storage: async () => ({ storage: await measureStorage(smoke ? { km: 2, laps: 1 } : {}) }),
};

function ratioTable(report) {
  const rows = Object.entries(TARGETS).flatMap(([figure, target]) => {
    if (!report[figure]) return [];
    const { ours, baseline } = report[figure];
    const ratio = ours / baseline;
    return [[figure, ...[ours, baseline, ratio, target].map(written), ratio <= target ? 'met' : 'MISSED']];
  });
  return rows.length > 0 && textTable([['', 'ours', 'baseline', 'ratio', 'target', ''], ...rows], 1);
}

function textOf(report) {
  const { machine, playerBytesPerS, hermiteFrameMs, replayMs, load, playersHeld, colyseus, otherRooms, storage } =
    report;
  const held = Object.entries(playersHeld ?? {}).map(([by, count]) => `${by} ${count ?? 'does not load here'}`);
  const sections = [
    machine,
    ratioTable(report),
    playerBytesPerS && `A player's traffic, up and down: ${written(playerBytesPerS)} bytes a second`,
    replayMs &&
      `Hermite for 15 opponents: ${hermiteFrameMs.toPrecision(2)} ms a frame
A 150 ms replay of 16 cars: ${replayMs.toPrecision(2)} ms`,
    load && loadTable(load),
    load &&
      (CORES
        ? `The server ran on core ${CORES.server.join()}, and the load clients on core ${CORES.clients.join()}.`
        : 'The load clients shared the server’s cores: parting them needs two cores and taskset.'),
    playersHeld && `The most players tried that were held with p99 tick lateness under 8 ms: ${held.join(', ')}`,
    colyseus && headToHeadTable(colyseus),
    otherRooms && otherRoomsTable(otherRooms),
    storage && storageTable(storage),
  ];
  return sections.filter(Boolean).join('\n\n');
}

const chosen = only?.split(',') ?? Object.keys(PARTS);
const unknown = chosen.find((name) => !Object.hasOwn(PARTS, name));
if (unknown !== undefined) {
  console.error(`There is no part "${unknown}". The parts are ${Object.keys(PARTS).join(', ')}.`);
  process.exit(2);
}

const report = {
  machine: `${availableParallelism()} cores of ${cpus()[0].model}, Node ${process.versions.node}`,
  cores: CORES,
};
for (const name of chosen) {
  console.error(`[${Math.round(process.uptime())} s] ${name}`);
  try {
    for (const [key, value] of Object.entries(await PARTS[name]()))
      report[key] = key in report ? { ...report[key], ...value } : value;
  } catch (error) {
    // The other parts' figures are still worth having.
    console.error(`The part "${name}" failed:`, error);
    process.exitCode = 1;
  }
}
shutDownRtc();
console.log(json ? JSON.stringify(report, null, 2) : textOf(report));
