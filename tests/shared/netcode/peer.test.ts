import { Random } from '../../../shared/math/random.ts';
import { Kind, kindOf } from '../../../shared/protocol/header.ts';
import { encodePeerMessage } from '../../../shared/protocol/peer-message.ts';
import { raceDistanceM } from '../../../shared/racing/rules/places.ts';
import { GHOST, GONE } from '../../../shared/racing/sim/state.ts';
import { apartM, LIGHTS_MS, statusesOf, virtualRace } from '../../support/virtual.ts';

const mesh = (how) =>
  virtualRace({ arm: 'p2p-predicted', players: 4, link: { rttMs: 100, jitterMs: 10, lossPct: 2 }, ...how });
const hosts = (race) =>
  race.screens.flatMap(({ client, hidden }, player) => (client.isHost && !hidden ? [player] : []));

function tell(race, what, about) {
  for (const { client } of race.screens) client[what](about);
}

function expectOneResult(race, statuses) {
  race.finish();
  race.run(3000);
  const [first, ...others] = race.screens.filter(({ hidden }) => !hidden).map(({ client }) => client);
  expect(statusesOf(first)).toEqual(statuses);
  for (const { board } of others) expect(board.log).toEqual(first.board.log);
  expect(first.board.ended).toBe(true);
}

test('peers and a watcher end with the same events, on 32 bytes 30 times a second', () => {
  const race = mesh({ watchers: 1 });
  race.run(LIGHTS_MS);
  let bytesSent = 0;
  race.onSend = (from, { to, bytes }) => (bytesSent += from === 1 && to === 2 && bytes.length === 32 ? 32 : 0);
  race.run(10_000);
  expect(bytesSent).toBe(9600);
  expect(apartM(race.frameOf(4).cars[1], race.frameOf(1).cars[1])).toBeLessThan(0.5);
  expect(race.statsOf(1).peers.map(({ slot, rttMs }) => [slot, Math.abs(rttMs - 100) < 15])).toEqual([
    [0, true],
    [2, true],
    [3, true],
  ]);
  expectOneResult(race, Array(4).fill('finished'));
  expect(race.screens.map((_, player) => race.statsOf(player).dropped)).toEqual([0, 0, 0, 0, 0]);
});

test.each([0, 3000, LIGHTS_MS + 9000])(
  'three peers finish on the same clock after the host leaves at %i ms',
  (atMs) => {
    const race = mesh();
    race.run(atMs);
    race.screens[0].hidden = true;
    tell(race, 'remove', 0);
    const boards = race.screens.map(({ client }) => client.board);
    race.run(4000);
    expect(hosts(race)).toEqual([1]);
    for (const player of [1, 2, 3])
      expect(Math.abs(race.clientOf(player).clockMs(race.localMs(player)) - race.time.nowMs)).toBeLessThan(2.5);
    expect(race.frameOf(2).cars[0].flags & GONE).toBe(GONE);
    expectOneResult(race, ['disconnected', 'finished', 'finished', 'finished']);
    for (const [player, board] of boards.entries()) expect(race.clientOf(player).board).toBe(board);
  },
);

test('a new host takes up the events that only another peer had from the old one', () => {
  const race = mesh({ link: { rttMs: 100 } });
  race.run(LIGHTS_MS + 1000);
  race.runUntil(() => race.clientOf(0).board.log.length === 2);
  race.run(1);
  race.scenario.between[0][1].lossPct = 100;
  race.runUntil(() => race.clientOf(2).board.log.length >= 4);
  race.cut(0);
  race.screens[0].hidden = true;
  const { board } = race.clientOf(2);
  const known = [...board.log];
  expect(race.clientOf(1).board.log.length).toBeLessThan(known.length);
  tell(race, 'remove', 0);
  expectOneResult(race, ['disconnected', 'finished', 'finished', 'finished']);
  expect(race.clientOf(2).board).toBe(board);
  expect(race.clientOf(1).board.log.slice(0, known.length)).toEqual(known);
});

