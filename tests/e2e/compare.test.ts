import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { CHICANE, fileScopedFolder, freePort, run, serve, succeed } from '../support/processes.ts';

const compare = (flags) => [...CHICANE, 'compare', ...flags.split(' ')];
const SMALL = '--players 2 --laps 1';
const INPUTS = 'tests/server/compare/inputs';
const folder = fileScopedFolder();

test.concurrent('--live races both modes over real sockets, reports the same figures, and stores nothing', async () => {
  const { url } = await serve();
  const live = async (arm) => JSON.parse(await succeed(compare(`--live ${url} ${SMALL} --arms ${arm} --json`)));
  const reports = await Promise.all(['server', 'server-ws', 'p2p-predicted', 'p2p-relay'].map(live));
  expect(reports.map(({ source, arms }) => `${source} ${arms[0].path}`)).toEqual(
    ['udp', 'ws', 'direct', 'relayed'].map((path) => `measured ${path}`),
  );
  expect((await (await fetch(`${url}/api/results`)).json()).results).toEqual([]);
  for (const [row] of reports.map(({ arms }) => arms)) {
    expect(row.meanSpeedMps).toBeGreaterThan(20);
    expect(row.inputToRemoteScreenMs.p50).toBeGreaterThan(0);
    expect(row.opponentErrorM.p99).toBeGreaterThan(0);
    expect(row.byPlayer.map(({ name }) => name)).toEqual(['Driver 1', 'Driver 2']);
    expect(row.rttMs).toBeGreaterThan(0);
    expect(row.upBytesPerS).toBeGreaterThan(1000);
    // Nobody outside the server can read its clock.
    expect(row.clockErrorMs === null).toBe(row.arm.startsWith('server'));
  }
});

test('--json is one value with every metric, and the same each time', async () => {
  const command = compare(
    `${SMALL} --arms server,p2p-predicted --rtt 40 --peer-rtt 200 --jitter 0 --loss 0 --seeds 2 --json`,
  );
  const [first, second] = await Promise.all([succeed(command), succeed(command)]);
  const { source, arms, verdict } = JSON.parse(first);
  const percentiles = { p50: expect.any(Number), p95: expect.any(Number), p99: expect.any(Number) };
  expect(second).toBe(first);
  expect(source).toBe('simulated');
  expect(arms).toMatchObject([
    { arm: 'server', correctionM: percentiles },
    { arm: 'p2p-predicted', correctionM: null },
  ]);
  for (const row of arms) {
    for (const key of [
      'inputToOwnScreenMs',
      'inputToRemoteScreenMs',
      'opponentErrorM',
      'ownCarAgeMs',
      'clockErrorMs',
    ]) {
      expect(row[key]).toEqual(percentiles);
    }
    for (const key of [
      'frozenFramePct',
      'finishDisagreementPct',
      'downBytesPerS',
      'upBytesPerS',
      'meanSpeedMps',
      'contactsPerMinute',
    ]) {
      expect(row[key]).toBeGreaterThanOrEqual(0);
    }
    expect(row.contactDisagreementPct === null).toBe(row.contacts.seen === 0);
    expect(row.byPlayer).toMatchObject([1, 2].map((n) => ({ name: `Player ${n}`, rttMs: 40, peerRttMs: 200 })));
    expect(row.spread.meanSpeedMps.min).toBeLessThan(row.spread.meanSpeedMps.max);
  }
  expect(verdict.join(' ')).toMatch(/server beats p2p-predicted on how soon others see your moves/);
});

test('a sweep gives a row for each round trip, in CSV and in a report that stands alone', async () => {
  const [html, trace] = [join(folder, 'sweep.html'), join(folder, '=<b>.up')];
  writeFileSync(trace, '4\n8\n');
  const csv = await succeed(
    compare(`${SMALL} --arms server-thin,p2p --seeds 1 --sweep 200,20 --trace-up ${trace} --csv --html ${html}`),
  );
  const rows = parse(csv, { columns: true, cast: true });
  expect(rows.map(({ arm, rttMs }) => `${arm} ${rttMs}`)).toEqual([
    'server-thin 20',
    'p2p 20',
    'server-thin 200',
    'p2p 200',
  ]);
  expect(rows[2]['inputToOwnScreenMs.p50'] - rows[0]['inputToOwnScreenMs.p50']).toBeCloseTo(180, -1.5);
  const page = readFileSync(html, 'utf8');
  expect(page.match(/<svg/g).length).toBeGreaterThanOrEqual(5);
  expect(page).toContain('=&#60;b&#62;.up');
  expect(page).not.toMatch(/<script|src=|href=|NaN|undefined/);
});

test('a named network gives a table and a verdict, and progress stays off standard output', async () => {
  const { stdout, stderr } = await run(compare(`${SMALL} --network lan --seeds 1 --arms server,p2p-relay`));
  expect(stdout).toMatch(
    /^Simulated: lan \(one room\); 2 players, 1 lap of sprint, 1 seed\n\nPlayers\n.*\nPlayer 1 +lan, ±0.3 ms/,
  );
  expect(stdout).toMatch(/\nVerdict\n- Choose /);
  expect(stdout).toMatch(/\nPath +udp +relayed\n/);
  expect(stderr).toMatch(/^2 races \[#{30}\]\n$/);
});

test('two scenarios are two servers, and Frankfurt loses to Virginia on Sao Paulo', async () => {
  const files = ['frankfurt', 'virginia'].map((name) => `--scenario ${INPUTS}/${name}.yaml`).join(' ');
  const rows = parse(await succeed(compare(`${files} --arms server --seeds 1 --laps 1 --csv`)), { columns: true });
  expect(rows).toMatchObject([
    { server: 'frankfurt', recommended: 'false', worstPlayer: 'Sao Paulo', 'player5.rttMs': '212' },
    { server: 'virginia', recommended: 'true', 'player5.name': 'Sao Paulo', 'player5.rttMs': '132' },
  ]);
  const [frankfurtM, virginiaM] = rows.map((row) => Number(row['player5.opponentErrorM.p99']));
  expect(frankfurtM).toBeGreaterThan(1.3 * virginiaM);
});

test.each([
  [`--scenario ${INPUTS}/frankfurt.yaml --scenario ${INPUTS}/virginia.yaml --rtt 5`, /equally far/],
  ['--arms server,udp', /--arms.*"udp" is not an arm/],
  ['--loss 90', /--loss.*from 0 to 50/],
  ['--network 6g', /--network.*lan, broadband/],
  ['--players 9 --arms p2p', /at most 8 players/],
  ['--live http://127.0.0.1:1 --rtt 5', /--live.*cannot be used with.*--rtt/],
  ['--scenario nowhere.yaml', /nowhere.yaml can't be read: there is no such file/],
  ['--trace-down package.json', /package.json line 1/],
  ['--html package.json', /--html must name a file that ends in .html/],
])('%s is refused by name', async (flags, message) => {
  expect(await run(compare(flags))).toEqual({ status: 2, stdout: '', stderr: expect.stringMatching(message) });
});

test('a live server that is not there is named', async () => {
  const url = `http://127.0.0.1:${await freePort()}`;
  expect(await run(compare(`--live ${url}`))).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(`No Chicane server answers at ${url}`),
  });
});
