// Two server processes on a real Redis. Needs redis-server.
import { BUILT_IN_TRACKS } from '../../shared/racing/track/circuits.ts';
import { CHICANE, eventually, fileScopedFolder, freePort, onLoopback, run, serve } from '../support/processes.ts';
import { onRedis, PASSWORD, startRedis } from '../support/redis.ts';
import {
  ADMIN_TOKEN,
  callAdmin,
  getJson,
  leaveSeatedPlayers,
  outcomeFor,
  reasonForLeaving,
  seatPlayer,
  startRace,
} from '../support/visitors.ts';

afterAll(leaveSeatedPlayers);

async function startCluster({ sharedFolder = true } = {}) {
  const port = await freePort();
  const redis = await startRedis(port);
  const variables = {
    ...onRedis(port),
    ...(sharedFolder && { CHICANE_DATA_DIR: fileScopedFolder() }),
    CHICANE_ADMIN_TOKEN: ADMIN_TOKEN,
    CHICANE_LOG_LEVEL: 'debug',
  };
  const [one, other] = await Promise.all([serve({ ...variables, CHICANE_PATH_PREFIX: '/one' }), serve(variables)]);
  return { port, redis, one, other };
}

const healthIs = (server, problems) =>
  eventually(async () => expect((await getJson(`${server.url}/healthz`)).problems).toEqual(problems));
const roomCodes = async (server) => (await getJson(`${server.url}/api/rooms`)).rooms.map(({ code }) => code);

test.concurrent('a code works from either server, by UDP; the race outlives Redis, and the room is found again', async () => {
  const { port, redis, one, other } = await startCluster();
  const red = await seatPlayer(one.url, { laps: 1 });
  const byCode = { to: 'code', code: red.lobby.code };
  const blue = await seatPlayer(other.url, { ...byCode, name: 'Blue' });
  await startRace([red, blue], 'racing');

  await redis.stop('SIGKILL');
  for (const server of [one, other]) await healthIs(server, ['redis']);
  await expect(seatPlayer(other.url, byCode)).rejects.toMatchObject({ reason: 'unavailable' });
  await eventually(() => expect(blue.race.board.scores[blue.race.slot].splitsMs).not.toEqual([]));

  await startRedis(port);
  const watcher = await eventually(() => seatPlayer(other.url, { ...byCode, name: 'Green' }));
  const outcomes = await Promise.all([red, blue].map(outcomeFor));
  expect(outcomes[0].results.map(({ status }) => status)).toEqual(['finished', 'finished']);
  expect(outcomes[1]).toEqual(outcomes[0]);
  expect([blue.link.transport, watcher.lobby.code]).toEqual(['udp', byCode.code]);

  for (const server of [one, other]) {
    expect((await getJson(`${server.url}/api/results`)).results).toMatchObject([
      { id: outcomes[0].raceId, hasReplay: true },
    ]);
    await healthIs(server, []);
    expect(await server.stop()).toBe(0);
    const alarms = server.logged().filter(({ level }) => level === 'error');
    expect(alarms).toMatchObject([{ msg: expect.stringMatching(/^Redis is down/) }]);
    expect(server.stderr).not.toContain(PASSWORD);
  }
});

test.concurrent('when one server is killed its rooms leave the list, and the other races on', async () => {
  const { one, other } = await startCluster();
  const doomed = await seatPlayer(one.url, { to: 'quick', spectating: true });
  const red = await seatPlayer(other.url);
  expect(await roomCodes(other)).toEqual([doomed.lobby.code]);
  await startRace([red]);

  await one.stop('SIGKILL');
  await eventually(async () => expect(await roomCodes(other)).toEqual([]));
  await expect(seatPlayer(other.url, { to: 'code', code: doomed.lobby.code })).rejects.toMatchObject({
    reason: 'unknown-code',
  });
  expect((await seatPlayer(other.url, { to: 'quick', spectating: true })).lobby.code).not.toBe(doomed.lobby.code);
  expect((await outcomeFor(red)).results).toMatchObject([{ status: 'finished' }]);
});

