import { gameFixture } from './support/game.ts';
import { press, sees } from './support/player.ts';

const pane = (page, letter) => page.getByRole('region', { name: `Pane ${letter}` });
const driverIs = (page, name) => page.getByRole('radio', { name, checked: true }).waitFor();

/** Waits until the number that `locator` starts with passes `holds`. */
async function numberWhere(locator, holds) {
  for (let tries = 0; tries < 1200; tries++) {
    if (holds(Number.parseFloat(await locator.textContent()))) return;
    await locator.page().waitForTimeout(50);
  }
  throw new Error(`Never saw ${holds}. Last saw ${await locator.textContent()}`);
}

const speedWhere = (page, letter, holds) => numberWhere(pane(page, letter).locator('.speed b'), holds);

describe('with graphics', () => {
  const game = gameFixture();

  test('both arms are drawn from static files alone, and a touch takes over from the bot', async () => {
    const { url } = await game.serve({ pathPrefix: '/race' });
    const page = await game.player({ viewport: { width: 320, height: 760 }, hasTouch: true, isMobile: true });
    const paths = [];
    page.on('request', (request) => paths.push(new URL(request.url()).pathname));
    await page.goto(new URL('/race/lab', url).href);
    await sees(page, 'Simulated');
    await pane(page, 'B').getByText('Bot drives').waitFor();

    const colours = await page.evaluate(async () => {
      const count = (canvas) => {
        const copy = new OffscreenCanvas(32, 32).getContext('2d');
        copy.drawImage(canvas, 0, 0, 32, 32);
        return new Set(new Uint32Array(copy.getImageData(0, 0, 32, 32).data.buffer)).size;
      };
      // A WebGL canvas can be read only in a frame that drew to it.
      for (;;) {
        await new Promise(requestAnimationFrame);
        const counts = [...document.querySelectorAll('.race-canvas')].map(count);
        if (counts[0] > 1) return counts;
      }
    });
    expect(colours.map((count) => count > 50)).toEqual([true, true]);

    await page.locator('[data-touch="throttle"]').tap();
    await pane(page, 'A').getByText('You drive').waitFor();
    await pane(page, 'B').locator('.viewport').tap();
    await driverIs(page, 'You in B');
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);
    expect(paths.filter((path) => !/^\/race\/(lab$|assets\/)/.test(path))).toEqual([]);
  });
});

describe('with no WebGL', () => {
  const game = gameFixture(['--disable-3d-apis']);

  async function openLab(query = '') {
    const { url } = await game.serve();
    const page = await game.player({ viewport: { width: 900, height: 800 } });
    await page.goto(new URL(`/lab${query}`, url).href);
    await pane(page, 'B').getByText('Bot drives').waitFor();
    return page;
  }

  test('a link is followed as far as it makes sense, a slider acts at once, and the new link holds it', async () => {
    const page = await openLab('?arms=server-thin,<b>x</b>&network=lan&seed=-4');
    await sees(page, 'no WebGL');
    await sees(page, /There is no arm “<b>x<\/b>”.*so -4 became 0/);
    const [thinDelay, peerDelay] = ['A', 'B'].map((letter) => pane(page, letter).locator('dd').first());
    await numberWhere(thinDelay, (delayMs) => delayMs < 150);
    await page.getByLabel('Server round trip').fill('300');
    await numberWhere(thinDelay, (delayMs) => delayMs > 300);
    await numberWhere(peerDelay, (delayMs) => delayMs < 30);
    await page.getByRole('figure', { name: /Your input delay A [3-9]\d\d ms B \d\d? ms/i }).waitFor();

    await page.getByLabel('Arm B').selectOption({ label: 'p2p-relay' });
    await page.getByLabel('Track').selectOption({ label: 'Switchback Park' });
    await page.waitForURL(/arms=server-thin,p2p-relay&rtt=300&.*track=switchback&seed=0/);
    await page.reload();
    await pane(page, 'B: p2p-relay').getByText('Bot drives').waitFor();
    expect(await page.getByLabel('Server round trip').inputValue()).toBe('300');
    expect(await page.getByText('could not be used').count()).toBe(0);
  });

  test('hosted and rollback are explained, and the command follows the host and the input delay', async () => {
    const page = await openLab('?arms=hosted,rollback');
    await sees(page, 'you are a guest');
    await sees(page, 'Nobody hosts');
    const upload = pane(page, 'A').locator('.costs dd').last();
    await numberWhere(upload, (kBps) => kBps < 12);
    await page.getByRole('radio', { name: 'You', exact: true }).check();
    await page.getByRole('slider', { name: 'Input delay' }).fill('100');
    await sees(page, 'your machine is the server');
    await numberWhere(upload, (kBps) => kBps > 20);
    await numberWhere(pane(page, 'B').locator('dd').first(), (delayMs) => delayMs > 90);
    await sees(page, /--input-delay 100 .*--host "Player 5"/);
  });

  test('the keys and a gamepad drive the car, but never from a form control', async () => {
    const page = await openLab();
    const { keyboard } = page;
    await page.getByLabel('Jitter').focus();
    await sees(page, 'Esc gives the controls back');
    await keyboard.press('ArrowUp');
    await page.waitForURL(/jitter=11/);
    await driverIs(page, 'Bot');

    // A click leaves the keys with the car.
    await press(page, 'lan');
    await page.getByRole('radio', { name: 'You in both' }).check();
    await sees(page, 'Your controls drive both races');
    await speedWhere(page, 'A', (speed) => speed === 0);
    await keyboard.down('ArrowUp');
    for (const letter of 'AB') await speedWhere(page, letter, (speed) => speed > 20);
    await keyboard.up('ArrowUp');

    await press(page, 'Pause');
    await sees(page, 'Resume');
    const speeds = () => page.locator('.speed b').allTextContents();
    const paused = await speeds();
    await page.evaluate(async () => {
      for (let frame = 0; frame < 20; frame++) await new Promise(requestAnimationFrame);
    });
    expect(await speeds()).toEqual(paused);
    await keyboard.press('p');
    await page.locator('.speed b').first().filter({ hasNotText: paused[0] }).waitFor();

    await keyboard.press('Escape');
    await driverIs(page, 'Bot');
    await keyboard.press('c');
    await page.evaluate(() => {
      // The trigger is pulled after the first poll, since one that never moves does not count.
      let polls = 0;
      const buttons = () => Object.assign([], { 7: { value: Math.min(polls++, 1) } });
      navigator.getGamepads = () => [{ index: 0, id: 'Pad', mapping: 'standard', axes: [0, 0], buttons: buttons() }];
      window.dispatchEvent(new Event('gamepadconnected'));
    });
    await driverIs(page, 'You in B');
  });
});
