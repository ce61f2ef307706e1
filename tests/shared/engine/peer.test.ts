import { Random } from '../../../shared/math/random.ts';
import { SERVER } from '../../../shared/net/outgoing.ts';
import { Kind, kindOf } from '../../../shared/protocol/header.ts';
import { encodePeerMessage, isTelemetry } from '../../../shared/protocol/peer-message.ts';
import { RACE_PAYLOADS } from '../../../shared/racing/event-codec.ts';
import { raceDistanceM } from '../../../shared/racing/rules/places.ts';
import { GHOST, GONE } from '../../../shared/racing/sim/state.ts';
import { apartM, LIGHTS_MS, statusesOf, virtualRace } from '../../support/virtual.ts';

const END = { type: 'end' };

const mesh = (how) =>
  virtualRace({ arm: 'p2p-predicted', players: 4, link: { rttMs: 100, jitterMs: 10, lossPct: 2 }, ...how });
const clockMasters = (race) =>
  race.screens.flatMap(({ client, hidden }, player) => (client.isClockMaster && !hidden ? [player] : []));
const clockOf = (race, player) => race.clientOf(player).clockMs(race.localMs(player));
const splitsOf = (race, viewer, slot) => race.clientOf(viewer).board.scores[slot].splitsMs;
const eventsPacket = (firstId, ...events) => encodePeerMessage(1, { type: 'events', firstId, events }, RACE_PAYLOADS);

function distanceM(race, player) {
  const { board, track } = race.clientOf(player);
  return raceDistanceM(board, track, race.frameOf(player).cars[player], player);
}

/** Runs the race, and checks every tenth of a second that the player's clock keeps true time. */
function expectSteadyClock(race, player, durationMs) {
  for (let ranMs = 0; ranMs < durationMs; ranMs += 100) {
    race.run(100);
    expect(Math.abs(clockOf(race, player) - race.time.nowMs)).toBeLessThan(15);
  }
}

function expectOneResult(race, statuses) {
  race.finish();
  expect(statusesOf(race.server)).toEqual(statuses);
  for (const { client, hidden } of race.screens) if (!hidden) expect(client.board.log).toEqual(race.server.board.log);
}

test('peers and a spectator end with the same events, on 32 bytes 30 times a second', () => {
  const race = mesh({ watchers: 1 });
  race.run(LIGHTS_MS);
  let bytesSent = 0;
  race.onSend = (from, { to, bytes }) => (bytesSent += from === 1 && to === 2 && isTelemetry(bytes) ? bytes.length : 0);
  race.run(10_000);
  expect(bytesSent).toBeGreaterThan(0.98 * 9600);
  expect(bytesSent).toBeLessThanOrEqual(9600);
  expect(apartM(race.frameOf(4).cars[1], race.frameOf(1).cars[1])).toBeLessThan(0.5);
  expect(race.statsOf(1).peers.map(({ player, rttMs }) => [player, Math.abs(rttMs - 100) < 15])).toEqual([
    [0, true],
    [2, true],
    [3, true],
  ]);
  expectOneResult(race, Array(4).fill('finished'));
  expect(race.screens.map((_, player) => race.statsOf(player).dropped)).toEqual([0, 0, 0, 0, 0]);
  expect(race.server.dropped).toBe(0);
});

test.each([0, 3000, LIGHTS_MS + 9000])('three peers keep one clock after its master leaves at %i ms', (atMs) => {
  const race = mesh();
  race.run(atMs);
  race.remove(0);
  race.run(4000);
  expect(clockMasters(race)).toEqual([1]);
  for (const player of [2, 3]) expect(Math.abs(clockOf(race, player) - clockOf(race, 1))).toBeLessThan(2.5);
  expectSteadyClock(race, 2, 2000);
  expect(race.frameOf(2).cars[0].flags & GONE).toBe(GONE);
  expectOneResult(race, ['disconnected', 'finished', 'finished', 'finished']);
});

