import {
  ADMIN_TOKEN,
  getJson,
  leaveSeatedPlayers,
  outcomeFor,
  reasonForLeaving,
  seatPlayer,
  startRace,
} from '../support/visitors.ts';
import { gameFixture } from './support/game.ts';
import { failOnCspViolation, fitsViewport, press } from './support/player.ts';

const MARKUP = '<img src=x>';
const game = gameFixture();
afterEach(leaveSeatedPlayers);

test('/admin signs in, changes the track, ends a race, kicks one player for a double click, bans and lifts', async () => {
  const server = await game.serve({ adminToken: ADMIN_TOKEN });
  const page = await game.player({ viewport: { width: 360, height: 740 } });
  failOnCspViolation(page);
  page.on('dialog', (question) => question.accept());
  const { tracks } = await getJson(`${server.url}/api/server`);
  const red = await seatPlayer(server.url, { laps: 9 });
  const rude = await seatPlayer(server.url, { to: 'code', code: red.lobby.code, name: MARKUP });
  const below = await seatPlayer(server.url, { to: 'code', code: red.lobby.code, name: 'Below' });
  const signIn = async (token) => {
    await page.getByLabel('Admin token').fill(token);
    await press(page, 'Sign in');
  };

  await page.goto(`${server.url}/admin`);
  await signIn('hunter2');
  await page.getByText('That is not the admin token.').waitFor();
  await signIn(ADMIN_TOKEN);
  await startRace([red, rude, below], 'countdown');
  await page.getByLabel('Next track').selectOption(tracks[1].name);
  await page.getByText(`Next: ${tracks[1].title}`).waitFor();
  await page.reload();
  await page.getByText(`${tracks[0].title} · 9 laps`).waitFor();
  await page.getByRole('row', { name: /Red \d+ ms/ }).waitFor();
  expect(await fitsViewport(page)).toBe(true);
  await press(page, 'End race');
  expect((await outcomeFor(red)).results).toHaveLength(3);

  // The second click comes as soon as the next row has moved under the pointer.
  await press(page, `Kick ${MARKUP}`);
  const secondClick = await page.waitForFunction(() => {
    const kicks = document.querySelectorAll('[aria-label^=Kick]');
    if (kicks.length > 2) return null;
    kicks[1].click();
    return kicks[1].ariaLabel;
  });
  expect([await secondClick.jsonValue(), await reasonForLeaving(rude)]).toEqual(['Kick Below', 'kicked']);

  await press(page, 'Ban Red');
  expect(await Promise.all([red, below].map(reasonForLeaving))).toEqual(['banned', 'banned']);
  const bans = page.getByRole('region', { name: 'Bans' });
  await bans.getByText('Red').waitFor();
  expect(await bans.textContent()).toMatch(new RegExp(`Red127\\.0\\.0\\.1 .*${new Date().getFullYear()}`));
  expect(await fitsViewport(page)).toBe(true);
  await press(page, 'Lift the ban on 127.0.0.1');
  await page.getByText('No address is banned.').waitFor();
  expect(page.url()).not.toContain(ADMIN_TOKEN);
});
