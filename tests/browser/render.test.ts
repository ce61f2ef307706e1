import { gzipSync } from 'node:zlib';
import { BOOSTING, DRS_OPEN, GHOST, GONE } from '../../shared/racing/sim/state.ts';
import { bundle } from './render/bundle.ts';
import { assertNoPageErrors, launchChromium } from './support/chromium.ts';

let browser;
let page;
const complaints = [];

beforeAll(async () => {
  browser = await launchChromium();
  page = await browser.newPage();
  page.on('console', (message) => message.type() === 'error' && complaints.push(message.text()));
  page.on('request', (request) => complaints.push(`asked for ${request.url()}`));
  await page.addScriptTag({ content: bundle('tests/browser/render/harness.ts', 'harness') });
  await page.evaluate(() => {
    window.pair = new harness.TestScene({ cars: 2, name: '<img src=x onerror=alert(1)>' });
    pair.put(1, 9, 3);
  });
});
afterEach(() => expect(complaints.splice(0)).toEqual([]));
afterAll(() => browser?.close());

test('the race view and sound, with three.js and all else that they import, are under 220 KB compressed', () => {
  const script = bundle('tests/browser/render/view-and-sound.ts', 'game');
  expect(gzipSync(script).length).toBeLessThan(220_000);
});

test('an uncaught error in any page would fail the test that opened it', async () => {
  const other = await browser.newPage();
  await Promise.all([other.waitForEvent('pageerror'), other.evaluate(() => void Promise.reject(new Error('Lost')))]);
  await other.close();
  expect(assertNoPageErrors).toThrow('Lost');
});

test.each([
  ['flat', 2],
  ['hilly', 3],
])(
  '16 cars with every effect take under 100 draw calls all round a %s lap, at the highest quality',
  async (_, circuit) => {
    const calls = await page.evaluate(
      ([boosting, ghost, circuit]) => {
        const full = new harness.TestScene({ circuit, width: 192, height: 80 });
        Object.assign(full.view.options, { quality: 'high', racingLine: true });
        full.view.outlines = full.frame.cars;
        return Array.from({ length: 6 }, (_, stop) => {
          const cars = full.frame.cars.map((_, slot) => full.put(slot, (stop * full.track.lengthM) / 6 + 8 * slot));
          cars[0].flags = boosting;
          cars[1].flags = ghost;
          full.frame.rockets = [{ ...cars[2], key: 1, slot: 0 }];
          full.frame.drones = [{ ...cars[3], key: 2 }];
          full.draw();
          return full.view.drawCalls;
        });
      },
      [BOOSTING, GHOST, circuit],
    );
    expect(Math.min(...calls)).toBeGreaterThan(15);
    expect(Math.max(...calls)).toBeLessThan(100);
  },
);

test('a bridge hides a car that is under it from one that is on it, but not one on its own road', async () => {
  const [below, ahead] = await page.evaluate(() => {
    const eight = new harness.TestScene({ circuit: 5, cars: 2, width: 192, height: 108 });
    const [{ over, under }] = eight.track.relief.bridges;
    const withRivalAt = (node) => eight.put(1, node * eight.track.segmentM) && eight.draw();
    eight.view.options.nameTags = false;
    eight.put(0, (over - 5) * eight.track.segmentM);
    const empty = withRivalAt(over - 100);
    return [under, over].map((node) => harness.difference(withRivalAt(node), empty));
  });
  expect(below).toBe(0);
  expect(ahead).toBeGreaterThan(3);
});

test('a ghost shows less than a solid car, and a car that has gone leaves no trace', async () => {
  const [solid, ghost, gone] = await page.evaluate(
    (states) => {
      const draw = (flags) => {
        pair.frame.cars[1].flags = flags;
        return pair.draw();
      };
      pair.view.options.nameTags = false;
      pair.put(1, 400);
      const empty = draw(0);
      pair.put(1, 2, -2);
      const shown = states.map((flags) => harness.difference(draw(flags), empty));
      pair.frame.cars[1].flags = 0;
      return shown;
    },
    [0, GHOST, GONE],
  );
  expect(ghost).toBeGreaterThan(0.15 * solid);
  expect(ghost).toBeLessThan(0.7 * solid);
  expect(gone).toBe(0);
});