test('peers near each other share a clock and see splits at once, however slow and jittery the path to the room', () => {
  const race = mesh({ players: 2, link: { rttMs: 600, peerRttMs: 10 } });
  race.scenario.players[0].server.jitterMs = 80;
  race.runUntil(() => splitsOf(race, 0, 0).length === 1);
  expect(Math.abs(clockOf(race, 0) - clockOf(race, 1))).toBeLessThan(1);
  expect(race.runUntil(() => splitsOf(race, 1, 0).length === 1)).toBeLessThan(20);
  expect(race.server.board.scores[0].splitsMs).toEqual([]);
});

test('the last car finishes though its link is down for 2 s across the line', () => {
  const race = mesh({ players: 3 });
  race.run(LIGHTS_MS);
  race.screens[2].hidden = true;
  race.run(3000);
  race.screens[2].hidden = false;
  race.runUntil(() => distanceM(race, 2) > race.clientOf(2).track.lengthM - 10);
  expect(statusesOf(race.server)).toEqual(['finished', 'finished', 'racing']);
  race.cut(2);
  race.run(2000);
  const ownSplitsMs = splitsOf(race, 2, 2);
  race.cut(2, false);
  expectOneResult(race, Array(3).fill('finished'));
  expect(race.server.board.scores[2].splitsMs).toEqual(ownSplitsMs);
});

test.each([0, 1])('peer %i reloads while the other’s tab is hidden, and keeps its clock and splits', (player) => {
  const race = mesh({ players: 2, laps: 2 });
  const other = 1 - player;
  race.run(LIGHTS_MS + 17_000);
  const splitsMs = [0, 1].map((slot) => splitsOf(race, player, slot));
  const beforeM = distanceM(race, player);
  race.screens[other].hidden = true;
  race.disconnect(player);
  race.reload(player);
  race.runUntil(() => race.frameOf(player), 2000);
  expect(beforeM - distanceM(race, player)).toBeLessThan(100);
  expectSteadyClock(race, player, 1000);
  expect(splitsMs.map(({ length }) => length)).toEqual([2, 2]);
  expect([0, 1].map((slot) => splitsOf(race, player, slot).slice(0, 2))).toEqual(splitsMs);
  expectSteadyClock(race, player, 4000);
  race.screens[other].hidden = false;
  expectSteadyClock(race, other, 5000);
  expectOneResult(race, ['finished', 'finished']);
});

test.each([15_000, 1500, 500])('the clock master’s device sleeps for %i ms, and the other keeps pace', (sleepMs) => {
  const race = mesh({ players: 2, laps: 2 });
  race.run(LIGHTS_MS + 4000);
  expect(clockMasters(race)).toEqual([0]);
  const wake = race.sleep(0);
  expectSteadyClock(race, 1, sleepMs);
  wake();
  expectSteadyClock(race, 1, 10_000);
  expectSteadyClock(race, 0, 1000);
  expectOneResult(race, ['finished', 'finished']);
});

test.each([0, 1])('peer %i gains no time by sleeping just short of the line', (player) => {
  const race = mesh({ players: 2 });
  race.run(LIGHTS_MS);
  race.runUntil(() => distanceM(race, player) > race.clientOf(player).track.lengthM - 3);
  const wake = race.sleep(player);
  race.run(5000);
  wake();
  const wokeAtMs = race.time.nowMs - LIGHTS_MS;
  expectOneResult(race, ['finished', 'finished']);
  expect(Math.abs(race.server.board.scores[player].splitsMs[2] - wokeAtMs)).toBeLessThan(100);
});

test.each([0, 2000])(
  'a peer that is cut off sleeps %i ms before the line, and is not charged a sleep after it',
  (beforeMs) => {
    const race = mesh({ players: 2 });
    const sleepFor = (durationMs) => {
      const wake = race.sleep(1);
      race.run(durationMs);
      wake();
      race.cut(1);
    };
    race.run(LIGHTS_MS);
    race.runUntil(() => distanceM(race, 1) > race.clientOf(1).track.lengthM - 20);
    sleepFor(beforeMs);
    race.runUntil(() => statusesOf(race.clientOf(1))[1] === 'finished');
    const finishedAtMs = race.time.nowMs - LIGHTS_MS;
    sleepFor(3000);
    race.cut(1, false);
    expectOneResult(race, ['finished', 'finished']);
    expect(Math.abs(race.server.board.scores[1].splitsMs[2] - finishedAtMs)).toBeLessThan(100);
  },
);

