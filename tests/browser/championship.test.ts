// A league's season, run from /admin against a real server process, with `chicane bots` as the field.
import assert from 'node:assert/strict';
import { CHICANE, fileScopedFolder, freePort, serve, start } from '../support/processes.ts';
import { ADMIN_TOKEN } from '../support/visitors.ts';
import { gameFixture } from './support/game.ts';
import { fitsViewport, press, withoutWebGl } from './support/player.ts';

const DRIVERS = ['Red', '<b>Blue</b>'];
const game = gameFixture();

test('two rounds, with a penalty that changes the leader and a crash between them', async () => {
  const variables = {
    CHICANE_ADMIN_TOKEN: ADMIN_TOKEN,
    CHICANE_DATA_DIR: fileScopedFolder(),
    CHICANE_PORT: String(await freePort()),
  };
  const server = await serve(variables);
  const page = await game.player({ viewport: { width: 390, height: 800 }, timezoneId: 'Asia/Tokyo', locale: 'en-GB' });
  await withoutWebGl(page);
  page.on('dialog', (question) => question.accept());
  const round = (number, on = page) => on.getByRole('region', { name: `Round ${number}` });

  await page.goto(`${server.url}/admin`);
  await page.getByLabel('Admin token').fill(ADMIN_TOKEN);
  await press(page, 'Sign in');
  await page.getByRole('link', { name: 'New championship' }).click();
  await page.getByLabel('Name', { exact: true }).fill('Winter Cup');
  await page.getByLabel('Drivers, one on each line').fill(`${DRIVERS.join('\n')}\n`);
  await round(1).getByLabel('Minutes').fill('0.15');
  await round(1).getByLabel('Laps').fill('1');
  await press(page, 'Add a round');
  await round(2).getByLabel('Track').selectOption({ index: 0 });
  await round(2).getByLabel('Starts').fill('2099-01-09T20:00');
  await press(round(2), 'Remove session 1');
  expect(await fitsViewport(page)).toBe(true);
  await press(page, 'Create the championship');
  const personalLinks = await Promise.all(
    DRIVERS.map((name) => page.getByLabel(`Personal link of ${name}`).inputValue()),
  );
  const roundLinks = await Promise.all([1, 2].map((number) => page.getByLabel(`Link to round ${number}`).inputValue()));
  await round(2).getByText('Race, 1 lap').waitFor();
  const adminUrl = page.url();

  async function runRound(number, sessions) {
    const code = new URL(roundLinks[number - 1]).searchParams.get('room');
    const flags = ['--url', server.url, '--room', code, '--sessions', `${sessions.length}`, '--json'];
    const bots = start([...CHICANE, 'bots', ...flags, '--key', ...personalLinks]);
    await round(number).getByText('2 of 2 drivers here').waitFor();
    for (const kind of sessions) await press(round(number), `Start ${kind}`);
    assert.equal(await bots.exited, 0, bots.stderr + bots.stdout);
    await round(number).getByText('Finished').waitFor();
    return JSON.parse(bots.stdout).sessions.map(({ players }) =>
      players.sort((a, b) => a.position - b.position).map(({ name }) => name),
    );
  }

  const visitor = await game.player({ timezoneId: 'Europe/London', locale: 'en-GB' });
  const publicUrl = new URL(await page.getByRole('link', { name: 'Public page' }).getAttribute('href'), adminUrl).href;
  async function standings() {
    await visitor.goto(publicUrl);
    const table = visitor.getByRole('region', { name: 'Standings' });
    await table.waitFor();
    const [names, points] = await Promise.all(
      ['tbody bdi', '.total'].map((cells) => table.locator(cells).allTextContents()),
    );
    return Object.fromEntries(names.map((name, index) => [name, Number(points[index])]));
  }

  const [, [winner, runnerUp]] = await runRound(1, ['qualifying', 'race']);
  expect(Object.entries(await standings())).toEqual([
    [winner, 25],
    [runnerUp, 18],
  ]);
  await round(2, visitor)
    .getByText(/9 Jan.*11:00 GMT/)
    .waitFor();
  expect(await fitsViewport(page)).toBe(true);

  await round(1).getByRole('link', { name: 'Replay and penalties' }).last().click();
  await press(page, 'Give a penalty');
  await page.getByLabel('Driver', { exact: true }).selectOption({ label: winner });
  await page.getByLabel('Seconds').fill('60');
  await page.getByLabel('Reason').fill('Jumped the start, <i>just</i>');
  await press(page, 'Give the penalty');
  await page.getByRole('button', { name: 'Withdraw' }).waitFor();

  await server.stop('SIGKILL');
  await serve(variables);
  expect(Object.entries(await standings())).toEqual([
    [runnerUp, 25],
    [winner, 18],
  ]);
  await round(1, visitor).getByText(`${winner}: +60 s Jumped the start, <i>just</i>`).waitFor();

  await page.goto(adminUrl);
  const [[secondWinner]] = await runRound(2, ['race']);
  const expected = secondWinner === winner ? { [winner]: 43, [runnerUp]: 43 } : { [winner]: 36, [runnerUp]: 50 };
  expect(await standings()).toEqual(expected);
}, 300_000);
