// Short races on mixed networks, with mishaps, in seeded virtual time. Each returns what went wrong, if anything did.
import { isDeepStrictEqual } from 'node:util';
import { ARM_NAMES, ARMS } from '../../shared/lab/arms.ts';
import { accessLinks, impose, NETWORKS, scenarioOf, uniformScenario } from '../../shared/lab/scenario.ts';
import { metricsOf } from '../../shared/lab/tally.ts';
import { Random } from '../../shared/math/random.ts';
import { createVirtualRace, meteredRace } from '../../shared/racing/lab/virtual-race.ts';
import { TICK_MS } from '../../shared/racing/sim/time.ts';
import { modeOf } from '../../shared/racing/topologies.ts';
import { setupOf } from '../support/virtual.ts';
import { TrueCars } from './true-cars.ts';

const LIMIT_MS = 400_000;
/** A room keeps a race running this long under its results. */
const LINGER_MS = 2000;
const MAX_MISHAPS = 5;
const BROADBAND_ARMS = ['server', 'p2p-predicted', 'hosted', 'rollback'];
/** A rollback match needs every player's every input, and a host takes the server away with them. */
const PASSING_MISHAPS = ['outage', 'hide'];

const isLabOnly = ({ topology, path }) => path === 'hosted' || !modeOf(topology);

