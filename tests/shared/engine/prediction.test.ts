import { metricsOf } from '../../../shared/lab/tally.ts';
import { SERVER } from '../../../shared/net/outgoing.ts';
import { Kind, kindOf } from '../../../shared/protocol/header.ts';
import { meteredRace } from '../../../shared/racing/lab/virtual-race.ts';
import { packInput } from '../../../shared/racing/sim/input.ts';
import * as Car from '../../../shared/racing/sim/state.ts';
import { TICK_MS } from '../../../shared/racing/sim/time.ts';
import { HIGHLANDS } from '../../support/driving.ts';
import { apartM, LIGHTS_MS, raceOptions, raceWithTrueStates, statusesOf, virtualRace } from '../../support/virtual.ts';

function snapshotsInOneSecond(race) {
  let snapshots = 0;
  race.onSend = (from, { to, bytes }) => (snapshots += from === SERVER && to === 0 && kindOf(bytes) === Kind.snapshot);
  race.run(1000);
  return snapshots;
}

test.each([
  ['flat', { laps: 2 }],
  ['hilly', { track: HIGHLANDS.source }],
])('on a lossless 100 ms link, a car alone on a %s track is never corrected', (_, how) => {
  const race = virtualRace({ players: 1, ...how });
  const corrections = [];
  race.clientOf(0).taps.corrected = (distanceM) => corrections.push(distanceM);
  race.finish();
  expect(statusesOf(race.clientOf(0))).toEqual(['finished']);
  expect(corrections.length).toBeGreaterThan(1000);
  expect(Math.max(...corrections)).toBe(0);
});

test('the same controls give the same lap at 30, 60, 144 and 240 Hz', () => {
  const inputs = [];
  const first = virtualRace({ players: 1 });
  first.clientOf(0).taps.sampled = (tick, input) => (inputs[tick] = input);
  first.finish();
  for (const frameHz of [30, 60, 144, 240]) {
    let lastTick = 0;
    const race = virtualRace({ players: 1, drivers: [() => inputs[lastTick + 1] ?? 0] });
    race.screens[0].frameHz = frameHz;
    race.clientOf(0).taps.sampled = (tick) => (lastTick = tick);
    race.finish();
    expect(race.clientOf(0).board.results()).toEqual(first.clientOf(0).board.results());
  }
});

test.each([20, 100, 300])('at a round trip of %i ms, the client leads by just enough', (rttMs) => {
  const race = raceWithTrueStates({ players: 1, link: { rttMs } });
  race.run(LIGHTS_MS + 10_000);
  const leadMs = race.frameOf(0).raceTimeMs + LIGHTS_MS - race.time.nowMs;
  expect(leadMs - rttMs / 2).toBeGreaterThan(-TICK_MS);
  // An input may wait a tick for its packet.
  expect(leadMs - rttMs / 2).toBeLessThan(2 * TICK_MS);
  expect(race.states.slice(300).every((state) => state[Car.INPUT_AGE] === 0)).toBe(true);
});

test('the client’s clock slews by at most 5% after a change of route, and steps after a large one', () => {
  const race = virtualRace({ players: 1, laps: 2, link: { rttMs: 40 } });
  race.run(LIGHTS_MS + 1000);
  const rates = [];
  let lastMs = null;
  race.onFrame = (_screen, { raceTimeMs }) => {
    if (lastMs !== null) rates.push((raceTimeMs - lastMs) / (1000 / 120));
    lastMs = raceTimeMs;
  };
  race.scenario.players[0].up.delayMs = 100;
  race.run(5000);
  expect(Math.max(...rates)).toBeCloseTo(1.05, 3);
  expect(Math.min(...rates)).toBeGreaterThan(0.949);
  race.scenario.players[0].up.delayMs = 600;
  race.run(1500);
  expect(race.frameOf(0).raceTimeMs + LIGHTS_MS - race.time.nowMs).toBeGreaterThan(600);
});

test('cars on 20 ms and 200 ms links collide: both screens agree within 500 ms, and no car gains energy', () => {
  const swerve = (side) => (_atMs, cars, slot) => {
    const speedMps = Math.hypot(cars[slot].vx, cars[slot].vy);
    const isLevel = slot === 1 || Math.hypot(cars[1].vx, cars[1].vy) > 5;
    if (hitTick) return 0;
    return packInput({
      throttle: isLevel && speedMps < 20 ? 1 : 0,
      steer: speedMps > 12 && slot === 0 ? side * 0.3 : 0,
    });
  };
  let hitTick = 0;
  const race = raceWithTrueStates({ link: { rttMs: 20 }, drivers: [swerve(-1), swerve(1)] });
  race.scenario.players[1].server.delayMs = 100;
  const frames = [[], []];
  race.onFrame = (screen, { raceTimeMs, cars, impacts }) => {
    frames[screen.client.slot].push({ tick: (raceTimeMs + LIGHTS_MS) / TICK_MS, cars: structuredClone(cars) });
    if (impacts.some(({ kind }) => kind === 'car')) hitTick ||= Math.floor((raceTimeMs + LIGHTS_MS) / TICK_MS);
  };
  race.runUntil(() => hitTick > 0, 20_000);
  race.run(1500);

  for (const slot of [0, 1]) {
    const [near, far] = frames.map((shown) => {
      const { tick, cars } = shown.find((frame) => frame.tick >= hitTick + 30);
      const backS = (tick - hitTick - 30) / 60;
      return { x: cars[slot].x - cars[slot].vx * backS, y: cars[slot].y - cars[slot].vy * backS };
    });
    expect(apartM(near, far)).toBeLessThan(0.05);
    expect(apartM(near, race.truePose(slot, hitTick + 30))).toBeLessThan(0.05);
  }
  const energy = (tick) =>
    [0, 1].reduce((sum, slot) => sum + race.truePose(slot, tick).vx ** 2 + race.truePose(slot, tick).vy ** 2, 0);
  expect(energy(hitTick + 30)).toBeLessThan(energy(hitTick - 1));
});

