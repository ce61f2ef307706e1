import { Random } from '../../../shared/math/random.ts';
import { SERVER } from '../../../shared/net/outgoing.ts';
import { RUN_ON_MS } from '../../../shared/net/tick-schedule.ts';
import { headerByte, Kind, kindOf } from '../../../shared/protocol/header.ts';
import { encodeInputs } from '../../../shared/protocol/inputs.ts';
import { RaceAuthority } from '../../../shared/racing/race-authority.ts';
import { INPUT_LAYOUT, packInput } from '../../../shared/racing/sim/input.ts';
import * as Car from '../../../shared/racing/sim/state.ts';
import { TICK_MS } from '../../../shared/racing/sim/time.ts';
import { LIGHTS_MS, setupOf, statusesOf, virtualRace } from '../../support/virtual.ts';

const FLAT_OUT = packInput({ throttle: 1 });
const packet = (firstTick, inputs) =>
  encodeInputs(INPUT_LAYOUT, 1, { ack: null, wantsState: false, eventCount: 0, firstTick, inputs });

/** Runs 8 s in which `send(tick)` gives the packets of the driver in slot 0. Returns the last state. */
function stateAfter(send, sender = 'driver') {
  let last;
  const onTick = (_tick, state) => (last = [...state]);
  const authority = new RaceAuthority(setupOf(), { nowMs: 0, seed: 1, snapshotHz: 30, lagLimitMs: 400, onTick });
  authority.connect('driver', 0);
  authority.connect('spectator', null);
  for (let tick = 0; tick < 480; tick++) {
    for (const bytes of send(tick)) authority.receive(sender, bytes, tick * TICK_MS);
    authority.advance(authority.nextRunAtMs);
  }
  return last;
}

describe('nothing but driving moves a car', () => {
  const honest = (tick) => [packet(tick, [FLAT_OUT])];
  const driven = stateAfter(honest);
  const parked = stateAfter(() => []);

  test('driving does', () => expect(Math.hypot(driven[Car.VX], driven[Car.VY])).toBeGreaterThan(20));

  test('sending faster, or for ticks far ahead, gains nothing', () => {
    expect(
      stateAfter((tick) => [0, 1, 2, 3, 500].map((run) => packet(tick + 32 * run, Array(32).fill(FLAT_OUT)))),
    ).toEqual(driven);
  });

  test('an input cannot be replaced', () => {
    expect(stateAfter((tick) => [...honest(tick), packet(Math.max(tick - 5, 0), Array(6).fill(0))])).toEqual(driven);
  });

  test("a spectator's or a stranger's inputs drive nothing", () => {
    expect(stateAfter(honest, 'spectator')).toEqual(parked);
    expect(stateAfter(honest, 'stranger')).toEqual(parked);
  });

  test("the server's own kinds of packet are not taken from a client", () => {
    const other = virtualRace();
    const captured = [];
    other.onSend = (from, { bytes }) => from === SERVER && captured.push(bytes);
    other.finish();
    expect(stateAfter((tick) => captured.slice(4 * tick, 4 * tick + 4))).toEqual(parked);
  });
});

test('a missing input repeats the last for 250 ms, and then goes neutral', () => {
  const heldFor = (missing) =>
    stateAfter((tick) => (tick < 480 - missing ? [packet(tick, [FLAT_OUT])] : []))[Car.INPUT];
  expect([heldFor(15), heldFor(16)]).toEqual([FLAT_OUT, 0]);
});

test('truncated, oversized and random bytes are dropped and counted at both ends, and change nothing', () => {
  const clean = virtualRace();
  clean.finish();
  const race = virtualRace();
  const random = new Random(7);
  let sent = 0;
  race.onSend = (from, { to, bytes }) => {
    const noise = Uint8Array.from({ length: 40 + random.below(200) }, () => random.below(256));
    noise[0] = headerByte(random.below(16), 1);
    for (const junk of [
      bytes.subarray(0, random.below(bytes.length)),
      Uint8Array.of(...bytes, ...new Uint8Array(1100)),
      noise,
    ]) {
      if (to === SERVER) race.server.receive(String(from), junk, race.time.nowMs);
      else race.clientOf(to).receive(SERVER, junk, race.localMs(to));
      sent++;
    }
  };
  race.finish();
  expect(race.server.dropped + race.statsOf(0).dropped + race.statsOf(1).dropped).toBe(sent);
  expect(race.clientOf(1).board.log).toEqual(clean.clientOf(1).board.log);
});