test.concurrent("a stopped server's rooms leave the list, and return with it; bans reach both", async () => {
  const { one, other } = await startCluster({ sharedFolder: false });
  const { lobby } = await seatPlayer(one.url, { private: false });
  const adminView = async () => (await callAdmin(other.url, 'GET', 'rooms')).json();
  await eventually(async () => expect(await adminView()).toMatchObject({ servers: 2, rooms: [{ code: lobby.code }] }));
  one.child.kill('SIGSTOP');
  try {
    const kick = callAdmin(other.url, 'POST', `players/${lobby.me.id}/kick`);
    expect(await adminView()).toMatchObject({ servers: 1, rooms: [], unanswered: [one.url.replace('http://', '')] });
    expect((await kick).status).toBe(503);
    await eventually(async () => expect(await roomCodes(other)).toEqual([]));
    await eventually(async () => expect((await adminView()).unanswered).toEqual([]));
  } finally {
    one.child.kill('SIGCONT');
  }
  await eventually(async () => expect(await roomCodes(other)).toEqual([lobby.code]));
  await eventually(async () => expect(await adminView()).toMatchObject({ servers: 2, rooms: [{ code: lobby.code }] }));
  expect((await seatPlayer(other.url, { to: 'code', code: lobby.code })).lobby.code).toBe(lobby.code);

  // They have a database each, so both must be told of a track, of a ban, and of the end of each.
  const published = { ...BUILT_IN_TRACKS[0], name: 'own' };
  expect((await callAdmin(other.url, 'PUT', 'tracks/own', { body: published })).status).toBe(201);
  expect(await getJson(`${one.url}/api/tracks/own`)).toEqual(published);
  expect((await callAdmin(one.url, 'DELETE', 'tracks/own')).status).toBe(204);
  expect((await fetch(`${other.url}/api/tracks/own`)).status).toBe(404);
  const red = await seatPlayer(one.url);
  const ban = await (await callAdmin(other.url, 'POST', `players/${red.lobby.me.id}/ban`)).json();
  expect([ban, await reasonForLeaving(red)]).toEqual([{ address: '127.0.0.1' }, 'banned']);
  for (const { url } of [one, other]) await expect(seatPlayer(url)).rejects.toMatchObject({ reason: 'banned' });
  expect((await callAdmin(one.url, 'DELETE', 'bans/127.0.0.1')).status).toBe(204);
  for (const { url } of [one, other]) expect((await seatPlayer(url)).ended).toBeNull();
});

test.concurrent('a frozen Redis holds up neither a refusal nor a clean stop', async () => {
  const { redis, one, other } = await startCluster();
  const red = await seatPlayer(one.url, { laps: 9 });
  await startRace([red]);
  redis.child.kill('SIGSTOP');
  try {
    await expect(seatPlayer(other.url)).rejects.toMatchObject({ reason: 'unavailable' });
    expect(await one.stop()).toBe(0);
    await healthIs(other, ['redis']);
    expect((await getJson(`${other.url}/api/results`)).results).toMatchObject([{ laps: 9 }]);
  } finally {
    redis.child.kill('SIGCONT');
  }
  await eventually(() => seatPlayer(other.url));
  expect(one.logged().filter(({ msg }) => /unhandled/.test(msg))).toEqual([]);
});

test.concurrent('an absent Redis, a wrong password or no public address stops the start, and is named', async () => {
  const port = await freePort();
  const tryToServe = (variables) => run([...CHICANE, 'serve'], { env: { ...onLoopback(), ...variables } });
  const absent = await tryToServe(onRedis(port));
  await startRedis(port);
  const refusing = await tryToServe(onRedis(port, 'hunter2'));
  expect([absent, refusing]).toMatchObject([
    { status: 1, stderr: expect.stringMatching(/^error: Redis at 127\.0\.0\.1:\d+ .*ECONNREFUSED.*CHICANE_REDIS_URL/) },
    { status: 1, stderr: expect.stringMatching(/^error: Redis at .*WRONGPASS/) },
  ]);
  expect(refusing.stderr).not.toContain('hunter2');
  const unfindable = await tryToServe({ ...onRedis(port), CHICANE_PUBLIC_HOST: '' });
  expect(unfindable).toMatchObject({ status: 2, stderr: expect.stringMatching(/no public address/) });
});
