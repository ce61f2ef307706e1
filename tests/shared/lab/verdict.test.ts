import { makeReport } from '../../../shared/lab/comparison/make-report.ts';
import { planComparison } from '../../../shared/lab/comparison/plan.ts';
import { playerFigureTables, pooledTables } from '../../../shared/lab/comparison/tables.ts';
import { count } from '../../../shared/lab/histogram.ts';
import { parseScenario } from '../../../shared/lab/inputs/scenario-text.ts';
import { addRate, poolTallies } from '../../../shared/lab/tally.ts';

const PLAYERS = 'players: [{ name: North, place: London }, { name: South, place: Sao Paulo }]';
const ONE_SERVER = 'players: [{ name: North }, { name: South }]';
const TWO_SERVERS = `servers: [{ place: Frankfurt }, { place: Virginia }]\n${PLAYERS}`;

function tallyOf({ errorM = 0.2, ownMs = 20, remoteMs = 100, seen = 0, disputed = 0, ...rates } = {}, samples = 1) {
  const tally = poolTallies();
  for (let i = 0; i < samples && errorM !== null; i++) count(tally.opponentErrorM, errorM);
  count(tally.inputToOwnScreenMs, ownMs);
  count(tally.inputToRemoteScreenMs, remoteMs);
  addRate(tally, 'contactDisagreementPct', disputed, seen);
  for (const [key, value] of Object.entries(rates)) addRate(tally, key, value, key.endsWith('Pct') ? 100 : 1);
  return tally;
}

/** `races` gives, by arm, what North, South or both met: one for each server, and within that for each seed. */
function report(races, { text = ONE_SERVER, seeds = [1], game = { toleranceM: 1, body: 'car' } } = {}) {
  const plan = planComparison(parseScenario(text, 's'), Object.keys(races), seeds);
  const results = Object.values(races)
    .flat()
    .map(({ north, south, ended = true, host = null, ...both }) => {
      // South is so small a part of the samples that the pooled percentiles do not show it.
      const byPlayer = [tallyOf({ ...both, ...north }, 1000), tallyOf({ ...both, ...south })];
      return { tally: poolTallies(byPlayer), byPlayer, ended, host };
    });
  expect(plan.trials).toHaveLength(results.length);
  const made = makeReport({ seeds, game, matchHoursPerMonth: 100, notes: [] }, [plan.rowsOf(results)]);
  return { ...made, text: made.verdict.join('\n') };
}

test('a server that fails one player is not chosen, though it is better for the rest', () => {
  const { recommended, text, arms } = report(
    { server: [{ north: { errorM: 0.02 }, south: { errorM: 1.5 } }, { south: { errorM: 0.5 } }], p2p: { errorM: 9 } },
    { text: TWO_SERVERS },
  );
  expect(arms.map(({ arm, server }) => [arm, server])).toEqual([
    ['server', 'Frankfurt'],
    ['server', 'Virginia'],
    ['p2p', null],
  ]);
  expect(arms[0].opponentErrorM.p99).toBeCloseTo(0.02);
  expect(recommended).toEqual({ arm: 'server', server: 'Virginia', worstPlayer: 'South', goodEnough: true });
  expect(text).toMatch(/^Choose a dedicated server in Virginia \(server\)\.\n/);
  expect(text).toContain('Virginia is a better place than Frankfurt');
  expect(text).toContain('in Frankfurt (server) fails South: opponents are drawn up to 1.5 m out (the limit is 1 m).');
});

test('of two servers that will do, the better for the worst-off player wins, unless they are level', () => {
  const against = (errorM) => report({ server: [{ south: { errorM } }, { errorM: 0.5 }] }, { text: TWO_SERVERS });
  expect(against(0.9).recommended.server).toBe('Virginia');
  expect(against(0.51).text).toContain('little to choose between Virginia and Frankfurt');
});

test('the direct path is judged as itself, and not by the relay', () => {
  const { text } = report({ server: {}, 'p2p-predicted': { errorM: 1.66 }, 'p2p-relay': { errorM: 0.3 } });
  expect(text).toMatch(/^Choose a dedicated server \(server\)\. Relayed peer-to-peer \(p2p-relay\) is good enough too/);
  expect(text).toContain('Direct peer-to-peer (p2p-predicted) fails every player');
});

