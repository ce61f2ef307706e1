import { BUILT_IN_TRACKS } from '../../../shared/racing/track/circuits.ts';
import { eventually, fileScopedFolder } from '../../support/processes.ts';
import { startTestServer } from '../../support/server.ts';
import {
  ADMIN_TOKEN,
  callAdmin,
  getJson,
  leaveSeatedPlayers,
  outcomeFor,
  reasonForLeaving,
  seatPlayer,
  startRace,
} from '../../support/visitors.ts';

let server;
afterEach(() => {
  leaveSeatedPlayers();
  return server.stop();
});

async function start(settings = {}) {
  server = await startTestServer({ adminToken: ADMIN_TOKEN, ...settings });
}
const admin = (...call) => callAdmin(server.url, ...call);
const statusOf = async (...call) => (await admin(...call)).status;

test('without a token the page and the API are off, and say how to switch them on', async () => {
  await start({ adminToken: null });
  for (const reply of [await fetch(`${server.url}/admin`), await admin('GET', 'rooms', { token: 'null' })]) {
    expect([reply.status, await reply.text()]).toEqual([404, expect.stringContaining('CHICANE_ADMIN_TOKEN')]);
  }
});

test('wrong tokens are limited, after which the right one is refused too; neither is logged', async () => {
  await start({ maxGuessesPerMinute: 2 });
  expect((await fetch(`${server.url}/api/admin/rooms?token=${ADMIN_TOKEN}`)).status).toBe(401);
  const statuses = [];
  for (const token of [ADMIN_TOKEN, 'hunter2', 'hunter2', 'hunter2', ADMIN_TOKEN]) {
    statuses.push(await statusOf('GET', 'rooms', { token }));
  }
  expect(statuses).toEqual([200, 401, 401, 429, 429]);
  expect(JSON.stringify(server.logged)).not.toMatch(new RegExp(`hunter2|${ADMIN_TOKEN}`));
});

test('the admin and /metrics see a race; the admin sets the next track, ends the race and kicks', async () => {
  await start();
  const red = await seatPlayer(server.url);
  const { code } = red.lobby;
  const blue = await seatPlayer(server.url, { to: 'code', code, name: 'Blue' }, { createRtc: null });
  const [, second, third] = BUILT_IN_TRACKS.map(({ name }) => name);

  expect(await statusOf('POST', `rooms/${code}/end-race`)).toBe(409);
  expect(await statusOf('POST', `rooms/${code}/next-track`, { body: { track: 'nowhere' } })).toBe(404);
  expect(await statusOf('POST', `rooms/${code}/next-track`, { body: { trak: third } })).toBe(400);
  await admin('POST', `rooms/${code}/next-track`);
  await red.until(() => red.lobby.track === second);
  await admin('POST', `rooms/${code}/next-track`, { body: { track: third } });
  await startRace([red, blue]);

  const player = { address: '127.0.0.1', rttMs: expect.any(Number) };
  const players = [
    { ...player, name: 'Red', transport: 'udp' },
    { ...player, name: 'Blue', transport: 'ws' },
  ];
  await eventually(async () => {
    expect((await (await admin('GET', 'rooms')).json()).rooms).toMatchObject([{ code, private: true, players }]);
  });
  await expect(seatPlayer(server.url, { to: 'code', code: 'ZZZZZ' })).rejects.toThrow();
  await eventually(async () => {
    const metrics = await (await fetch(`${server.url}/metrics`)).text();
    expect(metrics).toContain('chicane_players{transport="udp"} 1\nchicane_players{transport="ws"} 1\n');
    expect(metrics).toContain('chicane_refusals_total{reason="unknown-code"} 1\n');
    expect(metrics).toContain('chicane_drops_total{cause="malformed"} 0\n');
    expect(metrics).toMatch(/^chicane_tick_lateness_seconds_count [1-9]/m);
    expect(metrics).toMatch(/^chicane_round_trip_seconds_count [1-9]/m);
    expect(metrics).not.toContain(code);
  });

  expect(await statusOf('POST', `rooms/${code}/end-race`)).toBe(204);
  const { raceId } = await outcomeFor(red);
  expect((await getJson(`${server.url}/api/results`)).results).toMatchObject([
    { id: raceId, track: third, hasReplay: true },
  ]);

  expect(await statusOf('POST', `players/${blue.lobby.me.id}/kick`)).toBe(204);
  expect(await reasonForLeaving(blue)).toBe('kicked');
  expect(red.ended).toBeNull();
  expect(await statusOf('POST', 'players/nobody/kick')).toBe(404);
});

test('a ban outlasts a restart, and so does lifting it', async () => {
  const dataDir = fileScopedFolder();
  const restart = () => server.stop().then(() => start({ dataDir }));
  await start({ dataDir });
  const red = await seatPlayer(server.url);
  expect(await (await admin('POST', `players/${red.lobby.me.id}/ban`)).json()).toEqual({ address: '127.0.0.1' });
  expect(await reasonForLeaving(red)).toBe('banned');

  await restart();
  await expect(seatPlayer(server.url)).rejects.toMatchObject({ reason: 'banned' });
  expect(await (await admin('GET', 'bans')).json()).toEqual({
    bans: ['127.0.0.1'],
    details: [{ address: '127.0.0.1', name: 'Red', bannedAt: expect.stringMatching(/Z$/) }],
  });
  expect(await statusOf('DELETE', 'bans/127.0.0.1')).toBe(204);

  await restart();
  expect((await seatPlayer(server.url)).ended).toBeNull();
});

test('both lists name the track being raced and the next, and capitals in a name make no difference', async () => {
  const [first, second, third] = BUILT_IN_TRACKS.map(({ name }) => name);
  await start({ tracks: [second.toUpperCase(), first], bots: 2 });
  expect((await getJson(`${server.url}/api/server`)).defaults.track).toBe(second);
  const red = await seatPlayer(server.url, { to: 'quick' });
  await startRace([red], 'countdown');
  const lists = async () => [await getJson(`${server.url}/api/rooms`), await (await admin('GET', 'rooms')).json()];
  expect(await lists()).toMatchObject(Array(2).fill({ rooms: [{ track: second, nextTrack: first }] }));
  await admin('POST', `rooms/${red.lobby.code}/next-track`, { body: { track: third.toUpperCase() } });
  expect(await lists()).toMatchObject(Array(2).fill({ rooms: [{ track: second, nextTrack: third }] }));
  expect((await seatPlayer(server.url, { track: third.toUpperCase() })).lobby.track).toBe(third);
});
