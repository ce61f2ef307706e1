import { setTimeout as sleep } from 'node:timers/promises';
import { GHOST } from '../../shared/racing/sim/state.ts';
import { gameFixture } from './support/game.ts';
import { driveByKeys } from './support/key-driver.ts';
import { makeRoom, press, raceWhere, sees, socketCutter, speedOf } from './support/player.ts';

// Three pages that drew in software would starve each other, so these race on the map.
const game = gameFixture(['--disable-3d-apis']);

const HIDDEN_MS = 30_000;

const useMap = (page) => press(page, 'Go on with the map');
const watches = (page, name) => page.locator('.watched', { hasText: name }).waitFor();
const stillIn = ({ slot }) => ({ slot, score: { status: 'racing' } });

async function hideAndReturn(page) {
  const before = await driveByKeys(page, (reading) => speedOf(reading) > 10);
  await page.evaluate(() => window.setHidden(true));
  await sleep(HIDDEN_MS);
  const firstFrameMs = await page.evaluate(() => {
    window.setHidden(false);
    const race = window[Symbol.for('chicane.race')];
    return new Promise((resolve) => requestAnimationFrame(() => resolve(race.frame(performance.now()).raceTimeMs)));
  });
  // The very first frame is of the present: nothing is played through.
  expect(firstFrameMs - before.timeMs).toBeGreaterThan(HIDDEN_MS - 1000);
  const after = await driveByKeys(page, (reading) => speedOf(reading) > 10 && !(reading.car.flags & GHOST));
  expect(after).toMatchObject(stillIn(before));
}

async function reloadAndReturn(page) {
  const before = await driveByKeys(page, ({ score }) => score.splitsMs.length > 0);
  await page.reload();
  await useMap(page);
  const after = await driveByKeys(page, (reading) => speedOf(reading) > 10);
  expect(after).toMatchObject(stillIn(before));
  expect(after.score.splitsMs[0]).toBe(before.score.splitsMs[0]);
}

async function dropAndReturn(page, cutSocket) {
  const before = await raceWhere(page, () => true);
  await cutSocket();
  await raceWhere(page, ({ log }) => log.slice(before.log.length).some(({ type }) => type === 'reconnect'));
  const after = await driveByKeys(page, ({ score }) => score.splitsMs.length > before.score.splitsMs.length);
  expect(after).toMatchObject(stillIn(before));
}

test('a hidden tab, a reload and a cut connection each return to the same car, and others can watch', async () => {
  const { url } = await game.serve();
  const [red, blue, latecomer] = await Promise.all(['Red', 'Blue', 'Green'].map((name) => game.player({ name })));
  const cutSocket = await socketCutter(blue);
  const link = await makeRoom(red, url, { laps: 10 });
  await blue.goto(link);
  await sees(red, 'Blue');
  for (const page of [red, blue]) await press(page, 'Ready');
  for (const page of [red, blue]) await useMap(page);

  const blueTurn = async () => {
    await sees(blue, /Red.* has a poor connection/);
    await reloadAndReturn(blue);
    await dropAndReturn(blue, cutSocket);
  };
  const latecomerTurn = async () => {
    await latecomer.goto(link);
    await useMap(latecomer);
    await sees(latecomer, 'You are in the next race');
    await latecomer.getByRole('button', { name: /Red/ }).click();
    await watches(latecomer, 'Red');
    await latecomer.keyboard.press('ArrowRight');
    await watches(latecomer, 'Blue');
  };
  await Promise.all([hideAndReturn(red), blueTurn(), latecomerTurn()]);

  await blue.keyboard.press('Escape');
  await press(blue, 'Give up and watch');
  await watches(blue, 'Red');
}, 240_000);
