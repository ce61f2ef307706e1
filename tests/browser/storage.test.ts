import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { eventually } from '../support/processes.ts';
import { finishedRace } from '../support/races.ts';
import { gameFixture } from './support/game.ts';
import { makeRoom, press, sees, withoutWebGl } from './support/player.ts';

const game = gameFixture();

test('a race that waits for a locked database says so, even after a reload, and gains its replay once it is stored', async () => {
  const server = await game.serve();
  const page = await game.player();
  await withoutWebGl(page);
  await makeRoom(page, `${server.url}/`);
  await press(page, 'Ready');
  await eventually(() => expect(server.registry.rooms()[0].phase).toBe('racing'));
  const lockHolder = new DatabaseSync(join(server.dataDir, 'results.db'));
  lockHolder.exec('BEGIN EXCLUSIVE');
  server.registry.endRace(server.registry.rooms()[0].code);

  const replayLink = page.getByRole('link', { name: 'Watch the replay' });
  await sees(page, 'This race is not stored yet');
  await page.reload();
  await sees(page, 'This race is not stored yet');
  expect(await replayLink.count()).toBe(0);
  lockHolder.close();
  await replayLink.waitFor();
  expect(await page.getByText('not stored').count()).toBe(0);
});

test('a browser that has the password sees private results', async () => {
  const server = await game.serve({ password: 'lights-out', privateResults: true });
  await server.store.saveRace(finishedRace({ Zoë: [20_000, 21_000] }));
  const page = await game.player({ httpCredentials: { username: '', password: 'lights-out' } });
  await page.goto(`${server.url}/results`);
  await sees(page, 'Zoë');
});
