import { packInput, steerOf } from '../../../shared/racing/sim/input.ts';
import * as Car from '../../../shared/racing/sim/state.ts';
import { lagRace } from '../../support/lag-race.ts';
import { apartM, LIGHTS_MS, virtualRace } from '../../support/virtual.ts';

/** As in Node, the packets that came meanwhile are read only after the overdue timer has fired. */
function stallServer({ server: authority, time }, durationMs) {
  const untilMs = time.nowMs + durationMs;
  const waiting = [];
  const { advance } = authority;
  authority.receive = (id, bytes) => waiting.push([id, bytes]);
  Object.defineProperty(authority, 'nextRunAtMs', { get: () => untilMs, configurable: true });
  authority.advance = (nowMs) => {
    if (nowMs < untilMs) return [];
    for (const key of ['receive', 'advance', 'nextRunAtMs']) Reflect.deleteProperty(authority, key);
    time.at(nowMs + 1, () => {
      for (const [id, bytes] of waiting) authority.receive(id, bytes, time.nowMs);
    });
    return advance.call(authority, nowMs);
  };
  time.runUntil(untilMs);
}

function watchedRace(how) {
  const seen = { flags: 0, state: null };
  const onTick = (_tick, state) => Object.assign(seen, { flags: seen.flags | state[Car.FLAGS], state });
  return Object.assign(virtualRace({ players: 1, laps: 3, ...how, server: { onTick } }), { seen });
}

describe.each([20, 100, 300])('at a round trip of %i ms, after a server stall', (rttMs) => {
  const STALLS_MS = [300, 600, 1000, 1400, 5000];

  test.each(STALLS_MS)('of %i ms, steering works within a round trip and 100 ms', (stallMs) => {
    let steer = 0;
    const race = watchedRace({ link: { rttMs }, drivers: [() => packInput({ throttle: 0.3, steer })] });
    race.run(LIGHTS_MS + 500);
    stallServer(race, stallMs);
    steer = 1;
    expect(race.runUntil(() => steerOf(race.seen.state[Car.INPUT]) === 1)).toBeLessThan(rttMs + 100);
  });

  test.each(STALLS_MS)('of %i ms, the car does not jump, and its driver is not taken to lag', (stallMs) => {
    const race = watchedRace({ link: { rttMs } });
    race.run(LIGHTS_MS + 4000);
    let [last] = structuredClone(race.frameOf(0).cars);
    expect(Math.hypot(last.vx, last.vy)).toBeGreaterThan(25);
    let longestM = 0;
    race.onFrame = (_screen, { cars: [car] }) => {
      longestM = Math.max(longestM, apartM(car, last));
      last = { ...car };
    };
    stallServer(race, stallMs);
    race.run(rttMs + 100);
    expect(race.server.linkOf('0').congested).toBe(false);
    race.run(2000);
    expect(longestM).toBeLessThan(1.5);
    expect(race.seen.flags & (Car.LAGGING | Car.GHOST)).toBe(0);
  });
});

test('a driver whose downlink alone is dead stops being an obstacle within a second, until it is back', () => {
  const race = watchedRace();
  const lags = () => Car.hasFlag(race.seen.state, 0, Car.LAGGING);
  race.run(LIGHTS_MS + 2000);
  expect(lags()).toBe(false);
  race.scenario.players[0].down.lossPct = 100;
  expect(race.runUntil(lags)).toBeLessThan(1000);
  race.run(5000);
  expect(lags()).toBe(true);
  expect(race.seen.flags & Car.GHOST).toBe(0);
  race.scenario.players[0].down.lossPct = 0;
  expect(race.runUntil(() => !lags())).toBeLessThan(500);
});

test('a lagging car that runs into another is predicted exactly', () => {
  const chase = (_atMs, [ahead, own]) => {
    const bearingRad = Math.atan2(ahead.y - own.y, ahead.x - own.x) - own.headingRad;
    return packInput({ throttle: 0.5, steer: 3 * Math.sin(bearingRad) });
  };
  const race = virtualRace({ drivers: [() => 0, chase] });
  race.scenario.players[1].server.delayMs = 250;
  race.run(LIGHTS_MS);
  const [parked] = structuredClone(race.frameOf(1).cars);
  const corrections = [];
  let impacts = 0;
  race.clientOf(1).taps.corrected = (distanceM) => corrections.push(distanceM);
  race.onFrame = (_screen, frame) => (impacts += frame.impacts.filter(({ kind }) => kind === 'car').length);
  race.run(4000);
  expect(impacts).toBeGreaterThan(0);
  expect(Math.max(...corrections)).toBe(0);
  expect(apartM(race.frameOf(1).cars[0], parked)).toBe(0);
});

// `npm run soak -- --only --lag 10` measures every kind of lag over ten seeds.
test('late acks do not carry a car from last place through the field', () => {
  expect(lagRace(1, 'acks 500 ms late', 1).place).toBeGreaterThan(10);
});

test('a stalled page is blamed on the device and never on the link, and a dead link still is', () => {
  const race = virtualRace({ laps: 2 });
  race.run(LIGHTS_MS + 1000);
  race.screens[0].hidden = true;
  race.run(800);
  race.screens[0].hidden = false;
  const causes = new Set();
  for (let look = 0; look < 80; look++, race.run(50)) causes.add(race.statsOf(0).trouble?.cause);
  expect([...causes]).toEqual(['own-device', undefined]);
  race.cut(0);
  race.run(500);
  expect(race.statsOf(0).trouble).toEqual({ cause: 'own-link' });
});
