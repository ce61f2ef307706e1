// Short races on mixed networks, with mishaps, in seeded virtual time. Each returns what went wrong, if anything did.
import { isDeepStrictEqual } from 'node:util';
import { ARM_NAMES, ARMS } from '../../shared/lab/arms.ts';
import { accessLinks, impose, NETWORKS, scenarioOf, uniformScenario } from '../../shared/lab/scenario.ts';
import { metricsOf } from '../../shared/lab/tally.ts';
import { Random } from '../../shared/math/random.ts';
import { createVirtualRace, meteredRace } from '../../shared/racing/lab/virtual-race.ts';
import { modeOf } from '../../shared/racing/topologies.ts';
import { setupOf } from '../support/virtual.ts';

const LIMIT_MS = 400_000;
/** A room keeps a race running this long under its results. */
const LINGER_MS = 2000;

/** Keeps every event as it is applied, on any board, so that one applied twice or out of order is seen. */
function witness(screen) {
  const applied = [];
  let watched = null;
  const look = () => {
    const { board } = screen.client;
    if (board === watched) return;
    // A reloaded page starts again, and a peer that was cut off may replace its board.
    applied.splice(0, Infinity, ...board.log);
    watched = board;
    const apply = board.apply.bind(board);
    board.apply = (event) => {
      if (board === watched) applied.push(event);
      apply(event);
    };
  };
  look();
  return { applied, look };
}

function runToEnd(race, isSettled = () => true) {
  const witnesses = race.screens.map(witness);
  const runFor = (durationMs) => {
    race.time.runUntil(race.time.nowMs + durationMs);
    for (const { look } of witnesses) look();
  };
  while (!(race.ended && isSettled()) && race.time.nowMs < LIMIT_MS) runFor(100);
  runFor(LINGER_MS);

  const present = [...race.screens.keys()].filter((player) => !race.screens[player].hidden);
  const { board } = race.server;
  if (!race.ended) return 'it did not end';
  if (!board.log.every(({ id }, index) => id === index)) return 'its event ids have a gap';
  if (new Set(board.results().map(({ position }) => position)).size !== board.scores.length) return 'two share a place';
  for (const player of present) {
    if (!isDeepStrictEqual(race.screens[player].client.board.results(), board.results()))
      return `player ${player} has other results`;
    if (!isDeepStrictEqual(witnesses[player].applied, board.log)) return `player ${player} applied other events`;
  }
  return null;
}

/** Each befalls one player, and returns what ends it. */
function mishapsOf(race, scenario, player) {
  const screen = race.screens[player];
  const { up, down } = scenario.players[player];
  return {
    outage() {
      const before = [up.lossPct, down.lossPct];
      [up.lossPct, down.lossPct] = [100, 100];
      return () => {
        [up.lossPct, down.lossPct] = before;
      };
    },
    hide() {
      screen.hidden = true;
      return () => {
        screen.hidden = false;
      };
    },
    reload() {
      screen.hidden = true;
      race.disconnect(player);
      return () => race.reload(player);
    },
    leave: () => race.remove(player),
    surrender: () => screen.client.surrender(),
  };
}

export function mixedRace(seed) {
  const random = new Random(seed);
  const pick = (values) => values[random.below(values.length)];
  const arm = pick(ARM_NAMES);
  const isServer = !ARMS[arm].topology.isMesh;
  const players = 2 + random.below(4);
  const setup = setupOf({
    players,
    bots: isServer ? random.below(3) : 0,
    rules: isServer && random.chance(0.3) ? 'arcade' : 'classic',
  });
  const scenario = scenarioOf(
    Array.from({ length: players + random.below(2) }, () => accessLinks(pick(Object.keys(NETWORKS)))),
  );
  const race = createVirtualRace({ setup, arm: ARMS[arm], scenario, seed });
  for (const screen of race.screens) screen.frameHz = pick([30, 60, 60, 144]);

  const mishaps = mishapsOf(race, scenario, random.below(players));
  const mishap = random.chance(0.6) ? pick(Object.keys(mishaps)) : null;
  const [atMs, forMs] = [random.between(0, 24_000), random.between(200, 8000)];
  if (mishap) {
    race.time.at(atMs, () => {
      const end = mishaps[mishap]();
      if (end) race.time.at(atMs + forMs, end);
    });
  }
  const fault = runToEnd(race, () => race.time.nowMs > atMs + forMs);
  return {
    mode: modeOf(ARMS[arm].topology),
    fault: fault && `${arm}, ${players} players, ${mishap ?? 'no mishap'}: ${fault}`,
  };
}

/** Even seeds race on the server, and odd ones peer-to-peer. */
export function broadbandRace(seed) {
  const arm = ARMS[seed % 2 === 0 ? 'server' : 'p2p-predicted'];
  const { race, meter } = meteredRace({
    setup: setupOf({ players: 4 }),
    arm,
    scenario: uniformScenario('broadband', 4),
    seed,
  });
  const fault = runToEnd(race);
  return { mode: arm.mode, fault, smooth: metricsOf(meter.total()).frozenFramePct === 0 };
}

/** 1,000 ms round trip, 100 ms jitter, 25% loss and 25% duplicates. */
export function dreadfulRace(seed) {
  const arm = ARM_NAMES[seed % ARM_NAMES.length];
  const scenario = impose(uniformScenario(null, 4), { rttMs: 1000, jitterMs: 100, lossPct: 25 });
  for (const { up } of scenario.players) up.duplicatePct = 25;
  for (const { down } of scenario.players) down.duplicatePct = 25;
  const race = createVirtualRace({ setup: setupOf({ players: 4 }), arm: ARMS[arm], scenario, seed });
  const fault = runToEnd(race);
  const finishers = race.screens[0].client.board.scores.filter(({ status }) => status === 'finished').length;
  return { mode: modeOf(ARMS[arm].topology), fault: fault && `${arm}: ${fault}`, finishers };
}
