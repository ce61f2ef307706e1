import { readFileSync } from 'node:fs';
import { encodeReplay } from '../../shared/racing/replay/format.ts';
import { recordedRace } from '../client/replay/recorded.ts';
import { ADMIN_TOKEN, callAdmin, getJson } from '../support/visitors.ts';
import { gameFixture } from './support/game.ts';
import { makeRoom, press, raceWhere, resultRows, sees, watches } from './support/player.ts';

const MARKUP = '<img src=x>';
const { bytes, replay } = recordedRace(['Bot 1', 'Bot 2', MARKUP], { rules: 'arcade' });

async function save({ store }, replayBytes) {
  const { setup, results } = replay;
  return (await store.saveRace({ mode: 'server', setup, results, replay: replayBytes })).id;
}

const clockIs = (page, time) => page.locator('.clock time', { hasText: time }).waitFor();
const openFile = (page, content) =>
  page.getByLabel('Open a file').setInputFiles({ name: 'saved.replay', mimeType: '', buffer: Buffer.from(content) });

describe('with graphics', () => {
  const game = gameFixture();

  test('the results lead to a replay that plays, under a path prefix, and can be saved', async () => {
    const server = await game.serve({ pathPrefix: '/race' });
    const id = await save(server, bytes);
    const page = await game.player({ viewport: { width: 320, height: 560 } });
    await page.goto(new URL('/race/results', server.url).href);
    await page.getByRole('link', { name: 'Watch replay' }).click();
    await page.locator('canvas.race-canvas').waitFor();
    await clockIs(page, /0:(?!00\.0)/);
    await press(page, 'Pause');
    expect((await resultRows(page)).map(([, name]) => name)).toEqual(replay.results.map(({ name }) => name));
    expect(await page.locator('img').count()).toBe(0);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);

    const [download] = await Promise.all([page.waitForEvent('download'), page.getByText('Download').click()]);
    expect(download.suggestedFilename()).toBe(`${id}.replay`);
    expect(readFileSync(await download.path()).equals(bytes)).toBe(true);
  });
});

