import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { parseScenario } from '../../shared/lab/inputs/scenario-text.ts';
import { directRttMs, serverRttMs } from '../../shared/lab/scenario.ts';

const NAMES = ['the server', 'Ann', 'Ben', '<b>Cat</b>'];
/** By two hosts, in the order of `NAMES`. No direct path is the sum or the mean of two paths to the server. */
const RTTS_MS = [
  [0, 70, 120, 180],
  [70, 0, 150, 90],
  [120, 150, 0, 230],
  [180, 90, 230, 0],
];
const SURVEY = fileURLToPath(new URL('support/survey.ts', import.meta.url));
const TIMEOUT_MS = 300_000;

let seen;
beforeAll(async () => {
  const inNamespace = ['--map-root-user', '--net', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];
  const command = [...inNamespace, process.execPath, SURVEY, JSON.stringify(RTTS_MS)];
  seen = JSON.parse((await promisify(execFile)('unshare', command, { timeout: TIMEOUT_MS })).stdout);
}, TIMEOUT_MS + 10_000);

const shownMs = (paths, a, b) => Number.parseFloat(paths[`${NAMES[a]} to ${NAMES[b]}`]);

function expectNear(measuredMs, a, b) {
  const trueMs = RTTS_MS[a][b];
  const marginMs = Math.max(0.1 * trueMs, 3);
  expect(measuredMs).toBeGreaterThanOrEqual(trueMs - marginMs);
  expect(measuredMs).toBeLessThanOrEqual(trueMs + marginMs);
}

const PATHS = [
  [1, 0],
  [2, 0],
  [3, 0],
  [1, 2],
  [1, 3],
  [2, 3],
];

test('it runs on plain HTTP, under a path prefix', () => {
  expect(seen.isSecure).toBe(false);
  expect(seen.link).toMatch(/^http:\/\/10\.78\.0\.1:\d+\/race\/survey\?code=\w{5}$/);
});

test('every page shows every round trip within 10% or 3 ms', () => {
  for (const { paths, findings } of seen.first) {
    expect(findings).toEqual(['Everyone connected directly to everyone else.']);
    for (const [a, b] of PATHS) expectNear(shownMs(paths, a, b), a, b);
  }
});

test('all have one verdict, and each has figures of their own', () => {
  const [{ verdict, arms }] = seen.first;
  expect(verdict).toMatch(/^(Choose|Nothing is good enough)/);
  expect(arms).toEqual(['hosted', 'p2p-predicted', 'p2p-relay', 'rollback', 'server']);
  for (const page of seen.first) expect(page).toMatchObject({ verdict, arms, overflowPx: 0 });
  expect(new Set(seen.first.map(({ forMe }) => forMe.join())).size).toBe(3);
});

test('the file is a scenario of the paths that were shown, with no address in it', () => {
  const { name, text } = seen.file;
  const { players, candidates } = parseScenario(text, name);
  const [{ scenario }] = candidates;
  expect([name, players.map((player) => player.name)]).toEqual(['survey.yaml', NAMES.slice(1)]);
  for (const [a, b] of PATHS) {
    const inFileMs = b === 0 ? serverRttMs(scenario.players[a - 1]) : directRttMs(scenario, a - 1, b - 1);
    expect(Math.abs(inFileMs - shownMs(seen.first[0].paths, a, b))).toBeLessThan(0.6);
  }
  expect(text).not.toMatch(/\d+\.\d+\.\d+|::|\.local/);
});

test('a leaver is left out, and a late joiner and a page that reloaded are in', () => {
  for (const { findings, paths, forMe, verdict, overflowPx } of seen.second) {
    expect(findings.filter((line) => line.includes('left out'))).toEqual(['Eve left before the end, and is left out.']);
    const players = Object.keys(paths).flatMap((path) => /(.*) to the server$/.exec(path)?.[1] ?? []);
    expect(players.sort()).toEqual(['<b>Cat</b>', 'Ann', 'Ben', 'Dee']);
    expect(paths['Ann to Ben']).toMatch(/^\d+ ms$/);
    expect([forMe.length, verdict, overflowPx]).toEqual([2, seen.second[0].verdict, 0]);
  }
});

test('a blocked pair and a player who declines are told apart, and no direct arm is offered', () => {
  const [{ findings, paths, arms }] = seen.second;
  expect(findings).toContain('<b>Cat</b> could not connect directly to Ben.');
  expect(findings).toContain('No direct path was tried for Dee, who shared no address.');
  expect(paths['Ann to Dee']).toBe('Not tried: address private');
  expect(arms).toEqual(['p2p-relay', 'server']);
  expect(seen.declinerPeerConnections).toBe(0);
});

test('a page whose network was cut comes back as the same player', () => {
  const { members, ...result } = seen.rejoined;
  expect(result).toEqual(seen.second[2]);
  expect(members.sort()).toEqual(['<b>Cat</b>', 'Ann', 'Ben', 'Dee']);
});
