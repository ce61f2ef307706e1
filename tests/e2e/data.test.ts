import { randomBytes } from 'node:crypto';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { backUp } from '../../server/store/transfer/backup.ts';
import { CHICANE, fileScopedFolder, run } from '../support/processes.ts';
import { finishedRace } from '../support/races.ts';
import { racesIn, replayIn, saveAll, useStores } from '../support/stores.ts';

const { open, dataDir, settings } = useStores();
const data = (...args) => run([...CHICANE, 'data', ...args], { env: { CHICANE_DATA_DIR: dataDir() } });

test('a backup that is made while races are being stored holds whole races, each with its replay', async () => {
  const store = await open({ replayStorageMb: 100 });
  const race = finishedRace({ Red: [1, 2], Blue: [3, 4] }, { replay: randomBytes(1000) });
  await store.bans.add('192.0.2.1', 'Green');
  writeFileSync(join(store.tracksFolder, 'mine.csv'), 'x,y');
  const before = await saveAll(store, [race]);
  const backup = join(fileScopedFolder(), 'new', 'backup');
  let ended;
  data('backup', backup, '--json').then((result) => {
    ended = result;
  });
  while (!ended) await store.saveRace(race);

  const restored = await open({ dataDir: backup, replayStorageMb: 100 });
  const races = await racesIn(restored);
  expect(JSON.parse(ended.stdout).rows).toMatchObject({ races: races.length, laps: 4 * races.length, bans: 1 });
  expect(races.length).toBeGreaterThan(before.length);
  expect(races).toEqual((await racesIn(store)).slice(-races.length));
  expect((await replayIn(restored, races[0].id)).equals(race.replay)).toBe(true);
  expect([restored.bans.all(), readdirSync(restored.tracksFolder)]).toEqual([store.bans.all(), ['mine.csv']]);
});

test('a mistake is named, with status 2, and a backup that fails leaves nothing', async () => {
  const folder = fileScopedFolder();
  const refusal = (cause) => ({ status: 2, stdout: '', stderr: expect.stringMatching(cause) });
  expect(await Promise.all([data('backup', folder), data('copy')])).toEqual([
    refusal(/There is no results.db in/),
    refusal(/--database-url or CHICANE_DATABASE_URL/),
  ]);
  writeFileSync(join(dataDir(), 'results.db'), 'lap,time\n'.repeat(99));
  await expect(backUp(settings(), dataDir())).rejects.toThrow('is not an empty folder');
  await expect(backUp(settings(), folder)).rejects.toThrow('damaged');
  expect(readdirSync(folder)).toEqual([]);
});
