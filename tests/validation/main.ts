// `npm run validate`: the lab's simulator against real sockets under the same delay, jitter and loss.
// It needs root, socat and a quiet machine, and takes about seven minutes.
import { parseArgs } from 'node:util';
import { measure, measuredRow } from '../../server/compare/live.ts';
import { textTable } from '../../server/terminal/text-table.ts';
import { shutDownRtc } from '../../server/transport/native-rtc.ts';
import { planComparison } from '../../shared/lab/comparison/plan.ts';
import { written } from '../../shared/lab/comparison/wording.ts';
import { anonymousGroup } from '../../shared/lab/group.ts';
import { impose, uniformScenario } from '../../shared/lab/scenario.ts';
import { runRaceTrial } from '../../shared/racing/lab/virtual-race.ts';
import { BUILT_IN_TRACKS } from '../../shared/racing/track/circuits.ts';
import { forkServer } from '../bench/server-process.ts';
import { compareRows } from './agreement.ts';
import { FAR, NEAR, openDelayLine, UDP_PORT } from './delay-line.ts';

const CONDITIONS = { rttMs: 100, jitterMs: 10, lossPct: 2 };
/** The control: a simulation of this network must be told from the real one. */
const WRONG_CONDITIONS = { ...CONDITIONS, rttMs: 140 };
const { values: flags, positionals } = parseArgs({
  options: {
    laps: { type: 'string', default: '3' },
    seeds: { type: 'string', default: '2' },
    packets: { type: 'boolean' },
  },
  allowPositionals: true,
});
const ARMS = positionals.length > 0 ? positionals : ['server', 'server-ws', 'p2p-predicted'];
/** Few enough that two cores keep every screen at 120 Hz. */
const PLAYERS = 4;
const LAPS = Number(flags.laps);
const SEEDS = Array.from({ length: Number(flags.seeds) }, (_, index) => index + 1);

/** Peers name their own address to each other, which would go round the delay line. */
function throughLine(_index, platform) {
  const createRtc = (options) => {
    const rtc = platform.createRtc(options);
    for (const method of ['answer', 'accept', 'addCandidate']) {
      const take = rtc[method].bind(rtc);
      rtc[method] = (text) => take(text.replaceAll(NEAR, FAR));
    }
    return rtc;
  };
  return { ...platform, createRtc: platform.createRtc && createRtc };
}

const line = await openDelayLine(CONDITIONS);
const server = await forkServer({ host: NEAR, udpPort: UDP_PORT });
const url = `http://${FAR}:${new URL(server.url).port}`;

/** A race on real sockets, with the kernel's bytes in place of the bots' own estimate. */
async function realRace(arm, seed) {
  let atLights;
  const onFrame = (_race, { raceTimeMs }) => {
    if (raceTimeMs >= 0) atLights ??= line.takeTraffic(url);
  };
  const race = { url, count: PLAYERS, track: 'sprint', laps: LAPS, seed: seed * PLAYERS };
  const result = await measure(arm, { ...race, platformFor: throughLine, onFrame });
  await atLights;
  const { upBytes, downBytes, serverBytes, seconds, packets } = await line.takeTraffic(url);
  if (flags.packets) console.error(JSON.stringify({ arm, seconds, packets, payloads: result.bots[0].traffic }));
  Object.assign(result.tally, {
    upBytesPerS: { sum: upBytes, per: seconds * PLAYERS },
    downBytesPerS: { sum: downBytes, per: seconds * PLAYERS },
    serverBytesPerS: { sum: serverBytes, per: seconds },
  });
  return result;
}

function simulatedRow(arm, conditions) {
  const plan = planComparison(anonymousGroup(impose(uniformScenario(null, PLAYERS), conditions)), [arm], SEEDS);
  return plan.rowsOf(plan.trials.map((trial) => runRaceTrial({ ...trial, track: BUILT_IN_TRACKS[0], laps: LAPS })))[0];
}

const rows = [['arm', 'path', 'figure', 'simulated', 'measured', 'allowed gap', '']];
try {
  for (const arm of ARMS) {
    const races = [];
    for (const seed of SEEDS) races.push(await realRace(arm, seed));
    const measured = measuredRow(arm, races);
    for (const { figure, values, allowed, agrees } of compareRows(simulatedRow(arm, CONDITIONS), measured)) {
      if (!agrees) process.exitCode = 1;
      rows.push([arm, measured.path, figure, ...[...values, allowed].map(written), agrees ? 'agrees' : 'APART']);
    }
    const isCaught = compareRows(simulatedRow(arm, WRONG_CONDITIONS), measured).some(
      ({ figure, agrees }) => !agrees && figure !== 'rttMs',
    );
    if (!isCaught) process.exitCode = 1;
    rows.push([arm, measured.path, 'a wrong network', '', '', '', isCaught ? 'caught' : 'MISSED']);
  }
} finally {
  await server.stop();
  line.close();
  shutDownRtc();
}
console.log(textTable(rows, 3));