describe.each([2, 4])('among %i', (players) => {
  const allFinish = Array(players).fill('finished');

  test.each([0, 1])('peer %i hides its tab for 10 s, and still finishes', (player) => {
    const race = mesh({ players, laps: 2 });
    race.run(LIGHTS_MS + 4000);
    race.screens[player].hidden = true;
    race.run(10_000);
    expect(hosts(race)).toEqual([1 - player]);
    expect(race.frameOf(1 - player).cars[player].flags & GHOST).toBe(GHOST);
    race.screens[player].hidden = false;
    race.run(2000);
    expect(hosts(race)).toHaveLength(1);
    expectOneResult(race, allFinish);
  });

  test.each([0, 1])('peer %i is cut off for 12 s, and the two halves end as one', (player) => {
    const race = mesh({ players, laps: 2 });
    race.run(LIGHTS_MS + 4000);
    race.cut(player);
    race.run(12_000);
    race.cut(player, false);
    race.run(2000);
    expect(hosts(race)).toHaveLength(1);
    expectOneResult(race, allFinish);
  });

  test.each([0, 1])('peer %i reloads the page, and is back where it was within two seconds', (player) => {
    const race = mesh({ players, laps: 2 });
    const distanceM = () =>
      raceDistanceM(
        race.clientOf(player).board,
        race.clientOf(player).track,
        race.frameOf(player).cars[player],
        player,
      );
    race.run(LIGHTS_MS + 24_000);
    const beforeM = distanceM();
    race.screens[player].hidden = true;
    tell(race, 'drop', player);
    race.run(700);
    race.reload(player);
    tell(race, 'join', player);
    expect(race.runUntil(() => race.frameOf(player))).toBeLessThan(2000);
    expect(beforeM - distanceM()).toBeGreaterThan(0);
    expect(beforeM - distanceM()).toBeLessThan(20);
    expectOneResult(race, allFinish);
  });
});

test('a peer that drops for 30 s does not finish, and one may surrender', () => {
  const race = mesh({ laps: 3 });
  race.run(LIGHTS_MS + 2000);
  race.screens[2].hidden = true;
  tell(race, 'drop', 2);
  race.clientOf(3).surrender();
  race.run(29_000);
  expect(race.clientOf(1).board.scores[2]).toMatchObject({ status: 'racing', connected: false });
  expectOneResult(race, ['finished', 'finished', 'disconnected', 'surrendered']);
});

test('one peer’s garbage harms no other', () => {
  const race = mesh();
  const random = new Random(3);
  race.onSend = (from, { to, bytes }) => {
    if (from !== 3) return;
    const noise = Uint8Array.from(bytes, () => random.below(256));
    const mangled = bytes.with(random.below(bytes.length), random.below(256));
    // Another car's telemetry, and well-formed lies about other cars and the race.
    const lies = [
      bytes.length === 32 ? bytes.with(31, 1) : bytes,
      encodePeerMessage(1, {
        type: 'claim',
        index: 0,
        payload: { type: 'retire', slot: 1, reason: 'idle', distanceM: 0 },
      }),
      encodePeerMessage(1, { type: 'claim', index: 0, payload: { type: 'finish', slot: 3, timeMs: 1 } }),
      encodePeerMessage(1, {
        type: 'events',
        events: [{ type: 'end', id: race.clientOf(to).board.log.length, tick: 0 }],
      }),
    ];
    const junk = kindOf(bytes) === Kind.probeReply ? [noise] : [noise, mangled, bytes.subarray(1), ...lies];
    for (const packet of junk) race.clientOf(to).receive(3, packet, race.localMs(to));
  };
  expectOneResult(race, Array(4).fill('finished'));
  expect(hosts(race)).toEqual([0]);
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
    { cause: 'opponent', slot: 2 },
    { cause: 'own-link' },
  ]);
});

test.each([
  ['p2p', 250],
  ['p2p-predicted', 500],
])('%s carries a silent opponent on for %i ms after its buffer runs dry', (arm, limitMs) => {
  const race = mesh({ arm, players: 2, link: { rttMs: 100 } });
  race.run(LIGHTS_MS + 3000);
  race.cut(1);
  race.runUntil(() => race.statsOf(0).bufferedStates === 0);
  expect(race.runUntil(() => race.frameOf(0).cars[1].flags & GHOST)).toBeCloseTo(limitMs, -1.3);
});
