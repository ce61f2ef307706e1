import { PHYSICS_VERSION } from '../../../../shared/racing/sim/version.ts';
import { brawl, HILLY_EIGHT } from '../../../support/fingerprint.ts';

const race = brawl();

test('a race with heavy contact, rolled back and replayed on every tick, is bit-identical', () => {
  expect(race.carContacts).toBeGreaterThan(1000);
  expect(race.wallContacts).toBeGreaterThan(1000);
  expect(race).toMatchObject({ replays: 1800, mismatches: 0 });
});

// If this fails, stored replays no longer verify: raise PHYSICS_VERSION and PROTOCOL_VERSION, and add the new hash.
test('the physics changes only with its version', () => {
  const hashByVersion = { 1: '23b1b8ea' };
  expect(race.hash).toBe(hashByVersion[PHYSICS_VERSION]);
});

test('the physics of hills changes only with its version, and a hilly race replays bit for bit', () => {
  const hashByVersion = { 1: '80c63950' };
  expect(brawl(HILLY_EIGHT)).toMatchObject({ hash: hashByVersion[PHYSICS_VERSION], replays: 1800, mismatches: 0 });
});
