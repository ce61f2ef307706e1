import { writeFileSync } from 'node:fs';
import { join as joinPath } from 'node:path';
import { eventually, fileScopedFolder } from '../../support/processes.ts';
import { finishedRace } from '../../support/races.ts';
import { ADMIN_TOKEN } from '../../support/visitors.ts';
import { webhookStandIn } from '../../support/webhook.ts';
import { join, refusalOf, startRooms } from '../rooms/support.ts';

let server;
let standIn;
beforeAll(async () => {
  const clientFolder = fileScopedFolder();
  for (const page of ['index', 'results', 'championship'])
    writeFileSync(joinPath(clientFolder, `${page}.html`), '<head></head>');
  standIn = await webhookStandIn([null]);
  server = await startRooms({ adminToken: ADMIN_TOKEN, webhookUrl: standIn.url, chat: false, clientFolder });
});
afterAll(async () => {
  await server.stop();
  standIn.close();
});

async function call(method, path, body?, token = ADMIN_TOKEN) {
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  const response = await fetch(`${server.url}/api/${path}`, { method, headers, body: JSON.stringify(body) });
  return { status: response.status, ...(response.status !== 204 && (await response.json())) };
}

test('the host adds, renames, reissues and bans a driver', async () => {
  const { id, key } = await call('POST', 'admin/drivers', { name: 'Ana' });
  await call('POST', 'admin/drivers', { name: 'Ben' });
  const rename = async (name) => (await call('POST', `admin/drivers/${id}/rename`, { name })).status;
  expect([await rename('ben'), await rename('\u200d'), await rename('x'.repeat(17))]).toEqual([409, 400, 400]);
  expect(await rename('Anna')).toBe(200);
  const reissued = await call('POST', `admin/drivers/${id}/reissue`);
  const { owners } = await call('POST', 'key-owners', { keys: [key, reissued.key] });
  expect(owners).toEqual([null, { id, name: 'Anna' }]);

  expect((await call('POST', `admin/drivers/${id}/ban`, undefined, 'a wrong token')).status).toBe(401);
  await call('POST', `admin/drivers/${id}/ban`);
  expect(await refusalOf(join(server.url, { to: 'new', key: reissued.key }))).toBe('driver-banned');
  expect((await call('GET', 'admin/drivers')).drivers[0]).toMatchObject({ id, bannedAt: expect.any(String) });
  expect((await call('DELETE', `admin/drivers/${id}/ban`)).bannedAt).toBeNull();
  expect(await call('GET', `drivers/${id}`)).toMatchObject({ name: 'Anna', bestLaps: [] });
  for (const action of ['ban', 'reissue']) expect((await call('POST', `admin/drivers/0/${action}`)).status).toBe(404);
  expect(JSON.stringify(server.logged)).not.toContain(reissued.key);
});

test('result and invite links have preview tags, in which a name is only text', async () => {
  const { id } = await server.store.saveRace(finishedRace({ '"><b>$&': [20_000, 21_000] }));
  const page = async (path) => (await fetch(`${server.url}/${path}`)).text();
  expect(await page(`results?id=${id}`)).toContain(
    '"og:description" content="1. &#34;&#62;&#60;b&#62;$&#38; 0:41.000"',
  );
  expect(await page('?room=bcdfg')).toContain('"og:description" content="Room BCDFG.');
  expect(await page('?trial=sprint')).toContain('"og:title" content="Time trial at ');

  expect(await page(`?trial=sprint&${new URLSearchParams({ ghost: '"><b>$&' })}`)).toContain('Beat 0:20.000 by ');
  const rounds = [{ track: 'sprint', sessions: [{ kind: 'race', laps: 1 }] }];
  const cup = await call('POST', 'admin/championships', { name: 'Cup', points: [25], drivers: ['Ana'], rounds });
  expect(await page(`?room=${cup.rounds[0].code}`)).toContain('"og:title" content="Cup: round 1 at ');
  expect(await page(`championship?id=${cup.id}`)).toContain('"og:description" content="Nobody has scored yet."');

  const removeLap = () => call('DELETE', `admin/results/${id}/best-lap?${new URLSearchParams({ name: '"><b>$&' })}`);
  expect((await removeLap()).status).toBe(204);
  expect((await call('GET', 'leaderboards/sprint')).bestLaps).toMatchObject([{ timeMs: 21_000 }]);
  expect([(await call('DELETE', `admin/results/${id}`)).status, (await removeLap()).status]).toEqual([204, 404]);
  for (const path of [`results?id=${id}`, '?room=<b>', '']) expect(await page(path)).toBe('<head></head>');
});

test('a webhook that never answers holds up no result, and chat that is off carries nothing', async () => {
  const red = await join(server.url, { to: 'new', name: 'Red' });
  red.say('hello');
  red.start();
  await red.until(() => red.lobby.phase === 'racing');
  server.registry.endRace(red.lobby.code);
  await red.until(() => red.lobby.outcome?.raceId);
  await eventually(() =>
    expect(standIn.posts()[0]).toEqual([expect.stringMatching(/^Race at .*, 1 lap$/), '1  DNF  Red']),
  );
  expect([red.lobby.hasChat, red.chat]).toEqual([false, []]);
  red.leave();
});
