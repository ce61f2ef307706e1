import { setTimeout as sleep } from 'node:timers/promises';
import { GHOST } from '../../shared/racing/sim/state.ts';
import { tcpHop, udpMapping } from '../server/rooms/support.ts';
import { gameFixture } from './support/game.ts';
import { driveByKeys } from './support/key-driver.ts';
import {
  drawsIn3d,
  makeRoom,
  press,
  raceWhere,
  resultRows,
  sees,
  socketCutter,
  speedOf,
  startAlone,
  watches,
  withoutWebGl,
} from './support/player.ts';

const game = gameFixture();

const HIDDEN_MS = 30_000;
const OUTAGE_MS = 10_000;

const useMap = (page) => press(page, 'Go on with the map');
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

/** Returns the new tab. */
async function closeAndReopen(page) {
  const [before, link] = [await raceWhere(page, () => true), page.url()];
  const reopened = await page.context().newPage();
  await page.close();
  await reopened.goto(link);
  expect(await driveByKeys(reopened, (reading) => speedOf(reading) > 10)).toMatchObject(stillIn(before));
  return reopened;
}

test('in 3D, a reload, a cut socket and a closed tab each return to the same car', async () => {
  const { url } = await game.serve();
  const page = await game.player();
  const cutSocket = await socketCutter(page);
  await startAlone(page, url);
  await reloadAndReturn(page);
  await dropAndReturn(page, cutSocket);
  await drawsIn3d(page);
  await drawsIn3d(await closeAndReopen(page));
}, 240_000);

test('in 3D, a hidden tab returns to the same car, and others can watch', async () => {
  const { url } = await game.serve();
  const [red, blue, latecomer] = await Promise.all(['Red', 'Blue', 'Green'].map((name) => game.player({ name })));
  // Three pages that drew in software would starve each other.
  for (const page of [blue, latecomer]) await withoutWebGl(page);
  const link = await makeRoom(red, url, { laps: 10 });
  await blue.goto(link);
  await sees(red, 'Blue');
  for (const page of [red, blue]) await press(page, 'Ready');
  await useMap(blue);
  // Or the car would be retired as idle.
  await blue.keyboard.down('ArrowLeft');

  const latecomerTurn = async () => {
    await latecomer.goto(link);
    await useMap(latecomer);
    await sees(latecomer, 'You are in the next race');
    await latecomer.getByRole('button', { name: /Red/ }).click();
    await watches(latecomer, 'Red');
    await latecomer.keyboard.press('ArrowRight');
    await watches(latecomer, 'Blue');
  };
  await Promise.all([hideAndReturn(red), sees(blue, /Red.* has a poor connection/), latecomerTurn()]);
  await drawsIn3d(red);

  await blue.keyboard.press('Escape');
  await press(blue, 'Give up and watch');
  await watches(blue, 'Red');
}, 240_000);

test('a player in a 3D race loses the network for 10 s, drives on to the flag, and reloads the results', async () => {
  const udp = await udpMapping(() => server.udpPort);
  const server = await game.serve({ publicHost: '127.0.0.1', publicUdpPort: udp.port });
  const tcp = await tcpHop(server.port);
  try {
    const page = await game.player({ name: 'Red' });
    await makeRoom(page, tcp.url);
    await press(page, 'Ready');
    const onUdp = () => page.getByRole('button', { name: /^UDP \d+ ms/ }).waitFor();
    await onUdp();
    const before = await driveByKeys(page, ({ score }) => score.splitsMs.length > 0);

    // Nothing is closed and nothing passes, and the old connection never comes back.
    udp.blocked = true;
    tcp.freeze();
    await page.context().setOffline(true);
    await Promise.all([sleep(OUTAGE_MS), sees(page, 'Reconnecting')]);
    await page.context().setOffline(false);
    udp.blocked = false;

    await raceWhere(page, ({ log }) => log.some(({ type }) => type === 'reconnect'));
    await drawsIn3d(page);
    await onUdp();
    const { score } = await driveByKeys(page);
    expect([score.status, score.splitsMs[0]]).toEqual(['finished', before.score.splitsMs[0]]);

    const rows = await resultRows(page);
    await page.reload();
    await sees(page, 'You win!');
    expect(await resultRows(page)).toEqual(rows);
  } finally {
    udp.close();
    tcp.close();
  }
}, 240_000);