/** Keeps every event as it is applied, on any board, so that one applied twice or out of order is seen. */
function witness(screen) {
  const applied = [];
  let watched = null;
  const look = () => {
    const { board } = screen.client;
    if (board === watched) return;
    // A reloaded page starts again, and a peer replaces its board with every event.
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

/** A race whose cars are followed where they are simulated: on the server, or on each owner's page. */
function followedRace(options) {
  const cars = new TrueCars(options.setup);
  const onTick = (tick, state) => cars.seeState(tick, state, race.time.nowMs);
  const race = createVirtualRace({ ...options, server: { onTick } });
  // Rollback confirms a tick only once every input is in, so when it was simulated says nothing of the clocks.
  const timeOf = (tick) => (options.arm === ARMS.rollback ? tick * TICK_MS : race.time.nowMs);
  const follow = ({ client }) => {
    if (!options.arm.topology.isMesh) return;
    client.taps.learned = (slot, tick, state) => cars.see(slot, tick, state, timeOf(tick));
  };
  race.screens.forEach(follow);
  return { race, cars, follow, arm: options.arm };
}

/** Rollback peers have no server's end. */
const boardOf = (race) => (race.server ?? race.screens[0].client).board;

function runToEnd(race, isSettled = () => true) {
  const witnesses = race.screens.map(witness);
  const runFor = (durationMs) => {
    race.time.runUntil(race.time.nowMs + durationMs);
    for (const { look } of witnesses) look();
  };
  while (!(race.ended && isSettled()) && race.time.nowMs < LIMIT_MS) runFor(100);
  runFor(LINGER_MS);

  const present = [...race.screens.keys()].filter((player) => !race.screens[player].hidden);
  const board = boardOf(race);
  if (!race.ended) return 'it did not end';
  if (!board.log.every(({ id }, index) => id === index)) return 'its event ids have a gap';
  if (new Set(board.results().map(({ position }) => position)).size !== board.scores.length) return 'two share a place';
  for (const player of present) {
    if (!isDeepStrictEqual(race.screens[player].client.board.results(), board.results()))
      return `player ${player} has other results`;
    if (race.screens[player].client.stats(0).desyncs > 0) return `player ${player} found a desync`;
    if (!isDeepStrictEqual(witnesses[player].applied, board.log)) return `player ${player} applied other events`;
  }
  return null;
}

/** Each befalls one player, and returns what ends it. */
function mishapsOf({ race, follow, arm }, scenario, player) {
  const screen = race.screens[player];
  const { up, down } = scenario.players[player];
  const outage = () => {
    const before = [up.lossPct, down.lossPct];
    [up.lossPct, down.lossPct] = [100, 100];
    return () => {
      [up.lossPct, down.lossPct] = before;
    };
  };
  const hide = () => {
    screen.hidden = true;
    return () => {
      screen.hidden = false;
    };
  };
  const reload = () => {
    hide();
    race.disconnect(player);
    return () => {
      race.reload(player);
      follow(screen);
    };
  };
  return {
    outage,
    hide,
    reload,
    sleep() {
      const [fromMs, ends] = [race.time.nowMs, [outage(), hide()]];
      return () => {
        screen.clock.lose(race.time.nowMs - fromMs);
        for (const end of ends) end();
      };
    },
    // Only a peer outlives its connection to the room.
    drop() {
      if (!arm.topology.isMesh) return reload();
      race.disconnect(player);
      return () => race.reconnect(player);
    },
    leave: () => race.remove(player),
    surrender: () => screen.client.surrender(),
  };
}

/**
 * Several mishaps, which overlap between players and follow each other for one. A third of them wait until the car is
 * just short of the line. Player 0 never leaves, so that someone has the results. Returns the plan, as it unfolds.
 */
function planMishaps(followed, scenario, players, random) {
  const { race, cars, arm } = followed;
  const plan = Array.from({ length: random.below(MAX_MISHAPS + 1) }, () => {
    const player = random.below(players);
    const mishaps = mishapsOf(followed, scenario, player);
    const possible = isLabOnly(arm) ? PASSING_MISHAPS : Object.keys(mishaps);
    const names = possible.filter((name) => player > 0 || name !== 'leave');
    const name = names[random.below(names.length)];
    const [atMs, forMs] = [random.between(0, 24_000), random.between(200, 8000)];
    const withinM = random.chance(1 / 3) ? random.between(0, 60) : Infinity;
    return { player, name, begin: mishaps[name], atMs, forMs, withinM, state: 'waiting' };
  });
  const attempt = (mishap) => {
    if (boardOf(race).ended) return;
    const isBusy = plan.some(({ player, state }) => player === mishap.player && ['on', 'left'].includes(state));
    if (isBusy || cars.toGoM(mishap.player) > mishap.withinM) {
      race.time.at(race.time.nowMs + 50, () => attempt(mishap));
      return;
    }
    const end = mishap.begin();
    mishap.state = end ? 'on' : mishap.name === 'leave' ? 'left' : 'over';
    if (!end) return;
    race.time.at(race.time.nowMs + mishap.forMs, () => {
      end();
      mishap.state = 'over';
    });
  };
  for (const mishap of plan) race.time.at(mishap.atMs, () => attempt(mishap));
  return plan;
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
  const spectators = isLabOnly(ARMS[arm]) ? 0 : random.below(2);
  const scenario = scenarioOf(
    Array.from({ length: players + spectators }, () => accessLinks(pick(Object.keys(NETWORKS)))),
  );
  const followed = followedRace({ setup, arm: ARMS[arm], scenario, seed });
  const { race, cars } = followed;
  for (const screen of race.screens) screen.frameHz = pick([30, 60, 60, 144]);

  const plan = planMishaps(followed, scenario, players, random);
  const begun = () => plan.filter(({ state }) => state !== 'waiting');
  const suffered = (slot) => begun().flatMap(({ player, name }) => (player === slot ? [name] : []));
  const fault =
    runToEnd(race, () => plan.every(({ state }) => state !== 'on')) ?? cars.contradiction(boardOf(race), suffered);
  const story = begun().map(({ player, name }) => `${name} of ${player}`);
  return {
    arm,
    fault: fault && `${arm}, ${players} players, ${story.join(', ') || 'no mishap'}: ${fault}`,
  };
}

export function broadbandRace(seed) {
  const arm = BROADBAND_ARMS[seed % BROADBAND_ARMS.length];
  const { race, meter } = meteredRace({
    setup: setupOf({ players: 4 }),
    arm: ARMS[arm],
    scenario: uniformScenario('broadband', 4),
    seed,
  });
  const fault = runToEnd(race);
  return { arm, fault, smooth: metricsOf(meter.total()).frozenFramePct === 0 };
}

/** 1,000 ms round trip, 100 ms jitter, 25% loss and 25% duplicates. */
export function dreadfulRace(seed) {
  const arm = ARM_NAMES[seed % ARM_NAMES.length];
  const scenario = impose(uniformScenario(null, 4), { rttMs: 1000, jitterMs: 100, lossPct: 25 });
  for (const { up } of scenario.players) up.duplicatePct = 25;
  for (const { down } of scenario.players) down.duplicatePct = 25;
  const { race, cars } = followedRace({ setup: setupOf({ players: 4 }), arm: ARMS[arm], scenario, seed });
  const fault = runToEnd(race) ?? cars.contradiction(boardOf(race));
  const finishers = race.screens[0].client.board.scores.filter(({ status }) => status === 'finished').length;
  return { arm, fault: fault && `${arm}: ${fault}`, finishers };
}
