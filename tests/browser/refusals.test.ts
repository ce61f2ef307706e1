import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { PROTOCOL_VERSION } from '../../shared/protocol/header.ts';
import { MAX_PEERS } from '../../shared/racing/rules/setup.ts';
import { RECONNECT_GRACE_MS } from '../../shared/room/presence.ts';
import { gameFixture } from './support/game.ts';
import { makeRoom, press, raceWhere, sees, socketCutter, speedOf, startAlone } from './support/player.ts';

// These tests draw nothing, so they run in the browser that has no WebGL.
const game = gameFixture(['--disable-3d-apis']);

async function notice(page, title) {
  const dialog = page.getByRole('alertdialog', { name: title });
  return {
    text: await dialog.locator('p').first().textContent(),
    actions: await dialog.locator('.actions > *').allTextContents(),
  };
}

const inLobby = (page) => page.getByRole('heading', { name: /^Drivers/ }).waitFor();

test('a stale link says so, and offers a quick race', async () => {
  const { url } = await game.serve();
  const page = await game.player();
  await page.goto(`${url}/?room=ZZZZZ`);
  expect(await notice(page, 'Room not found')).toEqual({
    text: expect.stringContaining('No room has that code'),
    actions: ['Quick race', 'Menu'],
  });
  await page.getByRole('alertdialog').getByRole('button', { name: 'Quick race' }).click();
  await inLobby(page);
});

test('a full room says so, and can be tried again', async () => {
  const { url } = await game.serve();
  const [owner, guest] = [await game.player(), await game.player()];
  const link = await makeRoom(owner, url, { mode: 'Peer-to-peer' });
  const request = { to: 'code', code: new URL(link).searchParams.get('room'), version: PROTOCOL_VERSION };
  for (let seat = 1; seat < MAX_PEERS; seat++) await owner.request.post(`${url}/api/seats`, { data: request });
  await guest.goto(link);
  expect(await notice(guest, 'Room full')).toMatchObject({ actions: ['Try again', 'Menu'] });
});

test('an old page is told to reload, and keeps its invitation', async () => {
  const { url } = await game.serve();
  const [owner, guest] = [await game.player(), await game.player()];
  await guest.addInitScript(() => {
    if (performance.getEntriesByType('navigation')[0].type === 'reload') return;
    const { fetch } = window;
    const asOldPage = (init) => ({ ...init, body: JSON.stringify({ ...JSON.parse(init.body), version: 0 }) });
    window.fetch = (url, init) => fetch(url, init?.body ? asOldPage(init) : init);
  });
  await guest.goto(await makeRoom(owner, url));
  expect(await notice(guest, 'New version')).toMatchObject({ actions: ['Reload', 'Menu'] });
  await press(guest, 'Reload');
  await sees(owner, '0 of 2 ready');
});

test('a password is asked for until it is right, all by keyboard', async () => {
  const { url } = await game.serve({ password: 'pit lane' });
  const page = await game.player();
  await page.goto(url);
  await page.locator('h1:focus').waitFor();
  for (const key of ['Tab', 'Tab', 'Enter']) await page.keyboard.press(key);
  for (const [prompt, answer] of [
    ['needs a password', 'pit wall'],
    ['password is wrong', 'pit lane'],
  ]) {
    await sees(page, prompt);
    await page.keyboard.type(`${answer}\n`);
  }
  await inLobby(page);
});

test('a room is joined from the list; a kick, a shutdown and a dead server each get their message', async () => {
  const { url, registry } = await game.serve({ name: '<i>Club</i>', motd: '<script>alert(1)</script>' });
  const [owner, guest] = [await game.player(), await game.player({ name: 'Blue' })];
  await makeRoom(owner, url, { listed: true });
  await guest.goto(url);
  for (const text of ['<i>Club</i>', '<script>alert(1)</script>']) await sees(guest, text);
  await guest.getByRole('button', { name: /^Join room/ }).click();
  await sees(owner, 'Blue');

  registry.kick(registry.rooms()[0].players.find(({ name }) => name === 'Blue').id);
  expect(await notice(guest, 'Removed')).toEqual({ text: 'The host removed you from the room.', actions: ['Menu'] });
  await press(guest, 'Menu');
  expect(guest.url()).toBe(`${url}/`);

  await game.stopServer();
  expect((await notice(owner, 'Server shut down')).text).toContain('Results so far are saved');
  await press(guest, 'Quick race');
  expect(await notice(guest, 'Could not join')).toEqual({
    text: expect.stringContaining('does not answer'),
    actions: ['Try again', 'Check connection', 'Menu'],
  });
});

test('a connection that stays lost is retried, and then given up with an offer to try again', async () => {
  const { url } = await game.serve();
  const page = await game.player();
  await page.clock.install();
  const cutSocket = await socketCutter(page);
  await makeRoom(page, url);
  await page.context().setOffline(true);
  await cutSocket();
  await sees(page, 'Reconnecting');
  await page.clock.fastForward(RECONNECT_GRACE_MS);
  expect((await notice(page, 'Connection lost')).actions).toContain('Try again');
});

test('with no WebGL and no UDP, the player is told of both and still races', async () => {
  const silent = createSocket('udp4').bind(0, '127.0.0.1').unref();
  await once(silent, 'listening');
  const { port } = silent.address();
  const { url } = await game.serve({ publicUdpPort: port });
  const page = await game.player();
  await startAlone(page, url);
  expect((await notice(page, 'No 3D graphics')).text).toContain('WebGL');
  await press(page, 'Go on with the map');
  await sees(page, new RegExp(`Nothing answers on UDP at .*${port}`));
  await page.keyboard.down('ArrowUp');
  await raceWhere(page, (reading) => speedOf(reading) > 5);
  await page.getByRole('button', { name: /^WebSocket \d+ ms/ }).waitFor();
  silent.close();
});