test('events that were lost with a connection to the room are sent again on the next', () => {
  const race = mesh({ players: 2 });
  race.run(LIGHTS_MS + 1000);
  race.disconnect(1);
  race.runUntil(() => statusesOf(race.clientOf(0)).every((status) => status === 'finished'));
  expect(statusesOf(race.server)[1]).toBe('racing');
  race.reconnect(1);
  expectOneResult(race, ['finished', 'finished']);
});

test('an event that was sent to only one peer is overruled by the room’s log', () => {
  const race = mesh({ players: 2 });
  race.run(LIGHTS_MS + 4000);
  const surrender = { type: 'retire', slot: 1, reason: 'surrendered', distanceM: 0 };
  race.clientOf(0).receive(1, eventsPacket(0, surrender), race.localMs(0));
  expect(statusesOf(race.clientOf(0))).toEqual(['racing', 'surrendered']);
  expectOneResult(race, ['finished', 'finished']);
});

test.each([
  ['another’s split', { type: 'split', slot: 0, timeMs: 4000 }],
  ['another’s retirement', { type: 'retire', slot: 0, reason: 'idle', distanceM: 0 }],
  ['the end', END],
  ['a finish with no splits', { type: 'finish', slot: 1, timeMs: 4000 }],
  ['a split quicker than any car', { type: 'split', slot: 1, timeMs: 500 }],
  ['a split in the future', { type: 'split', slot: 1, timeMs: 9000 }],
  ['a retirement beyond the next gate', { type: 'retire', slot: 1, reason: 'idle', distanceM: 5000 }],
])('the room and the peers refuse %s', (_what, event) => {
  const race = mesh({ players: 2 });
  race.run(LIGHTS_MS + 4000);
  race.server.receive('1', eventsPacket(0, event), race.time.nowMs);
  race.clientOf(0).receive(1, eventsPacket(0, event), race.localMs(0));
  expect(race.server.dropped).toBe(1);
  for (const { board } of [race.server, race.clientOf(0)]) expect(board.log).toMatchObject([{ type: 'countdown' }]);
});

test('telemetry slows to 10 Hz on a thin link and to 2 Hz in an outage, and then recovers', () => {
  const race = mesh({ players: 2, laps: 3, link: { rttMs: 100 } });
  const rateHz = () => {
    let sent = 0;
    race.onSend = (from, { bytes }) => (sent += from === 0 && isTelemetry(bytes) ? 1 : 0);
    race.run(2000);
    return sent / 2;
  };
  race.run(LIGHTS_MS);
  expect(rateHz()).toBe(30);
  race.scenario.players[0].up.lossPct = 100;
  race.run(4500);
  expect(rateHz()).toBe(2);
  race.scenario.players[0].up.lossPct = 0;
  race.run(3000);
  expect(rateHz()).toBe(30);
  race.scenario.players[0].up.kbps = 28;
  race.run(4000);
  expect(rateHz()).toBeLessThanOrEqual(10);
  expect(race.statsOf(1).lossPct).toBeLessThan(2);
  expect(apartM(race.frameOf(0).cars[0], race.frameOf(1).cars[0])).toBeLessThan(2);
});

