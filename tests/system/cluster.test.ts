// Two server processes that share a real Redis and a real PostgreSQL, and no folder.
import { setTimeout as sleep } from 'node:timers/promises';
import { BUILT_IN_TRACKS } from '../../shared/racing/track/circuits.ts';
import { usePostgres } from '../support/postgres.ts';
import { eventually, freePort, serve } from '../support/processes.ts';
import { onRedis, startRedis } from '../support/redis.ts';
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

const postgres = usePostgres();
afterAll(leaveSeatedPlayers);

test('two servers show the same results, replays and boards, a ban holds on both, and either admin acts on both', async () => {
  const redisPort = await freePort();
  await startRedis(redisPort);
  const variables = {
    ...onRedis(redisPort),
    CHICANE_DATABASE_URL: await postgres.newDatabase(),
    CHICANE_ADMIN_TOKEN: ADMIN_TOKEN,
  };
  const servers = await Promise.all([serve(variables), serve(variables)]);
  const [one, other] = servers;
  const admin = (server, ...call) => callAdmin(server.url, ...call);
  const fromBoth = async (read) => {
    const [first, second] = await Promise.all(servers.map(read));
    expect(second).toEqual(first);
    return first;
  };

  const red = await seatPlayer(one.url);
  const blue = await seatPlayer(other.url, { name: 'Blue', laps: 9 });
  const green = await seatPlayer(one.url, { to: 'code', code: blue.lobby.code, name: 'Green' });
  const nextTrack = BUILT_IN_TRACKS[1].name;
  await Promise.all([startRace([red]), startRace([blue, green])]);
  expect((await admin(one, 'POST', `rooms/${blue.lobby.code}/next-track`, { body: { track: nextTrack } })).status).toBe(
    204,
  );
  const rooms = await fromBoth(async (server) => {
    const { rooms } = await (await admin(server, 'GET', 'rooms')).json();
    return rooms.map(({ server, track, nextTrack, players }) => [
      server,
      track,
      nextTrack,
      players.map(({ name }) => name),
    ]);
  });
  expect(rooms.toSorted()).toEqual(
    [
      [new URL(one.url).host, 'sprint', 'sprint', ['Red']],
      [new URL(other.url).host, 'sprint', nextTrack, ['Blue', 'Green']],
    ].toSorted(),
  );

  expect((await admin(one, 'POST', `rooms/${blue.lobby.code}/end-race`)).status).toBe(204);
  const raceIds = (await Promise.all([red, blue].map(outcomeFor))).map(({ raceId }) => raceId);
  expect((await admin(one, 'POST', `rooms/${blue.lobby.code}/end-race`)).status).toBe(409);
  expect((await admin(one, 'POST', `players/${green.lobby.me.id}/kick`)).status).toBe(204);
  expect(await reasonForLeaving(green)).toBe('kicked');

  const { results } = await fromBoth(({ url }) => getJson(`${url}/api/results`));
  expect(results).toMatchObject(raceIds.map((id) => ({ id, hasReplay: true })));
  const { bestLaps } = await fromBoth(({ url }) => getJson(`${url}/api/leaderboards/sprint`));
  expect(bestLaps).toMatchObject([{ name: 'Red', raceId: raceIds[0] }]);
  for (const id of raceIds) {
    const replay = await fromBoth(async ({ url }) => {
      const reply = await fetch(`${url}/api/replays/${id}`);
      return { status: reply.status, bytes: Buffer.from(await reply.arrayBuffer()).toString('base64') };
    });
    expect(replay).toEqual({ status: 200, bytes: expect.stringMatching(/.{200}/) });
  }

  const published = { ...BUILT_IN_TRACKS[0], name: 'own' };
  expect((await admin(one, 'PUT', 'tracks/own', { body: published })).status).toBe(201);
  await eventually(async () => expect(await getJson(`${other.url}/api/tracks/own`)).toEqual(published));
  expect((await admin(other, 'DELETE', 'tracks/own')).status).toBe(204);
  await eventually(async () => expect((await fetch(`${one.url}/api/tracks/own`)).status).toBe(404));

  // Blue is on the other server, and Red at the same address on this one.
  expect((await admin(one, 'POST', `players/${blue.lobby.me.id}/ban`)).status).toBe(200);
  await sleep(1000);
  for (const { url } of servers) await expect(seatPlayer(url)).rejects.toMatchObject({ reason: 'banned' });
  expect(await Promise.all([red, blue].map(reasonForLeaving))).toEqual(['banned', 'banned']);
  const { details } = await fromBoth(async (server) => (await admin(server, 'GET', 'bans')).json());
  expect(details).toMatchObject([{ address: '127.0.0.1', name: 'Blue' }]);
  expect((await admin(other, 'DELETE', 'bans/127.0.0.1')).status).toBe(204);
  for (const { url } of servers) await eventually(() => seatPlayer(url));

  expect(await one.stop()).toBe(0);
  expect(await (await admin(other, 'GET', 'rooms')).json()).toMatchObject({ servers: 1, unanswered: [] });
  expect(await other.stop()).toBe(0);
  expect(servers.flatMap((server) => server.logged()).filter(({ level }) => level === 'error')).toEqual([]);
});