test.each([
  [{ lostControlPct: 12 }, 'the car misses its controls in 12% of ticks'],
  [{ ownJumpsPerMinute: 4 }, 'the car jumps 4 times a minute'],
  [{ frozenFramePct: 5 }, 'opponents freeze in 5% of frames'],
  [{ ownMs: 200 }, 'the car takes up to 200 ms to answer'],
  [{ errorM: null }, 'no opponent is ever shown'],
])('%j fails a player, however well opponents are placed', (south, fault) => {
  const { recommended, text } = report({ server: { errorM: 0.01, south }, p2p: { errorM: 0.9 } });
  expect(recommended.arm).toBe('p2p');
  expect(text).toContain(`A dedicated server (server) fails South: ${fault}`);
});

test('lost control counts even under its limit', () => {
  expect(report({ server: { lostControlPct: 2 }, p2p: { errorM: 0.4 } }).recommended.arm).toBe('p2p');
});

test('a race that never ended is flagged, and is never good enough', () => {
  const made = report({ server: { errorM: 0.01, ended: false }, p2p: { errorM: 3 } });
  expect(made.recommended).toMatchObject({ arm: 'p2p', goodEnough: false });
  expect(made.text).toMatch(/^Nothing is good enough for every player/);
  expect(made.text).toContain('(server) had 1 race that never ended');
  expect(pooledTables(made, made.arms).at(-1).body).toContainEqual(['Races that never ended', '1!', '0']);
});

test('with no opponent on any screen, nothing is recommended', () => {
  expect(report({ server: { errorM: null }, p2p: { errorM: null } })).toMatchObject({
    recommended: null,
    verdict: [expect.stringContaining('nothing to judge')],
  });
});

test('noise does not put a later tuning ahead of the plain one', () => {
  const against = (errorM) => report({ server: {}, 'server-ws': { errorM } }).recommended.arm;
  expect([against(0.19), against(0.05)]).toEqual(['server', 'server-ws']);
});

test('the error limit and the name of a body come from the game', () => {
  const made = report({ server: { south: { ownMs: 80 } } }, { game: { toleranceM: 0.05, body: 'mallet' } });
  expect(made.text).toContain('(the limit is 0.05 m) and the mallet takes');
  expect(playerFigureTables(made, made.arms).map(({ body }) => body[1])).toEqual([
    ['South', '0.2!'],
    ['South', '80!'],
  ]);
});

test('a gap is a win only outside the spread across seeds', () => {
  const against = (remoteMs) =>
    report(
      { server: [{ remoteMs: 130 }, { remoteMs: 140 }], p2p: [{ remoteMs: 70 }, { remoteMs }] },
      { seeds: [1, 2] },
    );
  expect(against(80).text).toContain('p2p beats server on how soon others see your moves (70 against 130 ms)');
  expect(against(135).text).not.toContain('beats');
});

test('contacts are given as counts, and too few of them decide nothing', () => {
  const of = (seen) => report({ server: { seen }, p2p: { seen, disputed: seen / 2 } });
  expect(of(40).text).toContain('server beats p2p on agreeing on contacts');
  expect(of(4).text).not.toContain('contacts');
  expect(pooledTables(of(4), of(4).arms)[0].body).toContainEqual(['Contacts disputed', '0 of 8', '4 of 8']);
  expect(of(0).arms[0]).toMatchObject({ contactDisagreementPct: null, contacts: { seen: 0, disputed: 0 } });
});

test('the server’s traffic is given by the match-hour and the month', () => {
  const { arms, text } = report({ server: { serverBytesPerS: 25_000 } });
  expect(arms[0]).toMatchObject({ serverGbPerMatchHour: 0.09, serverGbPerMonth: 9 });
  expect(text).toContain('0.09 GB a match-hour and 9 GB a month under server');
});

test('a host’s advantage and upload are reported', () => {
  const { text } = report({ p2p: { host: 0, upBytesPerS: 7000, north: { errorM: 0.05, upBytesPerS: 30_000 } } });
  expect(text).toMatch(/North is the host.*South.*0\.05 m against 0\.2.*uploads 30000 bytes\/s against 7000/);
});
