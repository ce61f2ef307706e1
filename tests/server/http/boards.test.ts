import { BUILT_IN_TRACKS } from '../../../shared/racing/track/circuits.ts';
import { finishedRace } from '../../support/races.ts';
import { startTestServer } from '../../support/server.ts';
import { getJson } from '../../support/visitors.ts';

let server;
beforeAll(async () => {
  server = await startTestServer();
});
afterAll(() => server.stop());

test('the laps of a track that was removed or changed stay on a board of their own', async () => {
  const [sprint] = BUILT_IN_TRACKS;
  const gone = { name: 'gone', title: 'Gone', points: sprint.points.slice(1) };
  const changed = { ...sprint, points: sprint.points.slice(2) };
  for (const [index, track] of [gone, changed, sprint].entries()) {
    await server.store.saveRace(finishedRace({ Red: [20_000 + index] }, { track }));
  }
  const { boards } = await getJson(`${server.url}/api/leaderboards`);
  expect(boards).toMatchObject([
    { track: 'sprint', rules: 'classic', removed: false },
    { track: 'sprint', removed: true },
    { track: 'gone', trackTitle: 'Gone', removed: true },
  ]);
  const best = async (path) => (await getJson(`${server.url}/api/leaderboards/${path}`)).bestLaps[0].timeMs;
  expect(await best('gone')).toBe(20_000);
  expect(await best(`sprint?layout=${boards[1].layout}`)).toBe(20_001);
  expect(await best('sprint')).toBe(20_002);
});
