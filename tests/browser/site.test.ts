// The doctor and results pages.
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { finishedRace } from '../support/races.ts';
import { gameFixture } from './support/game.ts';
import { press } from './support/player.ts';

const MARKUP = '<img src=x>';
const game = gameFixture();
let server;
let page;

async function start(settings) {
  server = await game.serve(settings);
  page = await game.player({ viewport: { width: 360, height: 740 } });
  page.on('console', (message) => /Content Security Policy/.test(message.text()) && page.faults.push(message.text()));
}

const fitsThePhone = () => page.evaluate(() => document.documentElement.scrollWidth <= innerWidth);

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
    expect(await fitsThePhone()).toBe(true);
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
  expect(await newest.locator('tbody td').allTextContents()).toEqual([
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
  expect(await page.locator('.race', { hasText: 'Self-reported' }).locator('.gist').textContent()).toContain(
    'won by Green',
  );
  const bestLaps = page.getByRole('table', { name: 'Best laps' });
  await bestLaps.waitFor();
  expect(await bestLaps.locator('th').allTextContents()).toEqual([MARKUP, 'WWWWWWWWWWWWWWWW', 'Red']);
  expect(await fitsThePhone()).toBe(true);

  await page.getByRole('radio', { name: 'Arcade' }).check();
  await bestLaps.getByText('Yellow').waitFor();
  await press(page, 'Older races');
  await page.locator('.race').nth(11).waitFor();
  expect(await page.getByRole('button', { name: 'Older races' }).count()).toBe(0);
});
