// A player at the game page, and the steps that many tests share.
import { readRace } from './key-driver.ts';

/** Small, as the page renders in software. */
const SCREEN = { viewport: { width: 640, height: 400 }, deviceScaleFactor: 0.5 };
const WAIT_TIMEOUT_MS = 60_000;

/**
 * Runs in the page. At most ten frames a second leave the processor to the netcode. A headless browser shows every tab, so
 * `setHidden` does what hiding one does: no frames, no focus, and `document.hidden`.
 */
function paceFrames() {
  const request = window.requestAnimationFrame;
  const wanted = new Map();
  let [hidden, lastId] = [false, 0];
  window.requestAnimationFrame = (draw) => wanted.set(++lastId, draw) && lastId;
  window.cancelAnimationFrame = (id) => wanted.delete(id);
  // Each is a real frame, so the page still waits for the graphics process to catch up.
  const frame = (atMs) => {
    setTimeout(() => request(frame), 100);
    for (const [id, draw] of hidden ? [] : [...wanted]) if (wanted.delete(id)) draw(atMs);
  };
  request(frame);
  Object.defineProperty(document, 'hidden', { get: () => hidden });
  window.setHidden = (value) => {
    hidden = value;
    if (hidden) window.dispatchEvent(new Event('blur'));
    document.dispatchEvent(new Event('visibilitychange'));
  };
}

/** A page in a browser profile of its own. Whatever is put in `page.faults` fails its test. */
export async function newPlayer(browser, { name, named = true, ...options } = {}) {
  const context = await browser.newContext({ ...SCREEN, reducedMotion: 'reduce', ...options });
  context.setDefaultTimeout(WAIT_TIMEOUT_MS);
  await context.addInitScript(paceFrames);
  await context.addInitScript(
    (profile) => {
      if (location.protocol === 'about:') return;
      localStorage['chicane.preferences'] ??= JSON.stringify({ version: 1, ...profile, quality: 'low', muted: true });
    },
    { name, named },
  );
  return Object.assign(await context.newPage(), { faults: [] });
}

export const press = (page, name) => page.getByRole('button', { name, exact: true }).click();

/** From the menu, at `url` or already open, to the lobby of a new room on the shortest track. Returns the invite link. */
export async function makeRoom(page, url, { mode = 'Server', rules, laps = 1, listed = false } = {}) {
  if (url) await page.goto(url);
  await press(page, 'Make a room');
  await page.getByRole('radio', { name: mode }).check();
  await page.getByLabel('Laps').selectOption({ label: String(laps) });
  if (rules) await page.getByRole('radio', { name: rules }).check();
  if (listed) await page.getByLabel('Show in the list').check();
  await press(page, 'Open the room');
  return page.getByLabel('Invite link', { exact: true }).inputValue();
}

/** Resolves with the first reading of the race for which `holds` is true. */
export async function raceWhere(page, holds) {
  const deadlineMs = performance.now() + WAIT_TIMEOUT_MS;
  for (;;) {
    const reading = await page.evaluate(readRace);
    if (reading && holds(reading)) return reading;
    if (performance.now() > deadlineMs)
      throw new Error(
        `Never saw ${holds}. Last saw ${JSON.stringify(reading, ['timeMs', 'score', 'status', 'car', 'flags', 'throttle', 'brake'])}`,
      );
    await page.waitForTimeout(40);
  }
}

export const pedalsAre = (page, throttle, brake) =>
  raceWhere(page, ({ car }) => car.throttle === throttle && car.brake === brake);

/** The cells of the results screen, row by row. */
export async function resultRows(page) {
  await page.locator('.results-table').waitFor();
  return page
    .locator('.results-table tbody tr')
    .evaluateAll((rows) => rows.map((row) => [...row.children].map((cell) => cell.textContent)));
}

/** Alone on the grid of a long race. */
export async function startAlone(page, url, options = {}) {
  await makeRoom(page, url, { laps: 10, ...options });
  await press(page, 'Ready');
  await raceWhere(page, () => true);
}

export const speedOf = ({ car }) => Math.hypot(car.vx, car.vy);

/** Waits until `text` is on the screen. */
export const sees = (page, text) => page.getByText(text).first().waitFor();

/** Waits until the camera follows the driver called `name`. */
export const watches = (page, name) => page.locator('.watched', { hasText: name }).waitFor();

/** Whether the page needs no horizontal scrolling. */
export const fitsViewport = (page) => page.evaluate(() => document.documentElement.scrollWidth <= innerWidth);

export const failOnCspViolation = (page) =>
  page.on('console', (message) => /Content Security Policy/.test(message.text()) && page.faults.push(message.text()));

/** Call it before the page loads. Its race is then shown on the map, which spares the processor. */
export const withoutWebGl = (page) =>
  page.addInitScript(() => {
    const { getContext } = HTMLCanvasElement.prototype;
    HTMLCanvasElement.prototype.getContext = function (type, options) {
      return type === 'webgl2' ? null : getContext.call(this, type, options);
    };
  });

/** Resolves once the race's canvas has drawn again, on a context that is alive. */
export const drawsIn3d = (page) =>
  page.locator('.race > canvas').evaluate(
    (canvas) =>
      new Promise((resolve, reject) => {
        const gl = canvas.getContext('webgl2');
        if (!gl || gl.isContextLost()) reject(new Error('The canvas has no working WebGL context'));
        gl.clear = (mask) => {
          delete gl.clear;
          resolve(gl.clear(mask));
        };
      }),
  );

/** Call it before the page loads. Returns what closes the page's WebSocket, as a failing network would. */
export async function socketCutter(page) {
  await page.addInitScript(() => {
    const { send } = WebSocket.prototype;
    WebSocket.prototype.send = function (data) {
      window.socket = this;
      send.call(this, data);
    };
  });
  return () => page.evaluate(() => window.socket.close());
}
