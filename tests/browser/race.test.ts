import { getJson } from '../support/visitors.ts';
import { gameFixture } from './support/game.ts';
import { driveByKeys } from './support/key-driver.ts';
import { makeRoom, press, raceWhere, resultRows, sees, speedOf } from './support/player.ts';

const game = gameFixture(['--host-resolver-rules=MAP lan-party.test 127.0.0.1']);

test('two pages under a path prefix race by keys over UDP, see the same results, and start a rematch', async () => {
  const { url } = await game.serve({ pathPrefix: '/race', bots: 3 });
  const names = ['<img src=x>', '<b>"Blue"&amp;'];
  const pages = [await game.player({ name: names[0] }), await game.player({ name: names[1] })];
  const requested = [];
  for (const page of pages) {
    page.on('request', (request) => requested.push(request.url()));
    page.on('websocket', (socket) => requested.push(socket.url().replace(/^ws/, 'http')));
  }

  await pages[1].goto(await makeRoom(pages[0], `${url}/`));
  await sees(pages[0], names[1]);
  for (const page of pages) await press(page, 'Ready');
  await Promise.all(
    pages.map(async (page) => {
      await page.getByRole('button', { name: /^UDP \d+ ms \d+% loss$/ }).waitFor();
      await driveByKeys(page);
    }),
  );

  const [rows, otherRows] = await Promise.all(pages.map(resultRows));
  expect(otherRows).toEqual(rows);
  const [stored] = (await getJson(`${url}/api/results`)).results;
  expect(rows.map(([place, name]) => [Number(place), name])).toEqual(stored.entries.map((e) => [e.position, e.name]));
  expect(stored.entries.filter(({ bot }) => !bot).map(({ status }) => status)).toEqual(['finished', 'finished']);
  expect(rows.map(([, name]) => name).sort()).toEqual([...names, 'Bot 1'].sort());
  const replay = pages[0].getByRole('link', { name: 'Watch the replay' });
  expect(await replay.evaluate((link) => link.href)).toBe(`${url}/replay?id=${stored.id}`);

  for (const page of pages) await press(page, 'Rematch');
  for (const page of pages) await raceWhere(page, ({ heat, slot }) => heat === 2 && slot !== null);
  expect(requested.filter((address) => !address.startsWith(`${url}/`))).toEqual([]);
}, 240_000);

test('over plain HTTP on a LAN name, one click and under 450 KB lead a newcomer to the grid', async () => {
  const { port } = await game.serve({ publicHost: '127.0.0.1', bots: 4 });
  const page = await game.player();
  await page.goto(`http://lan-party.test:${port}/`);
  expect(await page.evaluate(() => isSecureContext)).toBe(false);
  await press(page, 'Quick race');
  await page.getByRole('list', { name: 'Standings' }).waitFor();

  // Browsers ask for no Brotli over plain HTTP, so this is the larger of the two ways.
  const bytes = await page.evaluate(() =>
    performance.getEntries().reduce((sum, { transferSize = 0 }) => sum + transferSize, 0),
  );
  expect(bytes).toBeGreaterThan(100_000);
  expect(bytes).toBeLessThan(450_000);
  await sees(page, 'Accelerate');
  expect(await page.locator('.standings li').count()).toBe(4);
  expect(speedOf(await driveByKeys(page, (reading) => speedOf(reading) > 15))).toBeGreaterThan(15);
});
