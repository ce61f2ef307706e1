import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { encodeReplay } from '../../shared/racing/replay/format.ts';
import { decodeReplay } from '../../shared/racing/replay/reader.ts';
import { CHICANE, fileScopedFolder, run } from '../support/processes.ts';
import { virtualRace } from '../support/virtual.ts';

const race = virtualRace({ players: 1, bots: 2 });
race.clientOf(0).setup.entrants[0].name = 'Red\x1b[2J';
race.finish();
const stored = decodeReplay(race.server.replay());

function verify(bytes, ...flags) {
  const file = join(fileScopedFolder(), 'race.replay');
  writeFileSync(file, bytes);
  return run([...CHICANE, 'replay', 'verify', file, ...flags]);
}

test('a stored race is confirmed, with its results as text', async () => {
  const { status, stdout } = await verify(encodeReplay(stored));
  expect(status).toBe(0);
  expect(stdout).toMatch(/Red\ufffd\[2J +\d+\.\d{3} s[\s\S]*Confirmed/);
  expect(JSON.parse((await verify(encodeReplay(stored), '--json')).stdout)).toMatchObject({
    verified: true,
    results: stored.results,
  });
});

test.each([
  ['forged', () => encodeReplay({ ...stored, results: stored.results.toReversed() }), 1, /Not confirmed.*results/],
  ['from other physics', () => encodeReplay({ ...stored, physicsVersion: 99 }), 1, /Not checked.*version 99/],
  ['damaged', () => encodeReplay(stored).with(900, 0), 2, /race\.replay: The replay is damaged/],
])('a replay that is %s is not confirmed', async (_how, make, expectedStatus, message) => {
  const { status, stdout, stderr } = await verify(make());
  expect(status).toBe(expectedStatus);
  expect(stdout + stderr).toMatch(message);
});
