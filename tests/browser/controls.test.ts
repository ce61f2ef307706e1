import { gameFixture } from './support/game.ts';
import { pedalsAre, press, raceWhere, sees, speedOf, startAlone } from './support/player.ts';

const game = gameFixture();

test('keys are read by physical position, are released on blur, and never drive from a text field or a menu', async () => {
  const { url, registry } = await game.serve();
  const page = await game.player({ locale: 'en-US' });
  await page.goto(url);
  await page.getByLabel('Your name').clear();
  await page.keyboard.type('was draw');
  // This key is still down when the race begins.
  await page.keyboard.down('w');
  await startAlone(page, null, { rules: 'Arcade' });
  await sees(page, 'was draww');
  expect((await raceWhere(page, ({ timeMs }) => timeMs > 300)).car.throttle).toBe(0);
  await page.keyboard.up('w');

  // On AZERTY, the key in W's place types a z.
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Input.dispatchKeyEvent', { type: 'keyDown', code: 'KeyW', key: 'z', windowsVirtualKeyCode: 90 });
  await pedalsAre(page, 1, 0);
  await page.evaluate(() => window.dispatchEvent(new Event('blur')));
  await pedalsAre(page, 0, 0);

  // As a remote desktop may send it.
  await page.evaluate(() => {
    for (const type of ['keydown', 'keyup'])
      window.dispatchEvent(Object.defineProperty(new KeyboardEvent(type, { code: 'KeyF' }), 'timeStamp', { value: 0 }));
  });
  const { log } = await raceWhere(page, (reading) => reading.log.some(({ type }) => type === 'rocket'));
  expect(log.filter(({ type }) => type === 'rocket')).toHaveLength(1);

  await page.keyboard.down('s');
  await pedalsAre(page, 0, 1);
  await sees(page, 'Wrong way');
  await sees(page, 'mph');
  await page.keyboard.press('Escape');
  await pedalsAre(page, 0, 0);
  await page.keyboard.up('s');
  await press(page, 'Settings');
  await page.getByRole('radio', { name: 'km/h' }).check();
  await page.locator('.speed', { hasText: 'km/h' }).waitFor();
  for (const title of ['Settings', 'The race goes on']) {
    await page.keyboard.press('Escape');
    await page.getByRole('dialog', { name: title }).waitFor({ state: 'hidden' });
  }

  await page.keyboard.press('n');
  await page.getByLabel('Add lag').fill('300');
  await page.getByRole('row', { name: /^Server UDP [3-9]\d\d ms$/ }).waitFor();
  await sees(page, 'You have added 300 ms of lag');
  await page.getByLabel('Predict my car').uncheck();
  await page.locator('input:focus').waitFor({ state: 'detached' });
  await page.keyboard.down('ArrowUp');
  expect((await pedalsAre(page, 1, 0)).view.prediction).toBe(false);

  registry.endRace(registry.rooms()[0].code);
  await press(page, 'Rematch');
  expect((await raceWhere(page, ({ heat }) => heat === 2)).view.prediction).toBe(true);
});

test('a gamepad alone leads from the menu into a race, drives, and leaves', async () => {
  const { url } = await game.serve();
  const page = await game.player();
  await page.goto(url);
  await page.evaluate(() => {
    window.pad = { index: 0, mapping: 'standard', axes: [0.1, 0.1], buttons: [], polls: 0 };
    navigator.getGamepads = () => [{ ...window.pad, polls: window.pad.polls++ }];
    window.dispatchEvent(new Event('gamepadconnected'));
  });
  const [A, B, RIGHT_TRIGGER, START, DOWN, RIGHT] = [0, 1, 7, 9, 13, 15];
  const set = (button, value) =>
    page.evaluate(
      async ([button, value]) => {
        window.pad.buttons[button] = { value, pressed: value > 0 };
        for (const { polls } = window.pad; window.pad.polls === polls; ) await new Promise((go) => setTimeout(go));
      },
      [button, value],
    );
  const tap = async (...buttons) => {
    for (const button of buttons) for (const value of [1, 0]) await set(button, value);
  };

  await sees(page, 'None yet');
  await tap(DOWN, A);
  await sees(page, 'Stick');
  await tap(DOWN, A);
  await raceWhere(page, () => true);
  await set(RIGHT_TRIGGER, 1);
  expect((await raceWhere(page, (reading) => speedOf(reading) > 5)).car.steerRad).toBeCloseTo(0, 2);
  await set(RIGHT_TRIGGER, 0);

  const menu = page.getByRole('dialog');
  await tap(START);
  await menu.waitFor();
  await tap(B);
  await menu.waitFor({ state: 'hidden' });
  await tap(START);
  await menu.waitFor();
  await tap(DOWN, DOWN, RIGHT, A);
  await sees(page, 'Open rooms');
});

test('a key and a pedal that the player binds drive after a reload, and the resting device does not steer', async () => {
  const { url } = await game.serve();
  const page = await game.player();
  await page.addInitScript(() => {
    window.axes = [-1, 1];
    navigator.getGamepads = () => [{ index: 0, id: 'Pedals', mapping: '', axes: window.axes, buttons: [] }];
    window.addEventListener('load', () => window.dispatchEvent(new Event('gamepadconnected')));
  });
  const setPedal = (value) => page.evaluate((value) => window.axes.splice(1, 1, value), value);
  await page.goto(url);
  await press(page, 'Settings');
  await sees(page, "does not know your controller's layout");
  await press(page, 'Change controls');
  await press(page, 'Brake');
  await page.keyboard.press('m');
  await sees(page, 'Choose another');
  await page.keyboard.press('Space');
  await page.getByRole('row', { name: /^Nitro Not set/ }).waitFor();
  await press(page, 'Accelerate');
  for (const value of [1, -1, 1]) {
    await setPedal(value);
    await page.waitForTimeout(300);
  }
  await page.getByRole('row', { name: /^Accelerate .* Axis 2$/ }).waitFor();

  await startAlone(page, url);
  await page.locator('.controls-guide div', { hasText: /^BrakeSpace$/ }).waitFor();
  await setPedal(-1);
  await page.keyboard.down('Space');
  expect((await pedalsAre(page, 1, 1)).car.steerRad).toBe(0);
});
