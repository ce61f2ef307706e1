// The doctor and results pages.
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { BUILT_IN_TRACKS } from '../../shared/racing/track/circuits.ts';
import { finishedRace } from '../support/races.ts';
import { gameFixture } from './support/game.ts';
import { failOnCspViolation, fitsViewport, press } from './support/player.ts';

const MARKUP = '<img src=x>';
const game = gameFixture();
let server;
let page;

async function start(settings) {
  server = await game.serve(settings);
  page = await game.player({ viewport: { width: 360, height: 740 } });
  failOnCspViolation(page);
}

describe('/doctor', () => {
  async function examine() {
    await page.goto(`${server.url}/doctor`);
    await page.locator('.verdict:not(.waiting)').waitFor();
    return page
      .locator('.checks li')
      .evaluateAll((checks) => checks.map((check) => [check.className, check.textContent]));
  }

  test('passes a healthy server, with no need of its password', async () => {
    await start({ password: 'hunter2' });
    const checks = await examine();
    expect(checks.slice(0, 4).map(([state]) => state)).toEqual(['pass', 'pass', 'pass', 'pass']);
    expect(checks[2][1]).toContain(`127.0.0.1:${server.udpPort}`);
    expect(checks[6]).toEqual(['warn', expect.stringContaining('listens on loopback alone')]);
    expect([checks[4][1], checks[5][1]]).toEqual([
      expect.stringMatching(/\d ms by UDP/),
      expect.stringMatching(/\d% of packets/),
    ]);
  });

  test('names a wrong public UDP port, and a public link that leads elsewhere', async () => {
    const deaf = createSocket('udp4').unref();
    const otherSite = createServer((socket) => socket.destroy()).unref();
    await Promise.all([
      once(deaf.bind(0, '127.0.0.1'), 'listening'),
      once(otherSite.listen(0, '127.0.0.1'), 'listening'),
    ]);
    await start({ publicHost: '127.0.0.1', publicPort: otherSite.address().port, publicUdpPort: deaf.address().port });
    const checks = await examine().finally(() => [deaf.close(), otherSite.close()]);
    expect(checks[2]).toEqual(['fail', expect.stringContaining(`it does at 127.0.0.1:${server.udpPort}`)]);
    expect(checks[4][1]).toMatch(/ms by WebSocket/);
    expect(checks[6]).toEqual(['warn', expect.stringContaining(`CHICANE_PUBLIC_PORT=${server.port}`)]);
    expect(await fitsViewport(page)).toBe(true);
  });
});

test('/results pages through the races, shows best laps by rules, and keeps names as text', async () => {
  await start();
  for (let i = 0; i < 9; i++) await server.store.saveRace(finishedRace({ Red: [20_000, 21_000] }));
  await server.store.saveRace(finishedRace({ Green: [9000, 9000] }, { mode: 'p2p' }));
  await server.store.saveRace(finishedRace({ Yellow: [15_000, 15_000] }, { rules: 'arcade' }));
  const drivers = { [MARKUP]: [18_250, 17_125], WWWWWWWWWWWWWWWW: [19_000, 19_000], Blue: [] };
  const { id } = await server.store.saveRace(finishedRace(drivers, { replay: Uint8Array.of(1) }));
  await page.goto(`${server.url}/results`);

  const newest = page.locator('.race').first();
  expect(await newest.getByRole('link', { name: 'Watch replay' }).getAttribute('href')).toBe(`replay?id=${id}`);
  expect(await newest.locator('tbody tr:not(.laps) td').allTextContents()).toEqual([
    '1',
    '0:35.375',
    '0:17.125',
    '2',
    '+2.625',
    '0:19.000',
    '3',
    'DNF',
    '–',
  ]);
  expect(await page.locator('.race', { hasText: 'Self-reported' }).locator('.overview').textContent()).toContain(
    'won by Green',
  );
  const bestLaps = page.getByRole('table', { name: 'Best laps' });
  await bestLaps.waitFor();
  expect(await bestLaps.locator('th').allTextContents()).toEqual([MARKUP, 'WWWWWWWWWWWWWWWW', 'Red']);
  expect(await fitsViewport(page)).toBe(true);

  await page.getByRole('radio', { name: 'Arcade' }).check();
  await bestLaps.getByText('Yellow').waitFor();
  await press(page, 'Older races');
  await page.locator('.race').nth(11).waitFor();
  expect(await page.getByRole('button', { name: 'Older races' }).count()).toBe(0);
});

test("/results opens on a board with laps, shows a removed track's, keeps its filter, and gives names room", async () => {
  await start();
  const [sprint, speedway] = BUILT_IN_TRACKS;
  const gone = { name: 'gone', title: 'Old Ring', points: sprint.points.slice(1) };
  await server.store.saveRace(finishedRace({ Veteran: [30_000, 31_000] }, { track: gone }));
  const drivers = { 'Maximiliane Horn': [61_000, 62_000], 'Bot 1': [63_000, 64_000] };
  await server.store.saveRace(finishedRace(drivers, { track: speedway, rules: 'arcade' }));
  await page.setViewportSize({ width: 320, height: 640 });
  await page.goto(`${server.url}/results`);
  const bestLaps = page.getByRole('table', { name: 'Best laps' });
  await bestLaps.getByText('Maximiliane Horn').waitFor();
  const name = page.locator('.race th bdi').first();
  expect(await name.evaluate((element) => element.getClientRects().length)).toBe(1);
  expect(await fitsViewport(page)).toBe(true);

  await page.getByLabel('Races on').selectOption({ label: 'Old Ring (removed)' });
  await bestLaps.getByText('Veteran').waitFor();
  await bestLaps.getByRole('link').click();
  await page.waitForURL(/id=/);
  await page.goBack();
  await page.reload();
  await bestLaps.getByText('Veteran').waitFor();
  await page.locator('.race').waitFor();
  expect(await page.locator('.race h3').allTextContents()).toEqual(['Old Ring']);
  expect(await page.getByLabel('Races on').locator(':checked').textContent()).toBe('Old Ring (removed)');
});
