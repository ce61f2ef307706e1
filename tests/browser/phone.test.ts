import { DRS_OPEN } from '../../shared/racing/sim/state.ts';
import { gameFixture } from './support/game.ts';
import { makeRoom, pedalsAre, press, raceWhere, sees } from './support/player.ts';

const game = gameFixture();

const [PORTRAIT, LANDSCAPE] = [
  { width: 320, height: 560 },
  { width: 568, height: 320 },
];

const boxOf = (page, selector) => page.locator(selector).boundingBox();
const overlap = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

/** Runs in the page. */
function smallestTextPx(root) {
  const hasText = (element) => [...element.childNodes].some((node) => node.nodeType === 3 && node.data.trim());
  const shown = [...root.querySelectorAll('*')].filter((element) => hasText(element) && element.checkVisibility());
  return Math.min(...shown.map((element) => Number.parseFloat(getComputedStyle(element).fontSize)));
}

async function checkLayout(page, viewport) {
  await page.setViewportSize(viewport);
  const parts = ['.place-and-lap', '.standings', '.link-figures', '.lap-times', '.minimap', '.dashboard', '.pedals'];
  const boxes = await Promise.all(parts.map((part) => boxOf(page, part)));
  const covered = parts.filter((_, index) => boxes.some((box, other) => other !== index && overlap(box, boxes[index])));
  expect(covered).toEqual([]);

  await page.locator('.link-figures').tap();
  await sees(page, 'Round trip');
  const { width, height } = viewport;
  const road = { x: 0.35 * width, y: 0.3 * height, width: 0.3 * width, height: 0.7 * height };
  const panel = await boxOf(page, '.network-panel');
  expect([road, boxes.at(-1)].map((box) => overlap(panel, box))).toEqual([false, false]);
  expect(await page.locator('.hud').evaluate(smallestTextPx)).toBeGreaterThanOrEqual(12);
  await page.getByRole('button', { name: 'Close the network panel' }).tap();
}

test('on a phone two thumbs drive, nothing covers the road or the figures, and a late tap does no harm', async () => {
  const { url, registry } = await game.serve({ bots: 16 });
  const page = await game.player({ viewport: PORTRAIT, hasTouch: true, isMobile: true });
  await makeRoom(page, url, { rules: 'Arcade', laps: 10 });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);
  await press(page, 'Ready');
  const fingerOn = async (id, control, share) => {
    const { x, y, width, height } = await boxOf(page, `[data-touch^="${control}"]`);
    return { id, x: x + width * share, y: y + height / 2 };
  };
  const [left, gas] = [await fingerOn(1, 'steer', 0.1), await fingerOn(2, 'throttle', 0.5)];
  const devtools = await page.context().newCDPSession(page);
  const touch = (type, ...touchPoints) => devtools.send('Input.dispatchTouchEvent', { type, touchPoints });

  await touch('touchStart', left);
  await touch('touchStart', left, gas);
  await raceWhere(page, ({ car }) => car.throttle === 1 && car.steerRad > 0.02);
  await touch('touchEnd', left);
  expect((await raceWhere(page, ({ car }) => Math.abs(car.steerRad) < 0.01)).car.throttle).toBe(1);
  await touch('touchMove', await fingerOn(2, 'nitro', 0.5));
  expect((await raceWhere(page, ({ car }) => car.nitro < 0.95)).car.flags & DRS_OPEN).toBe(0);
  await touch('touchMove', await fingerOn(2, 'brake', 0.5));
  await pedalsAre(page, 0, 1);
  await touch('touchEnd');
  await pedalsAre(page, 0, 0);

  for (const viewport of [PORTRAIT, LANDSCAPE]) await checkLayout(page, viewport);

  // Looked at in the page, the moment the results appear, since a loaded machine could miss that moment from outside.
  const thumbs = await Promise.all(
    ['steer', 'drs', 'nitro', 'fire'].map((name) => boxOf(page, `[data-touch^="${name}"]`)),
  );
  await page.evaluate(() => {
    new MutationObserver(() => {
      const leave = document.querySelector('.start-bar button');
      const box = leave?.getBoundingClientRect();
      if (box) window.tappableAtOnce ??= document.elementFromPoint(box.x + 9, box.y + 9) === leave;
    }).observe(document.body, { childList: true, subtree: true });
  });
  registry.endRace(registry.rooms()[0].code);
  await sees(page, 'The host ended the race.');
  expect(await page.evaluate(() => window.tappableAtOnce)).toBe(false);
  const buttons = await boxOf(page, '.start-bar .actions');
  expect(thumbs.filter((thumb) => overlap(thumb, buttons))).toEqual([]);

  const own = page.locator('.results-table [aria-current="true"]');
  expect(await own.textContent()).toMatch(/^16.*On lap 1$/);
  const { y, height } = await own.boundingBox();
  expect(y + height).toBeLessThanOrEqual(LANDSCAPE.height);
  await page.getByRole('button', { name: 'Leave' }).tap();
  await sees(page, 'Open rooms');
});