test.each([
  ['the brake light', { car: { brake: 1 } }],
  ['steering', { car: { steerRad: 0.4 } }],
  ['the DRS flap', { car: { flags: DRS_OPEN } }],
  ['the nitro flame', { car: { flags: BOOSTING } }],
  ['a stun', { car: { stunned: true } }],
  ['a name tag', { options: { nameTags: true } }],
  ['the racing line', { options: { racingLine: true } }],
  ['a start light', { raceTimeMs: -500 }],
  ['an outline', { outlined: true }],
  ['a drone 100 m ahead', { droneM: 100 }],
  ['a blast', { blastM: 30 }],
])('%s shows', async (_, change) => {
  const changed = await page.evaluate(({ car, options, raceTimeMs = 250, outlined, droneM, blastM }) => {
    const { frame, view } = pair;
    const own = frame.cars[0];
    const ahead = (metres) => ({
      x: own.x + metres * Math.cos(own.headingRad),
      y: own.y + metres * Math.sin(own.headingRad),
    });
    Object.assign(own, { brake: 0, steerRad: 0, flags: 0, stunned: false });
    Object.assign(view.options, { nameTags: false, racingLine: false });
    Object.assign(frame, { drones: [], impacts: [] });
    view.outlines = null;
    // Advancing time shuts the DRS flap, and rewinding it clears the particles.
    for (frame.raceTimeMs of [1000, 1250]) pair.draw();
    frame.raceTimeMs = 0;
    const before = pair.draw();
    Object.assign(own, car);
    Object.assign(view.options, options);
    frame.raceTimeMs = raceTimeMs;
    if (outlined) view.outlines = frame.cars;
    if (droneM) frame.drones = [{ key: 1, ...ahead(droneM) }];
    if (blastM) frame.impacts = [{ kind: 'blast', slot: -1, other: -1, strength: 1, ...ahead(blastM) }];
    const after = pair.draw();
    frame.impacts = [];
    return harness.difference(before, after);
  }, change);
  expect(changed).toBeGreaterThan(3);
});

test('the scene is drawn again after the context is lost, and for the next view on the same canvas', async () => {
  const { scene, restored, reopened } = await page.evaluate(async () => {
    const { canvas, frame } = pair;
    const next = (name) => new Promise((done) => canvas.addEventListener(name, () => setTimeout(done), { once: true }));
    frame.raceTimeMs = -9000;
    pair.view.options.nameTags = true;
    pair.draw();
    const before = pair.draw();
    const extension = canvas.getContext('webgl2').getExtension('WEBGL_lose_context');
    extension.loseContext();
    await next('webglcontextlost');
    const blank = pair.draw();
    extension.restoreContext();
    await next('webglcontextrestored');
    const restored = harness.difference(pair.draw(), before);
    pair.view.dispose();
    pair.open();
    pair.draw();
    return { scene: harness.difference(blank, before), restored, reopened: harness.difference(pair.draw(), before) };
  });
  expect(scene).toBeGreaterThan(10_000);
  expect(restored).toBeLessThan(scene / 1000);
  expect(reopened).toBeLessThan(scene / 1000);
});

test('the view follows the size of its canvas', async () => {
  await page.evaluate(() => Object.assign(pair.canvas.style, { width: '200px', height: '400px' }));
  await page.waitForFunction(() => pair.draw() && pair.canvas.height === 2 * pair.canvas.width);
  expect(await page.evaluate(() => pair.canvas.width)).toBeLessThanOrEqual(200);
});

test('a canvas with no WebGL is refused in plain words', async () => {
  const refusal = page.evaluate(() => {
    const canvas = document.createElement('canvas');
    canvas.getContext('2d');
    harness.TestScene.prototype.open.call({ ...pair, canvas });
  });
  await expect(refusal).rejects.toThrow('This browser has no WebGL 2');
});

test('the engine rises with the revs, drops at a gear change, and never clips', async () => {
  const [idle, low, high, shifted] = await page.evaluate(async () => {
    const heard = [];
    for (const vx of [0, 17, 23.5, 25]) {
      heard.push(await harness.listen(({ cars }) => Object.assign(cars[0], { vx, throttle: vx ? 0.7 : 0 })));
    }
    return heard;
  });
  expect(idle.left).toBeGreaterThan(0.01);
  expect(high.left).toBeGreaterThan(idle.left);
  expect(high.pitchHz).toBeGreaterThan(1.15 * low.pitchHz);
  expect(shifted.pitchHz).toBeLessThan(0.87 * high.pitchHz);
  expect(high.peak).toBeLessThan(1);
});

test('a rival is heard on its own side, and slides, crashes, rockets and the start over the engine', async () => {
  const { idle, rival, ...events } = await page.evaluate(async () => {
    const at = { x: 0, y: 0, slot: 0 };
    const once = (list, item) =>
      harness.listen((frame, step) => Object.assign(frame, { [list]: step === 7 ? [item] : [] }));
    return {
      idle: await harness.listen(() => {}),
      rival: await harness.listen(({ cars }) => Object.assign(cars[1], { y: 3, flags: 0, throttle: 1 })),
      slide: await harness.listen(({ cars }) => Object.assign(cars[0], { vy: 6 })),
      crash: await once('impacts', { ...at, kind: 'wall', strength: 1 }),
      rocket: await once('rockets', { ...at, key: 1 }),
      start: await harness.listen((frame, step) => Object.assign(frame, { raceTimeMs: 50 * (step - 7) })),
    };
  });
  expect(rival.left).toBeGreaterThan(1.2 * rival.right);
  expect(Object.keys(events).filter((name) => events[name].peak < 1.2 * idle.peak)).toEqual([]);
});

test('sound stops when it is muted, and when frames stop coming', async () => {
  const [muted, stalled] = await page.evaluate(async () => [
    await harness.listen((_, step, sound) => Object.assign(sound, { muted: step > 1 })),
    await harness.listen((_, step) => step > 1 && 'no frame', 1.2),
  ]);
  expect(muted.peak).toBeLessThan(0.001);
  expect(stalled.peak).toBeLessThan(0.001);
});
