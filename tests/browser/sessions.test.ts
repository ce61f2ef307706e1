import { join, waitFor } from '../server/rooms/support.ts';
import { getJson } from '../support/visitors.ts';
import { gameFixture } from './support/game.ts';
import { driveByKeys } from './support/key-driver.ts';
import { makeRoom, press, raceWhere, resultRows, sees, socketCutter, withoutWebGl } from './support/player.ts';

const game = gameFixture();

test("a time trial is one click away, and a link races a lap's ghost, with a gap, track limits and a restart", async () => {
  const { url } = await game.serve({ lagLimitMs: 5000 });
  const rival = await join(url, { to: 'trial', name: '<b>Rival&' });
  const page = await game.player({ name: 'Red' });
  const cutSocket = await socketCutter(page);
  await page.goto(url);
  await press(page, 'Time trial');
  await sees(page, 'Ghost: Bronze');
  expect(await page.locator('.targets bdi').allTextContents()).toEqual(['Gold', 'Silver', 'Bronze', 'Your best']);

  await page.keyboard.down('ArrowUp');
  await page.locator('.live-gap').or(page.locator('.running.invalid')).waitFor();
  await page.keyboard.up('ArrowUp');

  await waitFor(async () => (await getJson(`${url}/api/leaderboards/sprint`)).bestLaps.length > 0, 100_000);
  rival.leave();
  await page.goto(`${url}/results`);
  await page.getByRole('link', { name: 'Race the ghost of <b>Rival&' }).click();
  await sees(page, 'Ghost: <b>Rival&');
  await driveByKeys(page, ({ score }) => score.lapStartsMs.length > 0);
  await page.keyboard.down('ArrowUp');
  await sees(page, 'This lap will not count');
  await page.keyboard.up('ArrowUp');
  await cutSocket();
  await raceWhere(page, ({ log, car }) => log.some(({ type }) => type === 'reconnect') && car.throttle === 0);
  // The new connection takes no input until it has found the server's clock.
  await waitFor(() => press(page, 'Restart (R)').then(() => page.getByText('Run-up').isVisible()));
  await sees(page, 'Ghost: <b>Rival&');
}, 240_000);

test('an owner adds qualifying, a late driver appears in its standings, and the race starts in its order', async () => {
  const { url } = await game.serve({ lagLimitMs: 5000 });
  const page = await game.player({ name: 'Red' });
  await withoutWebGl(page);
  const code = new URL(await makeRoom(page, url)).searchParams.get('room');
  await page.getByText('Qualifying, grid and track limits').click();
  await page.getByLabel('Qualifying', { exact: true }).selectOption({ label: '3 min' });
  await sees(page, 'Qualifying, 3 min');
  await press(page, 'Ready');
  await press(page, 'Go on with the map');
  await sees(page, 'No time');

  const late = await join(url, { to: 'code', code, name: 'Late' });
  await page.keyboard.press('Escape');
  await press(page, 'Go to the pits');
  await page.getByRole('button', { name: 'Drive (R)' }).waitFor();
  await page
    .locator('.standings li')
    .first()
    .filter({ hasText: /Late0:\d\d\.\d{3}/ })
    .waitFor({ timeout: 100_000 });
  const latest = await game.player({ name: 'Blue' });
  await withoutWebGl(latest);
  await latest.goto(`${url}/?room=${code}`);
  await press(latest, 'Go on with the map');
  await sees(latest, 'Run-up');
  await latest.keyboard.press('Escape');
  await press(latest, 'Go to the pits');
  late.surrender();
  await press(page, 'Skip to the results');
  expect(await resultRows(page)).toEqual([
    ['1', 'Late', expect.stringMatching(/^0:/), ''],
    ['2', 'Red', '–', 'No time'],
    ['3', 'Blue', '–', 'No time'],
  ]);

  await press(page, 'Start now');
  expect(await raceWhere(page, ({ heat }) => heat === 2)).toMatchObject({ slot: 1 });
  late.leave();
}, 240_000);

test('on a server with private results, a time trial reads the board with the password that it was joined with', async () => {
  const { url } = await game.serve({ password: 'pässword', privateResults: true });
  const page = await game.player({ name: 'Red' });
  await withoutWebGl(page);
  await page.goto(`${url}/?trial=sprint&ghost=Nobody`);
  await page.getByLabel('Server password').fill('pässword');
  await page.keyboard.press('Enter');
  await sees(page, 'Nobody has no lap on this track.');
});
