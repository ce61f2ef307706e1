// The engine with a game that is not racing.
import airHockey, { GOALS, MALLETS, PUCK, stick, VX, X } from '../../../examples/air-hockey.ts';
import { Authority, findDivergence, PredictingClient } from '../../../shared/engine/index.ts';
import { ARMS } from '../../../shared/lab/arms.ts';
import { labGameOf } from '../../../shared/lab/lab-game.ts';
import { impose, uniformScenario } from '../../../shared/lab/scenario.ts';
import { metricsOf } from '../../../shared/lab/tally.ts';
import { metered, runTrial } from '../../../shared/lab/trial.ts';
import { VirtualTime } from '../../../shared/lab/virtual-time.ts';
import { Random } from '../../../shared/math/random.ts';
import { SERVER } from '../../../shared/net/outgoing.ts';
import { Kind, kindOf } from '../../../shared/protocol/header.ts';

const LINK = { rttMs: 100, jitterMs: 10, lossPct: 2 };
const scenarioOf = (link = LINK) => impose(uniformScenario(null, 2), link);
const trial = (arm, how = {}, lab = labGameOf(airHockey)) =>
  runTrial(lab, { arm, seed: 1, scenario: scenarioOf(), ...how });

/** Air hockey with something done to the state after each step. */
const altered = (alter) => ({
  ...airHockey,
  step(state, inputs, tick) {
    airHockey.step(state, inputs);
    alter(state, tick);
  },
});

/** Player 1's machine runs another game than everyone else's. */
const withOddClient = (odd) => ({
  ...labGameOf(airHockey),
  createClient: (topology, options) => topology.createClient(options.player === 1 ? odd : airHockey, options),
});

describe('the determinism check', () => {
  test('passes air hockey', () => expect(findDivergence(airHockey)).toBeNull());

  test('names the first tick and field that a random number reaches', () => {
    let calls = 0;
    const game = altered((state, tick) => (state[PUCK + VX] += tick >= 100 ? calls++ / 10_000 : 0));
    expect(findDivergence(game, { seconds: 5 })).toMatchObject({ tick: 100, body: 2, field: 'vx' });
  });

  test('finds state that is kept outside the array', () => {
    let lastX = 0;
    const game = altered((state) => {
      state[MALLETS[1] + X] += (state[PUCK + X] - lastX) / 10;
      lastX = state[PUCK + X];
    });
    expect(findDivergence(game, { seconds: 5 })).toMatchObject({ body: 1, field: 'x' });
  });

  test.each([
    [{ ...airHockey, step: undefined }, 'it has no step function'],
    [{ ...airHockey, tickHz: 0 }, 'tickHz must be'],
    [{ ...airHockey, bodies: airHockey.bodies.slice(1) }, 'player 0 owns no body'],
    [{ ...airHockey, bodies: [{ owner: 0, fields: [] }] }, 'bodies[0] has no field named x'],
    [{ ...airHockey, bodies: Array(200).fill(airHockey.bodies[0]) }, 'a snapshot has room for'],
    [{ ...airHockey, createState: () => new Float64Array(3) }, 'returned 3 numbers, but its bodies have 14 fields'],
    [{ ...airHockey, createBot: () => () => 0.5 }, "player 0's bot gave 0.5"],
    [altered((state, tick) => tick === 9 && state.fill(Number.NaN, PUCK)), "at tick 9, made body 2's x NaN"],
    [altered((state) => state.missing()), 'step, at tick 0, threw: state.missing is not a function'],
  ])('says what is wrong with a malformed game (%#)', (game, fault) =>
    expect(() => findDivergence(game)).toThrow(fault),
  );
});