describe('a driver who drops on the last lap', () => {
  function dropped(forMs, isGone = false) {
    const race = virtualRace({ players: 2, bots: 1, laps: 2, drivers: [undefined, () => packInput({ steer: 0.1 })] });
    race.runUntil(() => race.server.board.scores[0].lapsMs.length === 1);
    race.server.disconnect('0');
    race.screens[0].hidden = true;
    race.run(forMs);
    if (isGone) race.server.remove('0');
    race.reload(0);
    return race;
  }

  test('keeps car and progress if back within 30 s', () => {
    const race = dropped(29_000);
    expect(race.runUntil(() => race.frameOf(0) && race.clientOf(0).board.scores[0].lapsMs.length === 1)).toBeLessThan(
      500,
    );
    race.finish();
    expect(statusesOf(race.clientOf(0))).toEqual(['finished', 'timeout', 'finished']);
    expect(race.clientOf(0).board.log).toEqual(race.server.board.log);
    expect(race.server.board.log.filter(({ type }) => type.endsWith('connect'))).toMatchObject([
      { type: 'disconnect', slot: 0 },
      { type: 'reconnect', slot: 0 },
    ]);
  });

  test('does not finish once the room gives them up, and places stay unique', () => {
    const race = dropped(30_000, true);
    race.finish();
    expect(
      race
        .clientOf(0)
        .board.results()
        .map(({ position, status }) => [position, status]),
    ).toEqual([
      [1, 'finished'],
      [2, 'disconnected'],
      [3, 'timeout'],
    ]);
  });
});

test('a surrender takes the car off the track, and a spectator sees the same race', () => {
  const race = virtualRace({ watchers: 1, link: { rttMs: 100, jitterMs: 10, lossPct: 5 } });
  race.run(LIGHTS_MS + 3000);
  race.clientOf(1).surrender();
  race.clientOf(2).surrender();
  race.run(1000);
  expect(race.frameOf(2).cars.map(({ flags }) => flags & Car.GONE)).toEqual([0, Car.GONE]);
  race.finish();
  expect(statusesOf(race.server)).toEqual(['finished', 'surrendered']);
  for (const { client } of race.screens) expect(client.board.log).toEqual(race.server.board.log);
});

test('a short stall of the server is made up, a long one pauses the race, and players are told whose fault it is', () => {
  const race = virtualRace({ players: 1, laps: 2 });
  const { server: authority } = race;
  const stall = (durationMs) => {
    const untilMs = race.time.nowMs + durationMs;
    Object.defineProperty(authority, 'nextRunAtMs', { get: () => untilMs, configurable: true });
    race.time.runUntil(untilMs - 0.001);
    Reflect.deleteProperty(authority, 'nextRunAtMs');
    race.run(300);
  };
  const lostMs = () => race.time.nowMs - LIGHTS_MS - race.frameOf(0).raceTimeMs;
  race.run(LIGHTS_MS + 1000);
  stall(300);
  expect(Math.abs(lostMs())).toBeLessThan(100);
  stall(3000);
  expect(race.statsOf(0).trouble).toEqual({ cause: 'server-load' });
  race.run(1500);
  expect(Math.abs(lostMs() - (3000 - RUN_ON_MS))).toBeLessThan(200);
  race.finish();
  expect(statusesOf(race.clientOf(0))).toEqual(['finished']);
});

describe('events', () => {
  /** Returns how many reliable packets the server sent after the lights. */
  function raceToTheEnd(race) {
    let reliablePackets = 0;
    race.run(LIGHTS_MS);
    race.onSend = (from, { reliable }) => from === SERVER && reliable && reliablePackets++;
    race.runUntil(() => race.server.board.ended);
    race.run(1000);
    for (const { client } of race.screens) expect(client.board.log).toEqual(race.server.board.log);
    return reliablePackets;
  }

  test('need no packet of their own on a healthy link', () => expect(raceToTheEnd(virtualRace())).toBe(0));

  test('reach a client whose snapshots are all lost', () => {
    const race = virtualRace({ watchers: 1 });
    const watcher = race.clientOf(2);
    const receive = watcher.receive.bind(watcher);
    watcher.receive = (from, bytes, nowMs) =>
      (race.time.nowMs < LIGHTS_MS || kindOf(bytes) !== Kind.snapshot) && receive(from, bytes, nowMs);
    expect(raceToTheEnd(race)).toBeGreaterThan(0);
  });
});
