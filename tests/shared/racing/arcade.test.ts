import { SERVER } from '../../../shared/net/outgoing.ts';
import { RocketPath } from '../../../shared/racing/rules/arcade/rocket.ts';
import { isInSight } from '../../../shared/racing/rules/arcade/spawner.ts';
import { packInput, withShots } from '../../../shared/racing/sim/input.ts';
import { TICK_MS } from '../../../shared/racing/sim/time.ts';
import { apartM, LIGHTS_MS, raceWithTrueStates, virtualRace } from '../../support/virtual.ts';

const LOSSY = { rttMs: 150, jitterMs: 10, lossPct: 10 };
const eventsOf = ({ board }, type) => board.log.filter((event) => event.type === type);

test.each([
  ['on time', 0],
  ['late', 130],
])('a rocket whose input is %s appears on the next frame, once, and converges on the server’s', (_when, outageMs) => {
  let shots = 0;
  let firedAtMs = null;
  const drive = (_atMs, cars) => {
    if (shots > 0) firedAtMs ??= race.time.nowMs;
    return packInput({ throttle: Math.hypot(cars[0].vx, cars[0].vy) < 8 ? 1 : 0, shots });
  };
  const race = virtualRace({ players: 1, rules: 'arcade', link: LOSSY, drivers: [drive] });
  const sightings = [];
  race.onFrame = (_screen, { rockets, raceTimeMs }) => {
    for (const rocket of rockets)
      sightings.push({ ...rocket, atMs: race.time.nowMs, tick: (raceTimeMs + LIGHTS_MS) / TICK_MS });
  };
  race.run(LIGHTS_MS + 1000);
  shots = 1;
  race.cut(0, outageMs > 0);
  race.run(outageMs);
  race.cut(0, false);
  race.run(5000);

  const [launch, ...others] = eventsOf(race.server, 'rocket');
  const path = new RocketPath(race.clientOf(0).track, launch, launch.tick);
  const errorM = (seen) => apartM(seen, { x: path.x(seen.tick), y: path.y(seen.tick) });
  expect(others).toEqual([]);
  expect(sightings[0].atMs).toBe(firedAtMs);
  expect(new Set(sightings.map(({ key }) => key)).size).toBe(1);
  expect(new Set(sightings.map(({ atMs }) => atMs)).size).toBe(sightings.length);
  expect(errorM(sightings[5]) > 1).toBe(outageMs > 0);
  expect(errorM(sightings.at(-1))).toBeLessThan(0.1);
});

test('holding or hammering the trigger fires no faster than the reload, and a reloaded page fires nothing', () => {
  let shots = 0;
  let hammering = true;
  const race = virtualRace({
    players: 1,
    rules: 'arcade',
    drivers: [() => packInput({ steer: 1, shots: hammering ? ++shots : shots })],
  });
  race.run(LIGHTS_MS + 4000);
  [hammering, shots] = [false, 0];
  race.reload(0);
  race.run(4000);
  const ticks = eventsOf(race.server, 'rocket').map(({ tick }) => tick - 301);
  expect(ticks).toEqual([0, 90, 180]);
});

test('classic rules have no rockets', () => {
  const race = virtualRace({ players: 1, drivers: [(atMs) => withShots(0, atMs >> 8)] });
  race.run(LIGHTS_MS + 4000);
  expect(race.server.board.log.map(({ type }) => type)).toEqual(['countdown']);
});

test('all screens, a late joiner’s too, end with the same drones and score, and hits show before the server confirms them', () => {
  const race = virtualRace({ players: 3, bots: 2, watchers: 1, laps: 5, rules: 'arcade', link: LOSSY });
  const goneAtMs = new Map();
  const toldAtMs = new Map();
  let shown = [];
  race.onFrame = ({ client }, { drones }) => {
    if (client.slot !== 0) return;
    for (const key of shown) if (!drones.some((drone) => drone.key === key)) goneAtMs.set(key, race.time.nowMs);
    shown = drones.map(({ key }) => key);
    const last = client.board.log.at(-1);
    if (last?.type === 'score' && last.slot === 0 && !toldAtMs.has(last.drone))
      toldAtMs.set(last.drone, race.time.nowMs);
  };
  race.run(40_000);
  race.reload(3);
  race.run(20_000);
  race.runUntil(() => race.frameOf(0).drones.length >= 2);
  race.server.end();
  race.finish();
  race.run(2000);

  const results = race.server.board.results();
  expect(results.reduce((sum, { points }) => sum + points, 0)).toBe(eventsOf(race.server, 'score').length);
  expect(eventsOf(race.server, 'hit').length).toBeGreaterThan(0);
  const dronesOf = (player) => race.frameOf(player).drones.map(({ key }) => key);
  expect(dronesOf(0).length).toBeGreaterThan(0);
  for (const [player, { client }] of race.screens.entries()) {
    expect(client.board.results()).toEqual(results);
    expect(dronesOf(player)).toEqual(dronesOf(0));
  }
  expect(toldAtMs.size).toBeGreaterThan(0);
  for (const [drone, atMs] of toldAtMs) expect(goneAtMs.get(drone)).toBeLessThan(atMs - 100);
});

test('until a drone spawns, servers with different seeds send the very same bytes', () => {
  const runs = [11, 12].map((seed) => {
    const race = virtualRace({ rules: 'arcade', laps: 2, server: { seed } });
    const sent = [];
    race.onSend = (from, { bytes }) => from === SERVER && sent.push({ atMs: race.time.nowMs, bytes });
    race.runUntil(() => eventsOf(race.server, 'drone').length > 0);
    return { sent, spawn: eventsOf(race.server, 'drone')[0] };
  });
  const spawnMs = Math.min(...runs.map(({ spawn }) => spawn.tick)) * TICK_MS;
  const [first, second] = runs.map(({ sent }) => sent.filter(({ atMs }) => atMs <= spawnMs + 1));
  expect(runs[0].spawn).not.toEqual(runs[1].spawn);
  expect(first.length).toBeGreaterThan(300);
  expect(first).toEqual(second);
});

test('drones spawn out of every driver’s sight', () => {
  const race = raceWithTrueStates({ players: 1, bots: 7, laps: 4, rules: 'arcade' });
  const { states } = race;
  race.finish();
  const spawns = eventsOf(race.server, 'drone');
  const { track } = race.clientOf(0);
  expect(spawns.length).toBeGreaterThan(5);
  for (const { tick, distanceM } of spawns) {
    for (let slot = 0; slot < 8; slot++) expect(isInSight(track, states[tick], slot, distanceM)).toBe(false);
  }
  expect(isInSight(track, states[1], 0, 100)).toBe(true);
});

// Among players, who gets to a drone first is luck. Here the one player never fires.
test('the server’s bots shoot drones down', () => {
  const race = virtualRace({ players: 1, bots: 4, laps: 5, rules: 'arcade', drivers: [() => 0] });
  race.run(LIGHTS_MS + 40_000);
  expect(eventsOf(race.server, 'score').length).toBeGreaterThan(0);
});