test('the exported authority and clients play a match when each is called only at its own deadline', () => {
  const time = new VirtualTime();
  const authority = new Authority(airHockey, { nowMs: 0 });
  const random = new Random(1);
  let [calls, sampled] = [0, 0];
  const clients = [0, 1].map((player) => {
    const bot = airHockey.createBot(player, () => random.next());
    const controller = (_atMs, _tick, screen) => ++sampled && bot(screen());
    authority.connect(String(player), player);
    return new PredictingClient(airHockey, { player, controller });
  });
  const later = (act) => time.at(time.nowMs + 50, act);
  const serve = () => {
    for (const { to, bytes } of authority.advance(time.nowMs)) later(() => clients[to].receive(bytes, time.nowMs));
    time.at(authority.nextRunAtMs, serve);
  };
  const play = (player) => {
    calls++;
    for (const { bytes } of clients[player].advance(time.nowMs))
      later(() => authority.receive(String(player), bytes, time.nowMs));
    time.at(Math.max(clients[player].nextRunAtMs, time.nowMs + 1), () => play(player));
  };
  serve();
  for (const player of [0, 1]) play(player);
  time.runUntil(60_000);

  const score = (state) => MALLETS.map((mallet) => state[mallet + GOALS]);
  expect(score(authority.state)).not.toEqual([0, 0]);
  for (const client of clients) expect(score(client.frame(time.nowMs).state)).toEqual(score(authority.state));
  expect(sampled / 2 / 60).toBeGreaterThan(59.5);
  // Polling every 4 ms would take 250 calls a second.
  expect(calls / 2 / 60).toBeLessThan(110);
});

describe('under a server', () => {
  function hockeyMatch(lab, link = { rttMs: 100 }) {
    const { match, meter } = metered(lab, { arm: ARMS.server, scenario: scenarioOf(link), seed: 1 });
    const sizes = [];
    match.onSend = (from, { to, bytes }) =>
      from === SERVER && to === 1 && kindOf(bytes) === Kind.snapshot && sizes.push(bytes.length);
    match.time.runUntil(20_000);
    const { client, clock } = match.screens[1];
    const lateBytes = sizes.slice(-100).reduce((sum, size) => sum + size) / 100;
    return { match, lateBytes, stats: client.stats(clock.localMs(20_000)), metrics: metricsOf(meter.playerTally(1)) };
  }

  test('a client computes every state from inputs, through loss', () => {
    const { match, stats, metrics } = hockeyMatch(labGameOf(airHockey), LINK);
    expect([match.server.repairs, stats.desyncs, stats.dropped]).toEqual([0, 0, 0]);
    expect(metrics.opponentErrorM.p50).toBeLessThan(airHockey.toleranceM);
  });

  test('a planted desync is repaired once, and the player sees nothing', () => {
    const idle = { ...airHockey, createBot: () => () => stick(0, 0.2) };
    let steps = 0;
    const odd = altered((state, tick) => tick === 600 && ++steps && state[MALLETS[1] + GOALS]++);
    const { match, stats, metrics } = hockeyMatch({ ...withOddClient(odd), game: idle });
    expect(steps).toBeGreaterThan(0);
    expect([match.server.repairs, stats.desyncs]).toEqual([1, 1]);
    expect(match.look(1).state[MALLETS[1] + GOALS]).toBe(0);
    expect(metrics).toMatchObject({
      frozenFramePct: 0,
      ownJumpsPerMinute: 0,
      lostControlPct: 0,
      correctionM: { p99: 0 },
    });
  });

  test('a client whose step never agrees keeps getting state, and can still play', () => {
    const sound = hockeyMatch(labGameOf(airHockey));
    const odd = hockeyMatch(withOddClient(altered((state) => (state[PUCK + X] += 0.0002))));
    expect(odd.match.server.repairs).toBeLessThan(6);
    expect(odd.lateBytes).toBeGreaterThan(1.2 * sound.lateBytes);
    expect(odd.metrics).toMatchObject({ lostControlPct: 0, ownJumpsPerMinute: 0 });
    expect(odd.stats.updateHz).toBeGreaterThan(29);
  });

  test('what the rules change reaches clients as interventions, with no repair', () => {
    const create = () => {
      const state = airHockey.createState();
      let tick = 0;
      const advance = (inputs) => {
        airHockey.step(state, inputs);
        if (++tick % 100 === 0) state[MALLETS[0] + GOALS] = tick / 100;
      };
      return { state, events: [], advance, notify() {} };
    };
    const { match, stats } = hockeyMatch(labGameOf({ ...airHockey, rules: { create } }), LINK);
    expect([match.server.repairs, stats.desyncs]).toEqual([0, 0]);
    expect(match.look(1).state[MALLETS[0] + GOALS]).toBeGreaterThanOrEqual(11);
  });

  test.each([0, 65])('an event of %i bytes is refused by name, since no packet could carry it', (length) => {
    const create = () => ({ state: airHockey.createState(), events: ['goal'], advance() {}, notify() {} });
    const game = { ...airHockey, rules: { create, encodeEvent: () => new Uint8Array(length) } };
    expect(() => hockeyMatch(labGameOf(game), LINK)).toThrow(`encodeEvent gave ${length} bytes`);
  });
});

