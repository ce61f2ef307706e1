import { finishedRace } from '../../support/races.ts';
import { startTestServer } from '../../support/server.ts';

const password = 'pit: lané';
let server;
afterEach(() => server?.stop());

async function statusOf(path, given?) {
  const headers = given ? { authorization: `Basic ${Buffer.from(`anyone:${given}`).toString('base64')}` } : {};
  return (await fetch(server.url + path, { headers })).status;
}

test('private results need the password by every path, and guesses are limited', async () => {
  server = await startTestServer({ password, privateResults: true, maxGuessesPerMinute: 2, pathPrefix: '/race' });
  const { id } = await server.store.saveRace(finishedRace({ Red: [1, 2] }, { replay: Uint8Array.of(1) }));
  const routes = [
    'results',
    'RESULTS/',
    'results.csv',
    `results/${id}`,
    `replays/${id}`,
    'leaderboards',
    'leaderboards/sprint',
  ];
  for (const path of routes.map((route) => `/api/${route}`)) {
    expect([path, await statusOf(path), await statusOf(path, password)]).toEqual([path, 401, 200]);
  }
  for (const path of ['/api//results', '/api/%72esults', '//api/results'])
    expect([401, 404]).toContain(await statusOf(path));
  expect((await fetch(`${server.url}/results`)).headers.get('www-authenticate')).toMatch(/^Basic /);
  expect(await Promise.all(['/metrics', '/healthz', '/api/server'].map((path) => statusOf(path)))).toEqual([
    200, 200, 200,
  ]);
  for (const [given, status] of [
    ['a', 401],
    ['b', 401],
    [password, 429],
  ])
    expect(await statusOf('/api/results', given)).toBe(status);
});

test('private metrics need the password, and leave the results public', async () => {
  server = await startTestServer({ password, privateMetrics: true });
  expect([await statusOf('/metrics'), await statusOf('/metrics', password), await statusOf('/api/results')]).toEqual([
    401, 200, 200,
  ]);
});

test('private results with no password set stop the start', async () => {
  await expect(startTestServer({ privateResults: true })).rejects.toThrow(/needs a password.*CHICANE_PASSWORD/);
});