describe.each([2, 4])('among %i peers', (players) => {
  const allFinish = Array(players).fill('finished');

  test.each([0, 1])('peer %i hides its tab for 10 s, and still finishes', (player) => {
    const race = mesh({ players, laps: 2 });
    race.run(LIGHTS_MS + 4000);
    race.screens[player].hidden = true;
    race.run(10_000);
    expect(clockMasters(race)).toEqual([1 - player]);
    expect(race.frameOf(1 - player).cars[player].flags & GHOST).toBe(GHOST);
    race.screens[player].hidden = false;
    expectOneResult(race, allFinish);
  });

  test.each([0, 1])('peer %i is cut off for 12 s, and still finishes', (player) => {
    const race = mesh({ players, laps: 2 });
    race.run(LIGHTS_MS + 4000);
    race.cut(player);
    race.run(12_000);
    race.cut(player, false);
    expectOneResult(race, allFinish);
  });

  test.each([0, 1])('peer %i reloads the page, and is back where it was within two seconds', (player) => {
    const race = mesh({ players, laps: 2 });
    race.run(LIGHTS_MS + 24_000);
    const beforeM = distanceM(race, player);
    race.screens[player].hidden = true;
    race.disconnect(player);
    race.run(700);
    race.reload(player);
    expect(race.runUntil(() => race.frameOf(player))).toBeLessThan(2000);
    expect(beforeM - distanceM(race, player)).toBeGreaterThan(0);
    expect(beforeM - distanceM(race, player)).toBeLessThan(20);
    expectOneResult(race, allFinish);
  });
});

test('a peer that drops keeps its car until the room removes it, and one may surrender', () => {
  const race = mesh({ laps: 3 });
  race.run(LIGHTS_MS + 2000);
  race.screens[2].hidden = true;
  race.disconnect(2);
  race.clientOf(3).surrender();
  race.run(29_000);
  expect(race.clientOf(1).board.scores[2]).toMatchObject({ status: 'racing', connected: false });
  race.remove(2);
  expectOneResult(race, ['finished', 'finished', 'disconnected', 'surrendered']);
});

test('one peer’s garbage harms no other', () => {
  const race = mesh();
  const random = new Random(3);
  race.onSend = (from, { to, bytes }) => {
    if (from !== 3 || to === SERVER) return;
    const noise = Uint8Array.from(bytes, () => random.below(256));
    const mangled = bytes.with(random.below(bytes.length), random.below(256));
    // Another car's telemetry, and well-formed lies about other cars and the race.
    const lies = [
      isTelemetry(bytes) ? bytes.with(31, 1) : bytes,
      eventsPacket(0, { type: 'retire', slot: 1, reason: 'idle', distanceM: 0 }),
      encodePeerMessage(1, { type: 'roster', clockMaster: 3, addresses: [3] }, RACE_PAYLOADS),
      encodePeerMessage(
        1,
        { type: 'log', firstIndex: 1, entries: [{ author: null, atMs: 0, event: END }] },
        RACE_PAYLOADS,
      ),
    ];
    const junk = kindOf(bytes) === Kind.probeReply ? [noise] : [noise, mangled, bytes.subarray(1), ...lies];
    for (const packet of junk) race.clientOf(to).receive(3, packet, race.localMs(to));
  };
  expectOneResult(race, Array(4).fill('finished'));
  expect(clockMasters(race)).toEqual([0]);
  expect(race.statsOf(1).dropped).toBeGreaterThan(1000);
  expect(
    race
      .clientOf(1)
      .board.results()
      .every(({ timeMs }) => timeMs > 15_000 && timeMs < 30_000),
  ).toBe(true);
});

test('the HUD can tell an opponent’s poor link from one’s own', () => {
  const race = mesh({ link: { rttMs: 50 } });
  race.run(LIGHTS_MS);
  expect(race.statsOf(1).trouble).toBeNull();
  race.cut(2);
  race.run(1000);
  expect([race.statsOf(1).trouble, race.statsOf(2).trouble]).toEqual([
    { cause: 'opponent', player: 2 },
    { cause: 'own-link' },
  ]);
});

test.each([
  ['p2p', 250],
  ['p2p-predicted', 500],
])('%s extrapolates a silent opponent for %i ms after its buffer runs dry', (arm, limitMs) => {
  const race = mesh({ arm, players: 2, link: { rttMs: 100 } });
  race.run(LIGHTS_MS + 3000);
  race.cut(1);
  race.runUntil(() => race.statsOf(0).bufferedStates === 0);
  expect(race.runUntil(() => race.frameOf(0).cars[1].flags & GHOST)).toBeCloseTo(limitMs, -1.3);
});
