// One side's race through the delay line. head-to-head.ts runs it in a network namespace, and reads what it prints.
import { setTimeout as sleep } from 'node:timers/promises';
import { seatBot } from '../../../server/bots/bot.ts';
import { nodePlatform } from '../../../server/bots/node-platform.ts';
import { shutDownRtc } from '../../../server/transport/native-rtc.ts';
import { TICK_MS } from '../../../shared/racing/sim/time.ts';
import { FAR, NEAR, openDelayLine, UDP_PORT } from '../../validation/delay-line.ts';
import { onServerCores } from '../cores.ts';
import { forkServer } from '../server-process.ts';
import { FRAME_HZ, ScreenLog } from './screen-log.ts';
import { PLAYERS, SETUP } from './stock-game.ts';
import { seatStockPlayers } from './stock-players.ts';

const LINK = { rttMs: 100, jitterMs: 10, lossPct: 0 };
/** In rising order, since a bad spell leaves its mark on both sides' buffers. */
const LOSSES_PCT = [0, 2, 5];
/** After the lights, for the cars to be at speed and the code to be compiled. */
const WARM_UP_MS = 3000;
const START_LIMIT_MS = 60_000;
/** For the truth to catch up with the last frame. */
const RUN_ON_MS = 700;

async function seatChicanePlayers(_server, url, log) {
  const onRace = (race) => {
    race.taps = {
      learned: (body, tick, state) => log.truth.add(body, tick, state),
      corrected: (distanceM) => log.noteCorrection(race.slot, log.timeMs, distanceM),
    };
  };
  const screen = { frameHz: FRAME_HZ, onRace, onFrame: (race, frame) => log.noteFrame(race.slot, frame) };
  const seat = (where, slot) => seatBot(nodePlatform(url), where, { ...screen, seed: 1 + slot });
  const sessions = [
    await seat({ to: 'new', track: SETUP.track.name, laps: SETUP.laps, rules: SETUP.rules, bots: 0 }, 0),
  ];
  while (sessions.length < PLAYERS)
    sessions.push(await seat({ to: 'code', code: sessions[0].lobby.code }, sessions.length));
  for (const session of sessions) session.setReady(true);
  return async () => {
    for (const session of sessions) session.leave();
  };
}

async function race(side, windowMs, line, server) {
  const url = `http://${FAR}:${new URL(server.url).port}`;
  const log = new ScreenLog();
  const end = await (side === 'ours' ? seatChicanePlayers : seatStockPlayers)(server, url, log);
  const giveUpAtMs = performance.now() + START_LIMIT_MS;
  for (; log.timeMs < SETUP.startTick * TICK_MS + WARM_UP_MS; await sleep(100))
    if (performance.now() > giveUpAtMs) throw new Error('The race did not start');

  const windows = [];
  const takeUsage = () => Promise.all([line.takeTraffic(url), server.usage()]);
  await takeUsage();
  for (const lossPct of LOSSES_PCT) {
    line.setLoss(lossPct);
    const [seen, ownCpu] = [log.openWindow(), process.cpuUsage()];
    await sleep(windowMs);
    const [traffic, usage] = await takeUsage();
    const { user, system } = process.cpuUsage(ownCpu);
    windows.push({ lossPct, seen, botsCpuMs: (user + system) / 1000, ...traffic, ...usage });
  }
  log.closeWindow();
  await sleep(RUN_ON_MS);
  await end();
  return windows.map(({ lossPct, seen, botsCpuMs, upBytes, serverBytes, seconds, cpuMsPerS, packets }) => ({
    lossPct,
    ...log.judge(seen, seconds),
    upBytesPerS: upBytes / PLAYERS / seconds,
    downBytesPerS: serverBytes / PLAYERS / seconds,
    cpuMsPerPlayerS: cpuMsPerS / PLAYERS,
    botCpuMsPerS: botsCpuMs / PLAYERS / seconds,
    packets,
  }));
}

const [side, windowMs] = process.argv.slice(2);
const line = await openDelayLine(LINK);
const server = await onServerCores(() => forkServer({ host: NEAR, udpPort: UDP_PORT, stock: side === 'baseline' }));
try {
  console.log(JSON.stringify(await race(side, Number(windowMs), line, server)));
} finally {
  await server.stop();
  line.close();
  shutDownRtc();
}
// A socket that was closing when the line went would wait for its timeout.
process.exit();
