import { GHOST } from '../../shared/sim/state.ts';
import { gameFixture } from './support/game.ts';
import { driveByKeys } from './support/key-driver.ts';
import { makeRoom, press, raceWhere, sees, socketCutter, speedOf } from './support/player.ts';

const game = gameFixture();

const HIDDEN_MS = 30_000;

test('a hidden tab, a reload and a cut connection each come back to the same car; latecomers and the retired watch', async () => {
  const { url } = await game.serve();
  const [hider, reloader] = [await game.player({ name: 'Red' }), await game.player({ name: 'Blue' })];
  const cutSocket = await socketCutter(reloader);
  const link = await makeRoom(hider, url, { laps: 10 });
  await reloader.goto(link);
  await sees(hider, 'Blue');
  for (const page of [hider, reloader]) await press(page, 'Ready');

  const beforeHiding = await driveByKeys(hider, (reading) => speedOf(reading) > 10);
  await hider.evaluate(() => window.setHidden(true));
  await raceWhere(reloader, ({ cars }) => cars[beforeHiding.slot].flags & GHOST);

  const beforeReload = await driveByKeys(reloader, ({ score }) => score.splitsMs.length > 0);
  await reloader.reload();
  const afterReload = await raceWhere(reloader, ({ score }) => score?.splitsMs.length > 0);
  expect(afterReload).toMatchObject({ slot: beforeReload.slot, score: { status: 'racing' } });
  expect(afterReload.score.splitsMs[0]).toBe(beforeReload.score.splitsMs[0]);

  await cutSocket();
  await raceWhere(reloader, ({ log }) => log.filter(({ type }) => type === 'reconnect').length >= 2);
  const afterCut = await driveByKeys(reloader, ({ score }) => score.splitsMs.length > 1);
  expect(afterCut).toMatchObject({ slot: beforeReload.slot, score: { status: 'racing' } });

  const latecomer = await game.player({ name: 'Green' });
  await latecomer.goto(link);
  await sees(latecomer, 'You are in the next race');
  await latecomer.getByRole('button', { name: /Red/ }).click();
  await latecomer.locator('.watched', { hasText: 'Red' }).waitFor();
  await latecomer.keyboard.press('ArrowRight');
  await latecomer.locator('.watched', { hasText: 'Blue' }).waitFor();
  await latecomer.close();

  await reloader.keyboard.press('Escape');
  await press(reloader, 'Give up and watch');
  await sees(reloader, 'Gave up');
  await reloader.locator('.watched', { hasText: 'Red' }).waitFor();

  const { timeMs } = await raceWhere(reloader, (reading) => reading.timeMs > beforeHiding.timeMs + HIDDEN_MS);
  const firstTimeMs = await hider.evaluate(() => {
    window.setHidden(false);
    const race = window[Symbol.for('chicane.race')];
    return new Promise((resolve) => requestAnimationFrame(() => resolve(race.frame(performance.now()).raceTimeMs)));
  });
  // The very first frame is of the present: nothing is played through.
  expect(firstTimeMs).toBeGreaterThan(timeMs - 1000);
  const back = await driveByKeys(hider, (reading) => speedOf(reading) > 10 && !(reading.car.flags & GHOST));
  expect(back).toMatchObject({ slot: beforeHiding.slot, score: { status: 'racing' } });
}, 240_000);
