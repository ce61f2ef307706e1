// `npm run bench [-- --json]`: ours and each baseline, in one run. docs/performance.md gives the method.
import { availableParallelism, cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { cleanup } from 'node-datachannel';
import { textTable } from '../../server/terminal/text-table.ts';
import { loadUws } from '../../server/transport/uws-port.ts';
import { written } from '../../shared/lab/comparison/wording.ts';
import { HIGHLANDS, SPRINT } from '../support/driving.ts';
import { measureFrameCosts } from './frame-costs.ts';
import { recordInputs } from './light-players.ts';
import { LEAST_SNAPSHOTS_PER_S, underLoad } from './load.ts';
import { measureOpponentError } from './opponent-error.ts';
import { measureOtherRooms, otherRoomsTable } from './other-rooms.ts';
import { mean, measureSnapshotBytes } from './snapshot-bytes.ts';
import { measureStep } from './step.ts';
import { measureStorage, storageTable } from './storage.ts';

const TARGETS = { snapshotBytes: 0.35, stepUs: 0.2, hillyStepUs: 0.2, cpuMsPerPlayerS: 1.4, opponentErrorM: 0.5 };
const COMPARED_PLAYERS = 80;

const { json } = parseArgs({ options: { json: { type: 'boolean' } } }).values;

function stage(name, run) {
  console.error(`[${Math.round(process.uptime())} s] ${name}`);
  return run();
}

const snapshotBytes = stage('snapshot size', measureSnapshotBytes);
const stepUs = stage('one step', () => measureStep(SPRINT));
const hillyStepUs = stage('one step on hills', () => measureStep(HIGHLANDS));
const { opponentErrorM, ...sameRaces } = stage('opponent error', measureOpponentError);
const frameCosts = stage('costs of a frame', measureFrameCosts);

const inputs = recordInputs();
const byUdp = { inputs, transport: 'udp', websocket: 'ws' };
const udp = await stage('players by UDP', () =>
  underLoad({ ...byUdp, counts: [16, COMPARED_PLAYERS, 160], ramp: [240] }),
);
const compare = { ...byUdp, counts: Array(4).fill(COMPARED_PLAYERS) };
const bareSnapshotBytes = Math.round(udp[1].snapshotBytes);
const baseline = await stage('a bare room', () => underLoad({ ...compare, bareSnapshotBytes }));
const ours = await stage('ours, in the same way', () => underLoad(compare));
if ([...ours, ...baseline].some(({ snapshotsPerS }) => snapshotsPerS < LEAST_SNAPSHOTS_PER_S)) {
  console.error('warning: this machine is too busy to carry 80 players, so the CPU figures are not to be trusted');
}
const cpuOf = (points) => mean(points.map((point) => point.cpuMsPerPlayerS));
const cpuMsPerPlayerS = { ours: cpuOf(ours), baseline: cpuOf(baseline) };

const byWebSocket = (websocket) =>
  stage(`players by ${websocket}`, () =>
    underLoad({ inputs, transport: 'ws', websocket, counts: [160, 320], ramp: [480] }),
  );
const load = {
  udp,
  ws: await byWebSocket('ws'),
  uws: (await loadUws().catch(() => null)) && (await byWebSocket('uws')),
};
const otherRooms = await stage('ticks beside a costly room', () => measureOtherRooms(inputs));
const storage = await stage('storage', measureStorage);
cleanup();

const compared = { snapshotBytes, stepUs, hillyStepUs, cpuMsPerPlayerS, opponentErrorM };
const heldOf = (points) => points && Math.max(0, ...points.filter(({ held }) => held).map(({ players }) => players));
const playersHeld = Object.fromEntries(Object.entries(load).map(([transport, points]) => [transport, heldOf(points)]));
const machine = `${availableParallelism()} cores of ${cpus()[0].model}, Node ${process.versions.node}`;

if (json) {
  console.log(
    JSON.stringify(
      {
        ...compared,
        ...sameRaces,
        ...frameCosts,
        playersHeld,
        otherRooms,
        storage,
        load: { ...load, ours, bare: baseline },
        machine,
      },
      null,
      2,
    ),
  );
} else {
  const ratios = Object.entries(compared).map(([figure, { ours, baseline }]) => {
    const outcome = ours / baseline <= TARGETS[figure] ? 'met' : 'MISSED';
    return [figure, ...[ours, baseline, ours / baseline, TARGETS[figure]].map(written), outcome];
  });
  const columns = ['players', 'cpuMsPerPlayerS', 'residentMb', 'latenessP99Ms', 'snapshotsPerS', 'loadCpuMsPerPlayerS'];
  const points = Object.entries({ ...load, ours, bare: baseline }).flatMap(([transport, points]) =>
    (points ?? []).map((point) => [transport, ...columns.map((column) => written(point[column]))]),
  );
  const held = Object.entries(playersHeld).map(([transport, count]) => `${transport} ${count ?? 'does not load here'}`);
  console.log(`${machine}

${textTable([['', 'ours', 'baseline', 'ratio', 'target', ''], ...ratios], 1)}

A player's traffic, up and down: ${written(sameRaces.playerBytesPerS)} bytes a second
Hermite for 15 opponents: ${frameCosts.hermiteFrameMs.toPrecision(2)} ms a frame
A 150 ms replay of 16 cars: ${frameCosts.replayMs.toPrecision(2)} ms

${textTable([['', ...columns], ...points], 1)}

${otherRoomsTable(otherRooms)}

${storageTable(storage)}

The most players tried that were held with p99 tick lateness under 8 ms: ${held.join(', ')}`);
}
