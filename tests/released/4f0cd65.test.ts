// `4f0cd65/data` was written by that release, and `4f0cd65/answers` is what its routes gave. Neither is ever regenerated.
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { decodeReplay } from '../../shared/racing/replay/reader.ts';
import { verifyReplay } from '../../shared/racing/replay/replay-check.ts';
import { fileScopedFolder, ROOT } from '../support/processes.ts';
import { startTestServer } from '../support/server.ts';

const released = (path) => readFileSync(join(ROOT, 'tests/released/4f0cd65', path));
const races = JSON.parse(released('answers/results.json')).results;

// The second start opens whatever the first one migrated.
describe.each(['first', 'second'])('on its %s start with a copy of the folder, a server', (start) => {
  let server;
  const get = (route) => fetch(`${server.url}/api/${route}`);
  const bytesOf = async (route) => Buffer.from(await (await get(route)).arrayBuffer());

  beforeAll(async () => {
    const dataDir = fileScopedFolder();
    cpSync(join(ROOT, 'tests/released/4f0cd65/data'), dataDir, { recursive: true });
    if (start === 'second') await (await startTestServer({ dataDir })).stop();
    server = await startTestServer({ dataDir });
  });
  afterAll(() => server.stop());

  // toMatchObject allows new keys, but no other value for an old one, and no list of another length.
  test.each([
    ['results', 'results.json'],
    ['leaderboards/sprint', 'leaderboard-sprint.json'],
    ['leaderboards/clover-park?rules=arcade', 'leaderboard-clover-park-arcade.json'],
    ['tracks/clover-park', 'track-clover-park.json'],
  ])('answers /api/%s as the release did', async (route, file) => {
    expect(await (await get(route)).json()).toMatchObject(JSON.parse(released(`answers/${file}`)));
  });

  test('gives each race by its id', async () => {
    for (const race of races) expect(await (await get(`results/${race.id}`)).json()).toMatchObject(race);
  });

  test('has taken a ghost from the replay for each lap on a board', async () => {
    const { bestLaps } = await (await get('leaderboards/sprint')).json();
    expect(bestLaps.length).toBeGreaterThan(0);
    for (const { name, timeMs } of bestLaps) {
      const { lap } = await (await get(`leaderboards/sprint/lap?${new URLSearchParams({ name })}`)).json();
      expect(lap.ghost.lapMs).toBe(timeMs);
    }
  });

  test('exports the same CSV, with any new columns after the old', async () => {
    const [before, now] = [released('answers/results.csv'), await bytesOf('results.csv')].map((csv) => parse(csv));
    expect(now.map((row) => row.slice(0, before[0].length))).toEqual(before);
  });

  test.each(races.filter(({ hasReplay }) => hasReplay))('serves the replay $id, which verifies', async (race) => {
    const bytes = await bytesOf(`replays/${race.id}`);
    expect(bytes).toEqual(released(`data/replays/${race.id}.replay`));
    const replay = decodeReplay(new Uint8Array(bytes));
    expect(verifyReplay(replay)).toMatchObject({ outcome: 'confirmed' });
    expect(replay.results).toMatchObject(race.entries.map(({ name, position }) => ({ name, position })));
  });
});
