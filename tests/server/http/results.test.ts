import { randomBytes } from 'node:crypto';
import { parse } from 'csv-parse/sync';
import { BUILT_IN_TRACKS } from '../../../shared/racing/track/circuits.ts';
import { finishedRace } from '../../support/races.ts';
import { startTestServer } from '../../support/server.ts';
import { getJson } from '../../support/visitors.ts';

const NAMES = ['=1+1', '@SUM(A1)', '+x', '-x', 'a,"b"', 'a;=1', 'Zoë'];
const otherTrack = BUILT_IN_TRACKS[1];
/** More than a socket holds. */
const REPLAY = randomBytes(12_000_001);
let server;
let api;
/** Newest first. */
const ids = [];

beforeAll(async () => {
  server = await startTestServer();
  api = `${server.url}/api`;
  const races = [
    finishedRace(Object.fromEntries(NAMES.map((name, i) => [name, i < 6 ? [1000 + i, 2000.5] : []])), {
      track: otherTrack,
    }),
    ...Array.from({ length: 27 }, (_, i) => finishedRace({ Red: [20_000 + i, 30_000] })),
    finishedRace({ Blue: [1, 1] }, { mode: 'p2p' }),
    finishedRace({ Blue: [19_000, 21_000] }, { replay: REPLAY }),
  ];
  for (const race of races) ids.unshift((await server.store.saveRace(race)).id);
});
afterAll(() => server.stop());

test('pages of results hold every race once, newest first', async () => {
  const pages = [await getJson(`${api}/results?limit=10`)];
  while (pages.at(-1).next) pages.push(await getJson(`${api}/results?limit=10&before=${pages.at(-1).next}`));
  expect(pages.map(({ results }) => results.map(({ id }) => id))).toEqual(
    [0, 10, 20].map((at) => ids.slice(at, at + 10)),
  );
  expect(pages[0].results.slice(0, 2)).toMatchObject([
    { selfReported: false, hasReplay: true, entries: [{ name: 'Blue', timeMs: 40_000, bestLapMs: 19_000 }] },
    { selfReported: true, hasReplay: false },
  ]);
  expect(await getJson(`${api}/results/${ids[0]}`)).toEqual(pages[0].results[0]);
  expect(await getJson(`${api}/results?track=${otherTrack.name}`)).toMatchObject({
    results: [{ id: ids.at(-1) }],
    next: null,
  });
});

test('a leaderboard leaves out the self-reported lap', async () => {
  expect((await getJson(`${api}/leaderboards/sprint`)).bestLaps).toMatchObject([
    { name: 'Blue', timeMs: 19_000, raceId: ids[0] },
    { name: 'Red', timeMs: 20_000 },
  ]);
});

test('a replay comes back byte for byte, even to a visitor who pauses', async () => {
  const paused = await fetch(`${api}/replays/${ids[0]}`);
  expect(REPLAY.equals(await (await fetch(`${api}/replays/${ids[0]}`)).bytes())).toBe(true);
  expect(REPLAY.equals(await paused.bytes())).toBe(true);
  expect((await fetch(`${api}/replays/${ids[0]}`, { method: 'HEAD' })).headers.get('content-length')).toBe('12000001');
  expect(await getJson(`${api}/replays/${ids[1]}`)).toEqual({ error: 'Peer-to-peer races have no replay.' });
});

test('the CSV has a row for every car, and no name that a spreadsheet would run', async () => {
  const reply = await fetch(`${api}/results.csv`);
  expect(reply.headers.get('content-type')).toBe('text/csv; charset=utf-8');
  const text = Buffer.from(await reply.bytes()).toString();
  const rows = parse(text, { columns: true, bom: true });
  expect(text).toMatch(/^\ufeffraceId,/);
  expect([...new Set(rows.map(({ raceId }) => raceId))]).toEqual(ids);
  expect(rows.slice(29).map(({ name }) => name)).toEqual(["'=1+1", "'@SUM(A1)", "'+x", "'-x", 'a,"b"', "a;'=1", 'Zoë']);
  expect(rows[29]).toMatchObject({ position: '1', bot: 'false', timeMs: '3000.5', lapsMs: '1000 2000.5' });
  expect(rows.at(-1)).toMatchObject({ status: 'surrendered', timeMs: '', bestLapMs: '' });
  expect(await (await fetch(`${api}/results.csv?track=none`)).text()).toMatch(/^raceId,[\w,]+\n$/);
});

test.each([
  ['results?limit=0', 400, /^limit: /],
  ['results?limit=many', 400, /^limit: /],
  ['results?track=a&track=b', 400, /^track: /],
  ["results?before=' OR 1=1", 404, /no race with the id/],
  ['leaderboards/sprint?rules=rally', 400, /^rules: .*"classic"/],
  ['leaderboards/nowhere', 404, /no track called nowhere/],
  ['replays/..%2Fresults.db', 404, /no race with the id/],
])('%s is refused with the cause', async (path, status, message) => {
  const reply = await fetch(`${api}/${path}`);
  expect([reply.status, (await reply.json()).error]).toEqual([status, expect.stringMatching(message)]);
});