test.each(['server', 'server-hermite', 'p2p', 'p2p-predicted'])(
  '%s: late, duplicated and reordered packets freeze no frame',
  (arm) => {
    const options = raceOptions({ arm, players: 3, link: { rttMs: 100, jitterMs: 25 } });
    for (const { up, down } of options.scenario.players)
      for (const link of [up, down]) Object.assign(link, { duplicatePct: 20, reorderPct: 10 });
    const { race, meter } = meteredRace(options);
    race.time.runUntil(35_000);
    expect(race.screens.map(({ client }) => statusesOf(client))).toEqual(Array(3).fill(Array(3).fill('finished')));
    expect(metricsOf(meter.total()).frozenFramePct).toBe(0);
  },
);

test('nothing changes when the sequence numbers wrap', () => {
  const race = virtualRace({ players: 1, server: { snapshotHz: 60 } });
  race.screens[0].frameHz = 60;
  race.run(65_500 * TICK_MS);
  let longestBytes = 0;
  race.onSend = (from, { bytes }) => (longestBytes = Math.max(longestBytes, from === SERVER ? bytes.length : 0));
  race.run(2000);
  expect(race.statsOf(0)).toMatchObject({ lossPct: 0, dropped: 0, trouble: null });
  expect(race.statsOf(0).updateHz).toBeGreaterThan(58);
  expect(longestBytes).toBeLessThan(40);
});

test.each([1, 2, 3, 4])('after a link is dead for 4 s, fresh state comes within 500 ms (seed %i)', (seed) => {
  const race = raceWithTrueStates({ players: 2, laps: 2, seed });
  race.run(LIGHTS_MS + 2000 + 130 * seed);
  race.cut(0);
  race.run(3000);
  expect(snapshotsInOneSecond(race)).toBe(2);
  expect(race.truePose(0).flags & Car.GHOST).toBeTruthy();
  expect(race.statsOf(0).trouble).toEqual({ cause: 'own-link' });
  expect(race.statsOf(1).trouble).toEqual({ cause: 'opponent', player: 0 });

  race.cut(0, false);
  const backTick = race.states.length;
  expect(race.runUntil(() => race.frameOf(0) && race.clientOf(0).shownInputTick(1) >= backTick)).toBeLessThan(500);
  race.finish();
  expect(statusesOf(race.clientOf(0))).toEqual(['finished', 'finished']);
});

test('a congested link drops to 10 snapshots a second, and recovers', () => {
  const race = virtualRace({ players: 1, bots: 7, laps: 3 });
  race.run(LIGHTS_MS + 1005);
  expect(snapshotsInOneSecond(race)).toBe(30);
  race.scenario.players[0].down.kbps = 40;
  race.runUntil(() => race.server.linkOf('0').congested, 3000);
  expect(snapshotsInOneSecond(race)).toBe(10);
  race.scenario.players[0].down.kbps = null;
  race.run(3000);
  expect(snapshotsInOneSecond(race)).toBe(30);
});

test('a car that lags past the limit is marked, and is no ghost, until the lag is gone', () => {
  const race = raceWithTrueStates({ players: 1, laps: 2, link: { rttMs: 500 } });
  race.run(LIGHTS_MS + 1000);
  expect(race.truePose(0).flags & (Car.GHOST | Car.LAGGING)).toBe(Car.LAGGING);
  race.scenario.players[0].server.delayMs = 50;
  race.run(2000);
  expect(race.truePose(0).flags & Car.LAGGING).toBe(0);
});

test('a tab hidden for 30 s is back in the same car at once, with no fast-forward', () => {
  const race = raceWithTrueStates({ players: 2, laps: 3 });
  race.run(LIGHTS_MS + 2000);
  race.screens[0].hidden = true;
  race.run(30_000);
  let sampled = 0;
  race.clientOf(0).taps.sampled = () => sampled++;
  race.screens[0].hidden = false;
  race.run(500);
  expect(sampled).toBeLessThanOrEqual(32);
  expect(race.states.at(-1)[Car.INPUT_AGE]).toBe(0);
  expect(apartM(race.frameOf(0).cars[0], race.truePose(0))).toBeLessThan(2);
});

test('the stale snapshots that a WebSocket delivers after an outage do not turn the race back', () => {
  const race = raceWithTrueStates({ arm: 'server-ws', players: 1, laps: 2 });
  race.run(LIGHTS_MS + 2000);
  const drivenTicks = [];
  race.clientOf(0).taps.sampled = (tick) => drivenTicks.push(tick);
  race.cut(0);
  race.run(4000);
  race.cut(0, false);
  race.run(5000);
  expect(drivenTicks).toEqual([...new Set(drivenTicks)].sort((a, b) => a - b));
  expect(race.states.at(-1)[Car.INPUT_AGE]).toBe(0);
});