describe('rollback peers', () => {
  test('confirm the same states, through loss and an outage', () => {
    const scenario = scenarioOf();
    const { match } = metered(labGameOf(airHockey), { arm: ARMS.rollback, scenario, seed: 1 });
    const confirmed = match.screens.map(({ client }) => {
      const states = [];
      client.taps.learned = (_body, tick, state) => (states[tick] = state.join());
      return states;
    });
    match.time.at(8000, () => (scenario.players[1].up.lossPct = 100));
    match.time.at(12_000, () => (scenario.players[1].up.lossPct = 0));
    match.time.runUntil(20_000);
    expect(confirmed[0].length).toBeGreaterThan(1185);
    expect(confirmed[0].slice(0, 1185)).toEqual(confirmed[1].slice(0, 1185));
    expect(match.screens.map(({ client }) => client.stats(0).desyncs)).toEqual([0, 0]);
  });

  test('report a planted desync', () => {
    const odd = altered((state, tick) => tick === 600 && state[MALLETS[1] + GOALS]++);
    expect(trial('rollback').desyncs).toBe(0);
    expect(trial('rollback', {}, withOddClient(odd)).desyncs).toBeGreaterThan(0);
  });
});

test('a host sees opponents more accurately than its guest does, and needs no server', () => {
  const { host, byPlayer, tally } = trial('hosted', { host: 1 });
  const [guest, own] = byPlayer.map(metricsOf);
  expect(host).toBe(1);
  expect(own.opponentErrorM.p99).toBeLessThan(guest.opponentErrorM.p99 / 4);
  expect(own.lostControlPct).toBe(0);
  expect(metricsOf(tally).serverBytesPerS).toBe(0);
});

/** Without the puck, every body has an owner. */
const mallets = {
  ...airHockey,
  bodies: airHockey.bodies.slice(0, 2),
  createState: () => airHockey.createState().slice(0, PUCK),
  step(state, inputs) {
    const whole = Float64Array.of(...state, 0, 0, 0, 0);
    airHockey.step(whole, inputs);
    state.set(whole.subarray(0, PUCK));
  },
  createBot(_player, random) {
    let input = 0;
    return () => (input = random() < 0.05 ? stick(2 * random() - 1, 2 * random() - 1) : input);
  },
};

test('peers who own their bodies need an owner for each', () => {
  expect(ARMS.p2p.topology.whyNot(airHockey)).toMatch(/nobody owns body 2/);
  expect(ARMS.p2p.topology.whyNot(mallets)).toBeNull();
});

test.each([
  ['server', airHockey],
  ['hosted', airHockey],
  ['rollback', airHockey],
  ['p2p-predicted', mallets],
])('%s: an input delay trades response for accuracy', (arm, game) => {
  const [quick, late] = [0, 50].map((inputDelayMs) => metricsOf(trial(arm, { inputDelayMs }, labGameOf(game)).tally));
  expect(late.inputToOwnScreenMs.p50 - quick.inputToOwnScreenMs.p50).toBeCloseTo(50, -1);
  expect(late.opponentErrorM.p95).toBeLessThan(0.7 * quick.opponentErrorM.p95);
  expect(late.ownJumpsPerMinute).toBe(0);
});
