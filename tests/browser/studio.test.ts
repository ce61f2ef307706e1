import { readFileSync } from 'node:fs';
import { importTrack } from '../../shared/racing/track/import/import-track.ts';
import { ADMIN_TOKEN, getJson } from '../support/visitors.ts';
import { gameFixture } from './support/game.ts';
import { failOnCspViolation, press, sees } from './support/player.ts';

const game = gameFixture();

const draftOf = (page) => page.evaluate(() => JSON.parse(localStorage['chicane.studio']));
const canBeRaced = (page) => page.getByText('Can be raced', { exact: true }).waitFor();
const isMoving = (page) => page.waitForFunction(() => Number(document.querySelector('.speed b')?.textContent) > 15);

async function openStudio(options) {
  const { url } = await game.serve({ adminToken: ADMIN_TOKEN });
  const page = await game.player(options);
  failOnCspViolation(page);
  page.on('dialog', (question) => question.accept());
  await page.goto(`${url}/tracks`);
  return { url, page };
}

/** Gives a spot on the screen from shares of an element's width and height. */
async function spotsIn(page, selector) {
  const { x, y, width, height } = await page.locator(selector).first().boundingBox();
  return (across, down) => ({ x: x + across * width, y: y + down * height });
}

async function enter(page, label, value) {
  await page.getByLabel(label).fill(String(value));
  await page.keyboard.press('Enter');
}

/** Two rings 2 km apart that rank alike, so that the importer must ask. */
function twoCircuits() {
  const ring = (name, east, radius) => {
    const angles = Array.from({ length: 61 }, (_, step) => (2 * Math.PI * (step % 60)) / 60);
    const coordinates = angles.map((angle) => [east + radius * Math.cos(angle), radius * Math.sin(angle)]);
    return { type: 'Feature', properties: { name, highway: 'raceway' }, geometry: { type: 'LineString', coordinates } };
  };
  return JSON.stringify({ type: 'FeatureCollection', features: [ring('West', 0, 0.0021), ring('East', 0.02, 0.002)] });
}

test('with a mouse: tap out a circuit, shape it, undo a fault, drive, reload, save, publish, replace and remove', async () => {
  const { url, page } = await openStudio({ viewport: { width: 1280, height: 760 } });
  const onMap = await spotsIn(page, '.map');
  for (const corner of [
    [0.2, 0.75],
    [0.8, 0.75],
    [0.8, 0.25],
    [0.2, 0.25],
    [0.2, 0.75],
  ]) {
    await page.mouse.click(onMap(...corner).x, onMap(...corner).y);
  }
  await canBeRaced(page);
  const drawn = await draftOf(page);
  const road = (await spotsIn(page, '.tarmac'))(0.5, 0.02);
  await page.mouse.move(road.x, road.y);
  await page.mouse.down();
  await page.mouse.move(road.x, road.y + 80, { steps: 4 });
  await page.mouse.up();
  await press(page, 'Undo');
  expect(await draftOf(page)).toEqual(drawn);
  await press(page, 'Redo');
  const dragged = await draftOf(page);
  await page.getByRole('slider', { name: 'Bank' }).click({ position: { x: 20, y: 20 } });
  expect(await draftOf(page)).not.toEqual(dragged);
  await press(page, 'Undo');
  expect(await draftOf(page)).toEqual(dragged);
  await enter(page, 'Width in m', 20);
  await enter(page, 'Bank in °', 12);
  await enter(page, 'Height in m', 40);
  await page.locator('.mark.fault').first().waitFor();
  await sees(page, 'The road is too steep');
  expect(await page.getByRole('button', { name: 'Test drive' }).isDisabled()).toBe(true);
  await page.keyboard.press('Control+z');
  await enter(page, 'Height in m', 10);
  await press(page, 'Start here');
  await press(page, 'Done');
  const forwards = (await draftOf(page)).points;
  await press(page, 'Reverse direction');
  await enter(page, 'Title', '<b>Zoë</b> Ring');
  const draft = await draftOf(page);
  expect(draft.points[0].slice(2)).toEqual([10, 10, 10, -12]);
  expect(draft.points[1].slice(0, 2)).toEqual(forwards.at(-1).slice(0, 2));

  const otherTab = await page.context().newPage();
  await otherTab.goto(page.url());
  await press(otherTab, 'New');
  await sees(page, 'Draw a circuit');
  await otherTab.close();
  await press(page, 'Undo');
  await page.reload();
  await page
    .getByRole('region', { name: 'Report' })
    .getByText(/^0:\d\d\.\d+$/)
    .waitFor();
  await page.context().setOffline(true);
  await press(page, 'Test drive');
  await page.keyboard.down('ArrowUp');
  await isMoving(page);
  await page.keyboard.up('ArrowUp');
  await page.keyboard.press('Escape');
  const [file] = await Promise.all([page.waitForEvent('download'), press(page, 'Save file')]);
  const { source } = importTrack(readFileSync(await file.path(), 'utf8'), 'ring.json');
  expect(source).toEqual({ name: 'ring', title: draft.title, points: draft.points });

  await press(page, 'Publish');
  await sees(page, 'The server does not answer.');
  await page.context().setOffline(false);
  await page.getByLabel('Name in links').fill('ring');
  await enter(page, 'Admin token', 'hunter2');
  await sees(page, 'That is not the admin token.');
  await enter(page, 'Admin token', ADMIN_TOKEN);
  await sees(page, `${draft.title} is published.`);
  expect(await getJson(`${url}/api/tracks/ring`)).toEqual(source);
  await press(page, 'Close');
  await enter(page, 'Title', 'Second');
  await press(page, 'Publish');
  await page.getByLabel('Name in links').fill('ring');
  await press(page, 'Replace');
  await sees(page, 'Second is published.');
  expect((await getJson(`${url}/api/tracks/ring`)).title).toBe('Second');
  await press(page, 'Remove Second');
  await sees(page, 'Second is removed.');
  expect((await fetch(`${url}/api/tracks/ring`)).status).toBe(404);
}, 180_000);

