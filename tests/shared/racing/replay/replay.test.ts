import { readFileSync } from 'node:fs';
import { encodeReplay } from '../../../../shared/racing/replay/format.ts';
import { decodeReplay } from '../../../../shared/racing/replay/reader.ts';
import { verifyReplay } from '../../../../shared/racing/replay/replay-check.ts';
import { ReplayPlayer } from '../../../../shared/racing/replay/replay-player.ts';
import { TICK_MS } from '../../../../shared/racing/sim/time.ts';
import { PHYSICS_VERSION } from '../../../../shared/racing/sim/version.ts';
import { apartM, LIGHTS_MS, raceWithTrueStates, virtualRace } from '../../../support/virtual.ts';

// Arcade rules, lost inputs, a ghost, a reconnection and a surrender: every kind of intervention.
const race = raceWithTrueStates({ players: 3, bots: 5, laps: 2, rules: 'arcade', link: { rttMs: 100, lossPct: 10 } });
race.run(LIGHTS_MS + 5000);
race.server.disconnect('1');
race.run(3000);
race.reload(1);
race.clientOf(2).surrender();
race.finish();
const bytes = race.server.replay();
const stored = decodeReplay(bytes);

test('a stored race is simulated again to the same bits', () => {
  expect(new Set(stored.interventions.map(({ intervention }) => intervention.type))).toEqual(
    new Set(['away', 'lag', 'disconnect', 'reconnect', 'retire', 'drone']),
  );
  expect(stored.results).toEqual(race.server.board.results());
  expect(stored.contacts.length).toBeGreaterThan(0);
  expect(verifyReplay(stored)).toEqual({ outcome: 'confirmed' });
});

test('a race that was ended early verifies, and names stay as they were', () => {
  const short = virtualRace();
  short.clientOf(0).setup.entrants[0].name = 'Zoë "🏁" \\u0041';
  short.run(LIGHTS_MS + 1000);
  short.server.end();
  short.run(500);
  const replay = decodeReplay(short.server.replay());
  expect(replay.setup.entrants[0].name).toBe('Zoë "🏁" \\u0041');
  expect(verifyReplay(replay)).toEqual({ outcome: 'confirmed' });
});

test('a changed result or intervention is found out', () => {
  const results = stored.results.with(0, { ...stored.results[0], timeMs: stored.results[0].timeMs - 0.001 });
  expect(verifyReplay({ ...stored, results })).toEqual({ outcome: 'differs', parts: ['results'] });
  const interventions = stored.interventions.filter(({ intervention }) => intervention.type !== 'retire');
  expect(verifyReplay({ ...stored, interventions }).parts).toContain('stateDigest');
});

test('under other physics a replay cannot be verified, and still plays true to a few centimetres', () => {
  const old = decodeReplay(encodeReplay({ ...stored, physicsVersion: 0 }));
  expect(verifyReplay(old)).toEqual({ outcome: 'other-physics' });
  const player = new ReplayPlayer(old);
  const errorsM = [];
  for (let tick = old.ticks - 7; tick > 0; tick -= 7) {
    errorsM.push(apartM(player.frame(tick * TICK_MS - LIGHTS_MS).cars[4], race.truePose(4, tick)));
  }
  expect(errorsM.sort((a, b) => a - b)[Math.floor(0.95 * errorsM.length)]).toBeLessThan(0.06);
  expect(player.board.log).toHaveLength(1);
  player.frame(player.endMs);
  expect(player.board.results()).toEqual(stored.results);
});

// Never make this file again: it stands for those that hosts have stored.
test('a file of format 1 still opens and plays, and verifies for as long as its physics lasts', () => {
  const first = decodeReplay(readFileSync(new URL('format-1.replay', import.meta.url)));
  const player = new ReplayPlayer(first);
  const { cars } = player.frame(18_448.401);
  expect(apartM(cars[0], { x: player.track.x[0], y: player.track.y[0] })).toBeLessThan(10);
  player.frame(player.endMs);
  expect(player.board.results().map(({ name, timeMs }) => [name, timeMs])).toEqual([
    ['Red', 18_448.401],
    ['Yellow', 19_605.78],
    ['Green', 21_166.313],
    ['Blue', null],
  ]);
  expect(verifyReplay(first).outcome).toBe(first.physicsVersion === PHYSICS_VERSION ? 'confirmed' : 'other-physics');
});

test.each([
  ['another kind of file', () => new TextEncoder().encode('x,y,left,right'), /not a Chicane replay/],
  ['an empty file', () => new Uint8Array(), /not a Chicane replay/],
  ['a newer format', () => bytes.with(5, 2), /version 2.*Upgrade/],
  ['a file cut short', () => bytes.subarray(0, 5000), /cut short/],
  [
    'a car that is not there',
    () => encodeReplay({ ...stored, contacts: [{ ...stored.contacts[0], slot: 9 }] }),
    /contacts\.0\.slot/,
  ],
  ['a length that its inputs do not bear out', () => encodeReplay({ ...stored, ticks: 9_000_000 }), /fewer inputs/],
])('%s is refused with the cause', (_what, make, message) => {
  expect(() => decodeReplay(make())).toThrow(message);
});
