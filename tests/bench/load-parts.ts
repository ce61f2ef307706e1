// The parts of the benchmark that put a server under load.
import { textTable } from '../../server/terminal/text-table.ts';
import { loadUws } from '../../server/transport/uws-port.ts';
import { written } from '../../shared/lab/comparison/wording.ts';
import { LightPlayers, recordInputs } from './light-players.ts';
import { LEAST_SNAPSHOTS_PER_S, TIMING, underLoad } from './load.ts';
import { releasedUnderLoad } from './released-load.ts';
import { forkServer } from './server-process.ts';
import { mean } from './snapshot-bytes.ts';

const BY_UDP = { transport: 'udp', websocket: 'ws' };
const SIZES = {
  udp: { counts: [16, 80, 160, 240], timing: TIMING },
  compared: { rounds: 3, counts: [80, 80], timing: TIMING },
  ws: { counts: [160, 320], ramp: [480], timing: TIMING },
};
const SMOKE = { rounds: 1, counts: [8], timing: { warmUpMs: 0, windowMs: 1000 } };

const sizeOf = (name, smoke) => (smoke ? SMOKE : SIZES[name]);
const run = (options) => underLoad({ forkServer, LightPlayers }, { ...options, inputs: recordInputs() });
const heldOf = (points) => points && Math.max(0, ...points.filter(({ held }) => held).map(({ players }) => players));
const cpuOf = (points) => mean(points.map((point) => point.cpuMsPerPlayerS));

export async function measureUdpLoad(smoke) {
  const udp = await run({ ...BY_UDP, ...sizeOf('udp', smoke) });
  return { load: { udp }, playersHeld: { udp: heldOf(udp) } };
}

export async function measureWebSocketLoad(smoke) {
  const by = (websocket) => run({ transport: 'ws', websocket, ...sizeOf('ws', smoke) });
  const [ws, uws] = [await by('ws'), (await loadUws().catch(() => null)) && (await by('uws'))];
  return { load: { ws, uws }, playersHeld: { ws: heldOf(ws), uws: heldOf(uws) } };
}

/** Ours, against a bare Colyseus room and against the first release. They take turns, since a machine's speed drifts. */
export async function measureCpu(smoke) {
  const { rounds, ...size } = sizeOf('compared', smoke);
  const options = { ...BY_UDP, ...size };
  const [ours, bare] = [[], []];
  let released = [];
  for (let round = 0; round < rounds; round++) {
    const points = released && releasedUnderLoad(options);
    released = points && [...released, ...points];
    ours.push(...(await run(options)));
    bare.push(...(await run({ ...options, bareSnapshotBytes: Math.round(ours[0].snapshotBytes) })));
  }
  if ([...ours, ...bare, ...(released ?? [])].some(({ snapshotsPerS }) => snapshotsPerS < LEAST_SNAPSHOTS_PER_S))
    console.error('warning: this machine is too busy to carry the players, so the CPU figures are not to be trusted');
  return {
    cpuMsPerPlayerS: { ours: cpuOf(ours), baseline: cpuOf(bare) },
    cpuAgainstRelease: released && { ours: cpuOf(ours), baseline: cpuOf(released) },
    load: { ours, bare, released },
  };
}

const COLUMNS = ['players', 'cpuMsPerPlayerS', 'residentMb', 'latenessP99Ms', 'snapshotsPerS', 'loadCpuMsPerPlayerS'];

export function loadTable(load) {
  const rows = Object.entries(load).flatMap(([name, points]) =>
    (points ?? []).map((point) => [
      name,
      ...COLUMNS.map((column) => written(point[column])),
      point.loadWasLimit ? 'the load clients were at their limit' : '',
    ]),
  );
  return textTable([['', ...COLUMNS, ''], ...rows], 1);
}
