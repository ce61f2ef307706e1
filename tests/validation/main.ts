// `npm run validate`: the lab's simulator against real sockets under the same delay, jitter and loss.
// It needs root, socat and a quiet machine, and takes about seven minutes.
import { execFileSync, fork } from 'node:child_process';
import { networkInterfaces } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { cleanup } from 'node-datachannel';
import { measure } from '../../server/compare/live.ts';
import { figureOf, rowOf } from '../../server/compare/report.ts';
import { written } from '../../server/compare/wording.ts';
import { textTable } from '../../server/terminal/text-table.ts';
import { impose, uniformScenario } from '../../shared/lab/scenario.ts';
import { runTrial } from '../../shared/lab/trial.ts';
import { TICK_MS } from '../../shared/racing/sim/time.ts';
import { BUILT_IN_TRACKS } from '../../shared/racing/track/circuits.ts';
import { forkServer } from '../bench/server-process.ts';
import { FAR, NEAR } from './delay-line.ts';

const CONDITIONS = { rttMs: 100, jitterMs: 10, lossPct: 2 };
const ARMS = process.argv.length > 2 ? process.argv.slice(2) : ['server', 'server-ws', 'p2p-predicted'];
/** Few enough that two cores keep every screen at 120 Hz. */
const PLAYERS = 4;
const LAPS = 3;
const SEEDS = [1, 2];
const TOLERANCE = 0.15;

const MEDIANS = [
  'inputToOwnScreenMs.p50',
  'inputToRemoteScreenMs.p50',
  'ownCarAgeMs.p50',
  'opponentErrorM.p50',
  'correctionM.p50',
  'downBytesPerS',
  'upBytesPerS',
];
/** Shown, and not held to the tolerance. */
const TAILS = ['inputToRemoteScreenMs.p99', 'opponentErrorM.p99', 'correctionM.p99', 'frozenFramePct'];

/** Peers name their own address to each other, which would go round the delay line. */
function throughLine(_index, platform) {
  const dial = (options) => {
    const call = platform.dial(options);
    for (const method of ['answer', 'accept', 'addCandidate']) {
      const take = call[method].bind(call);
      call[method] = (text) => take(text.replaceAll(NEAR, FAR));
    }
    return call;
  };
  return { ...platform, dial: platform.dial && dial };
}

function agreement(figure, simulated, measured, speedMps) {
  const gap = Math.abs(simulated - measured);
  const oneTick = figure.includes('Ms.') ? TICK_MS : figure.includes('M.') ? (speedMps * TICK_MS) / 1000 : 0;
  return gap <= TOLERANCE * Math.abs(measured) ? 'within 15%' : gap <= oneTick ? 'within a tick' : 'APART';
}

if (Object.keys(networkInterfaces()).length > 0)
  throw new Error('Run it in a network namespace of its own: npm run validate');
execFileSync('ip', ['link', 'set', 'lo', 'up']);
execFileSync('socat', ['-V']);
const line = fork(new URL('delay-line.ts', import.meta.url), [JSON.stringify(CONDITIONS)]);
for (let tries = 0; !networkInterfaces().tun0; await sleep(100))
  if (++tries > 100) throw new Error('socat made no TUN device');
const server = await forkServer({ host: NEAR });
const url = `http://${FAR}:${new URL(server.url).port}`;

const rows = [['arm', 'path', 'figure', 'simulated', 'measured', '']];
try {
  for (const arm of ARMS) {
    const [real, virtual] = [[], []];
    for (const seed of SEEDS) {
      real.push(
        await measure(arm, {
          url,
          count: PLAYERS,
          track: 'sprint',
          laps: LAPS,
          seed: seed * PLAYERS,
          platformFor: throughLine,
        }),
      );
      const scenario = impose(uniformScenario(null, PLAYERS), CONDITIONS);
      virtual.push({
        tally: runTrial({ arm, scenario, track: BUILT_IN_TRACKS[0], laps: LAPS, seed }).tally,
        rttMs: CONDITIONS.rttMs,
        paths: [],
      });
    }
    const [simulated, measured] = [rowOf(arm, virtual), rowOf(arm, real)];
    for (const figure of ['rttMs', ...MEDIANS, ...TAILS]) {
      const values = [simulated, measured].map((row) => figureOf(row, figure));
      if (values[0] === null && values[1] === null) continue;
      const outcome = MEDIANS.includes(figure) ? agreement(figure, ...values, measured.meanSpeedMps) : '';
      if (outcome === 'APART') process.exitCode = 1;
      rows.push([arm, measured.path, figure, ...values.map(written), outcome]);
    }
  }
} finally {
  await server.stop();
  line.disconnect();
  cleanup();
}
console.log(textTable(rows, 3));