describe('with no WebGL', () => {
  const game = gameFixture(['--disable-3d-apis']);

  test('a steward signs in, disqualifies a driver for a contact, and withdraws it', async () => {
    const server = await game.serve({ adminToken: ADMIN_TOKEN });
    const page = await game.player({ viewport: { width: 1000, height: 700 } });
    page.on('dialog', (question) => question.accept());
    await page.goto(new URL(`/replay?id=${await save(server, bytes)}`, server.url).href);
    await press(page, 'Sign in as steward');
    for (const token of ['hunter2', ADMIN_TOKEN]) {
      await page.getByLabel('Admin token').fill(token);
      await press(page, 'Sign in');
      await sees(page, token === ADMIN_TOKEN ? 'Give the penalty' : 'That is not the admin token.');
    }
    await press(page, 'Close');
    const asRaced = await resultRows(page);
    await page
      .locator('.contacts li', { hasText: MARKUP })
      .filter({ hasText: 'the wall' })
      .locator('.penalise')
      .first()
      .click();
    await page.getByRole('radio', { name: 'Disqualify' }).check();
    // These letters are also the replay's shortcuts, which must not take them.
    await page.getByLabel('Reason').pressSequentially('jk, l.');
    await press(page, 'Give the penalty');
    await sees(page, `${MARKUP}: Disqualified jk, l. (at 0:`);
    expect((await resultRows(page)).at(-1)).toEqual(expect.arrayContaining([MARKUP, 'Disqualified']));
    await press(page, `Withdraw the penalty of ${MARKUP}`);
    await page.locator('.decision').waitFor({ state: 'detached' });
    expect(await resultRows(page)).toEqual(asRaced);
  });

  test('it seeks, steps, follows any car, and shows a contact from just before it', async () => {
    const server = await game.serve();
    const page = await game.player({ viewport: { width: 1000, height: 700 } });
    await page.goto(new URL(`/replay?id=${await save(server, bytes)}`, server.url).href);
    await sees(page, 'The race plays on the map');
    await watches(page, MARKUP);
    await page.keyboard.press('Space');
    await page.getByLabel('Race time').fill('8000');
    await clockIs(page, '0:08.0');
    await page.keyboard.press('j');
    await clockIs(page, '0:03.0');
    for (let tick = 0; tick < 6; tick++) await page.keyboard.press('.');
    await clockIs(page, '0:03.1');

    const walls = replay.contacts.filter(({ slot, other }) => slot === 2 && other < 0);
    const rows = page.locator('.contacts li', { hasText: MARKUP }).filter({ hasText: 'the wall' });
    expect(await rows.count()).toBe(walls.length);
    await page.getByRole('list', { name: 'Standings' }).getByText('Bot 2').click();
    await watches(page, 'Bot 2');
    await page.getByLabel('Speed').selectOption({ label: '0.1×' });
    await rows.first().click();
    await watches(page, MARKUP);
    await press(page, 'Pause');
    const toGoMs = ((walls[0].tick - 300) * 1000) / 60 - Number(await page.getByLabel('Race time').inputValue());
    expect(toGoMs).toBeGreaterThan(0);
    expect(toGoMs).toBeLessThanOrEqual(2001);

    await page.getByLabel('Speed').selectOption({ label: '4×' });
    await page.getByLabel('Race time').fill(String(Math.floor(replay.results[0].timeMs) - 500));
    await press(page, 'Play');
    await sees(page, 'Winner');
    await page.getByRole('button', { name: 'Play' }).waitFor();
  });

  test('keys work the replay after a click on the bar or a contact, and a paused seek shows gaps', async () => {
    const server = await game.serve();
    const page = await game.player({ viewport: { width: 1000, height: 700 } });
    await page.goto(new URL(`/replay?id=${await save(server, bytes)}`, server.url).href);
    await press(page, 'Pause');
    const bar = page.getByLabel('Race time');
    await bar.click();
    await page.locator('.standings .gap', { hasText: /^\+\d/ }).first().waitFor();
    expect(await page.locator('.standings .gap').allTextContents()).not.toContain('');

    const [timeMs, watched] = [await bar.inputValue(), await page.locator('.watched').textContent()];
    await page.keyboard.press('ArrowRight');
    await page.locator('.watched', { hasNotText: watched }).waitFor();
    await page.keyboard.press('ArrowLeft');
    await watches(page, watched);
    expect(await bar.inputValue()).toBe(timeMs);

    await page.locator('.contacts li button').first().click();
    await page.getByRole('button', { name: 'Pause' }).waitFor();
    await page.keyboard.press('Space');
    await page.getByRole('button', { name: 'Play' }).waitFor();

    // A control that was reached by Tab keeps its keys.
    const pausedMs = Number(await bar.inputValue());
    await page.getByRole('button', { name: 'Play' }).focus();
    await page.keyboard.press('Tab');
    await page.keyboard.press('ArrowRight');
    expect(Number(await bar.inputValue())).toBeGreaterThan(pausedMs);
  });

  test('a server that keeps no replays offers none after a race', async () => {
    const server = await game.serve({ replayStorageMb: 0, adminToken: ADMIN_TOKEN });
    const page = await game.player({ name: 'Red' });
    await makeRoom(page, server.url);
    await press(page, 'Ready');
    await raceWhere(page, ({ timeMs }) => timeMs > 0);
    await callAdmin(server.url, 'POST', `rooms/${server.registry.rooms()[0].code}/end-race`);
    await page.getByRole('link', { name: 'All results' }).waitFor();
    const { results } = await getJson(`${server.url}/api/results`);
    expect(results).toMatchObject([{ hasReplay: false }]);
    expect(await page.getByRole('link', { name: 'Watch the replay' }).count()).toBe(0);
  });

  test('a replay that is missing, expired, damaged or newer says so, and another can be opened', async () => {
    const server = await game.serve();
    const page = await game.player();
    for (const [id, cause] of [
      ['unknown', 'There is no race with the id unknown'],
      [await save(server, null), 'no longer stored'],
    ]) {
      await page.goto(new URL(`/replay?id=${id}`, server.url).href);
      await sees(page, cause);
      await page.getByRole('link', { name: 'Go to the results' }).waitFor();
    }
    await openFile(page, bytes.with(5, 2));
    await sees(page, /saved\.replay: .*version 2/);

    await openFile(page, encodeReplay({ ...replay, physicsVersion: 999 }));
    await sees(page, 'Raced under other physics (version 999)');
    await page.waitForURL(/replay$/);
    expect(await page.locator('.problem').count()).toBe(0);

    await openFile(page, bytes.subarray(0, 1000));
    await sees(page, 'damaged or cut short');
    await watches(page, MARKUP);
  });
});