test('on a phone: draw with a finger, drag, pinch, drive; then drop a file and choose its layout', async () => {
  const { page } = await openStudio({ viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true });
  const devtools = await page.context().newCDPSession(page);
  const touch = (type, ...spots) =>
    devtools.send('Input.dispatchTouchEvent', { type, touchPoints: spots.map((spot, id) => ({ id, ...spot })) });
  async function stroke(first, ...rest) {
    await touch('touchStart', ...first);
    for (const spots of rest) await touch('touchMove', ...spots);
    await touch('touchEnd');
  }
  const onMap = await spotsIn(page, '.map');
  const angles = Array.from({ length: 27 }, (_, step) => step / 4);
  await stroke(...angles.map((angle) => [onMap(0.5 + 0.38 * Math.cos(angle), 0.5 + 0.22 * Math.sin(angle))]));
  await canBeRaced(page);
  const drawn = await draftOf(page);
  const road = (await spotsIn(page, '.tarmac'))(0.5, 0.98);
  await stroke([road], [{ ...road, y: road.y - 20 }], [{ ...road, y: road.y - 40 }]);
  await page.getByRole('slider', { name: 'Bank' }).tap({ position: { x: 120, y: 20 } });
  const shaped = await draftOf(page);
  expect(shaped.points.some(([, , , , , bankDeg]) => bankDeg > 0)).toBe(true);
  await press(page, 'Undo');
  await press(page, 'Undo');
  expect(await draftOf(page)).toEqual(drawn);

  const inView = await spotsIn(page, '.map');
  const roadWidth = async () => (await page.locator('.tarmac').boundingBox()).width;
  const widthBefore = await roadWidth();
  await stroke(...[0.1, 0.15, 0.2].map((half) => [inView(0.5 - half, 0.5), inView(0.5 + half, 0.5)]));
  expect((await roadWidth()) / widthBefore).toBeCloseTo(2, 0);
  expect(await draftOf(page)).toEqual(drawn);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);

  await page.getByRole('button', { name: 'Test drive' }).tap();
  await touch('touchStart', (await spotsIn(page, '[data-touch="throttle"]'))(0.5, 0.5));
  await isMoving(page);
  await touch('touchEnd');
  await press(page, 'Back to the map');
  await press(page, 'Watch the bot');
  await isMoving(page);
  await press(page, 'Back to the map');

  const drop = (name, text) =>
    page.evaluate(
      ([name, text]) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([text], name));
        document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }));
      },
      [name, text],
    );
  const open = page.getByRole('dialog').getByRole('button', { name: 'Open' });
  await drop('photo.png', 'not a track');
  await sees(page, 'must end in one of');
  expect(await open.isDisabled()).toBe(true);
  await drop('lap.gpx', readFileSync(new URL('../shared/racing/track/import/inputs/lap.gpx', import.meta.url), 'utf8'));
  await page.getByRole('img', { name: /^Map of/ }).waitFor();
  await drop('export.geojson', twoCircuits());
  await sees(page, 'Choose a layout.');
  await page.getByLabel('Layout').selectOption({ index: 2 });
  await page.getByRole('img', { name: /^Map of/ }).waitFor();
  await open.click();
  await page
    .getByRole('region', { name: 'Report' })
    .getByText(/^1\.(39|40) km$/)
    .waitFor();
  await press(page, 'Open');
  await press(page, 'Edit Sprint Ring');
  await page.getByRole('region', { name: 'Report' }).getByText('0.94 km').waitFor();
  await press(page, 'Undo');
  await press(page, 'Undo');
  expect(await draftOf(page)).toEqual(drawn);
}, 180_000);
