// A real server on real sockets, under joins, drops, reconnections and room turnover.
import { setTimeout as sleep } from 'node:timers/promises';
import { seatBot } from '../../server/bots/bot.ts';
import { nodePlatform } from '../../server/bots/node-platform.ts';
import { shutDownRtc } from '../../server/transport/native-rtc.ts';
import { Random } from '../../shared/math/random.ts';
import { forkServer } from '../bench/server-process.ts';
import { mean } from '../bench/snapshot-bytes.ts';

const CONCURRENT_ROOMS = 5;
const SAMPLES = 20;
/** Memory has levelled off if the last quarter of the run used no more than this over the quarter before. */
const GROWTH = { share: 0.04, mb: 2 };
/** A shorter run is still warming up when it ends. */
const LEVELS_OFF_AFTER_MS = 10 * 60_000;
/** Longer than a seat is kept for a player who has vanished. */
const EMPTY_WITHIN_MS = 45_000;

/** A few players make a room, race or don't, suffer mishaps, and go. */
async function churnOneRoom(url, random, untilMs, counts) {
  const stayUntilMs = Math.min(performance.now() + (random.chance(0.25) ? 32_000 : random.between(200, 6000)), untilMs);
  const seat = async (enter, player = {}) => {
    const usual = { ...nodePlatform(url), ...(random.chance(0.25) && { createRtc: null }) };
    const openSocket = async (reservation) =>
      Object.assign(player, { socket: await usual.openSocket(reservation) }).socket;
    player.session = await seatBot({ ...usual, openSocket }, enter, { seed: random.seed(), frameHz: 30 });
    return player;
  };
  const mode = random.chance(0.3) ? 'p2p' : 'server';
  const rules = mode === 'server' && random.chance(0.3) ? 'arcade' : 'classic';
  const format = { qualifyingS: random.chance(0.3) ? 10 : 0 };
  const players = [
    await seat({ to: 'new', mode, rules, format, track: 'sprint', laps: 1, bots: mode === 'server' ? 4 : 0 }),
  ];
  const { code } = players[0].session.lobby;
  for (let more = random.below(3); more > 0; more--) players.push(await seat({ to: 'code', code }));
  counts.rooms++;
  counts.joins += players.length;
  for (const { session } of players) session.setReady(true);

  for (; performance.now() < stayUntilMs; await sleep(500)) {
    const player = players[random.below(players.length)];
    if (player.session.ended) throw new Error(`A player was sent away: ${player.session.ended.message}`);
    if (player.session.link.reconnecting || !random.chance(0.15)) continue;
    if (random.chance(0.5)) {
      player.socket.connection.close();
      counts.drops++;
    } else {
      // The new page takes the seat from the old one, which is still connected.
      await seat({ ticket: player.session.ticket }, player);
      counts.reloads++;
    }
  }
  for (const { session } of players) session.leave();
}

export async function churn(seed, durationMs) {
  const server = await forkServer();
  const untilMs = performance.now() + durationMs;
  const counts = { rooms: 0, joins: 0, drops: 0, reloads: 0 };
  const faults = [];
  const loops = Array.from({ length: CONCURRENT_ROOMS }, async (_, index) => {
    const random = new Random(seed * CONCURRENT_ROOMS + index);
    while (performance.now() < untilMs) await churnOneRoom(server.url, random, untilMs, counts);
  });
  const ended = Promise.allSettled(loops);
  const samples = [];
  while (samples.length < SAMPLES) samples.push(await sleep(durationMs / SAMPLES).then(server.memory));
  for (const { reason } of await ended) if (reason) faults.push(reason.stack);

  let last = await server.memory();
  for (let waitedMs = 0; last.rooms > 0 && waitedMs < EMPTY_WITHIN_MS; waitedMs += 500)
    last = await sleep(500).then(server.memory);
  if (last.rooms > 0) faults.push(`${last.rooms} rooms stayed open with nobody in them`);
  if (last.roomsFailed > 0) faults.push(`${last.roomsFailed} rooms failed`);
  const memory = {};
  for (const kind of ['residentMb', 'heapMb']) {
    memory[kind] = [0, 1, 2, 3].map((quarter) =>
      mean(samples.slice((quarter * SAMPLES) / 4, ((quarter + 1) * SAMPLES) / 4).map((sample) => sample[kind])),
    );
    const [, , before, after] = memory[kind];
    if (durationMs >= LEVELS_OFF_AFTER_MS && after > before * (1 + GROWTH.share) + GROWTH.mb)
      faults.push(`${kind} was still growing`);
  }
  const status = await server.stop();
  if (status !== 0) faults.push(`The server ended with ${status}`);
  shutDownRtc();
  return { ...counts, races: last.racesFinished, memory, faults };
}
