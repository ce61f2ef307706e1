import { matchMaker } from '@colyseus/core';
import { reserveSeat } from '../../../shared/connection/seat.ts';
import { Session } from '../../../shared/connection/session.ts';
import { PROTOCOL_VERSION } from '../../../shared/protocol/header.ts';
import { ROOM_SEATS } from '../../../shared/room/view.ts';
import { getJson } from '../../support/visitors.ts';
import { join, platformOf, refusalOf, startRooms, tcpHop, udpMapping, waitFor } from './support.ts';

let server;
afterEach(() => server.stop());

const names = ({ lobby }) => lobby.members.map(({ name }) => name);

test('two who click quick play together share a grid that bots fill, and a third does not wait for their race', async () => {
  server = await startRooms({ bots: 4 });
  const pair = await Promise.all(['Red', 'Red'].map((name) => join(server.url, { to: 'quick', name, colour: 3 })));
  await waitFor(() => names(pair[0]).length === 2);
  expect(pair[0].lobby).toMatchObject({ quick: true, ownerId: null, startsInS: expect.any(Number) });
  for (const session of pair) session.start();
  await waitFor(() => pair.every(({ race }) => race));
  expect(pair[0].race.setup.entrants).toMatchObject([
    { bot: true },
    { bot: true },
    { name: 'Red', colour: 3 },
    { name: 'Red 2', colour: 4 },
  ]);
  expect((await join(server.url, { to: 'quick' })).lobby.code).not.toBe(pair[0].lobby.code);
});

test('a private room is joined by its code as people type it, and only public rooms are listed', async () => {
  server = await startRooms({ pathPrefix: '/race' });
  const owner = await join(server.url, { to: 'new', name: 'Red', laps: 5 });
  const open = await join(server.url, { to: 'new', private: false });
  const guest = await join(server.url, { to: 'code', code: ` ${owner.lobby.code.toLowerCase()} `, name: 'Blue' });
  expect((await getJson(`${server.url}/api/rooms`)).rooms).toMatchObject([
    { code: open.lobby.code, players: 1, phase: 'lobby' },
  ]);
  owner.configure({ rules: 'arcade', laps: undefined });
  guest.setProfile({ name: 'Sky', colour: 12 });
  await waitFor(
    () => guest.lobby.rules === 'arcade' && owner.lobby.members[1]?.pingMs !== null && names(owner)[1] === 'Sky',
  );
  expect(guest.lobby).toMatchObject({ laps: 5, ownerId: owner.lobby.me.id });
  owner.leave();
  await waitFor(() => guest.lobby.ownerId === guest.lobby.me.id);
});

test('each refusal has its reason and its status', async () => {
  server = await startRooms();
  const post = async (body) => {
    const init = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
    const response = await fetch(`${server.url}/api/seats`, init);
    return [response.status, (await response.json()).refused];
  };
  const version = PROTOCOL_VERSION;
  expect(await post({ version: version + 1, to: 'somewhere new' })).toEqual([400, 'old-version']);
  expect(await post({ version, to: 'new', laps: 0 })).toEqual([400, 'bad-request']);
  expect(await post([])).toEqual([400, 'bad-request']);
  expect(await post({ version, to: 'new', track: 'nowhere' })).toEqual([400, 'unknown-track']);
  for (const code of ['BBBBB', 'constructor', ''])
    expect(await post({ version, to: 'code', code })).toEqual([404, 'unknown-code']);

  const { lobby, ticket } = await join(server.url, { to: 'new', mode: 'p2p' });
  const joins = Array.from({ length: ROOM_SEATS.p2p }, () =>
    refusalOf(join(server.url, { to: 'code', code: lobby.code })),
  );
  expect((await Promise.all(joins)).sort()).toEqual(['full', ...Array(ROOM_SEATS.p2p - 1).fill('seated')]);
  const forged = { ...ticket, seat: { ...ticket.seat, reconnectionToken: 'guess' } };
  for (const ticket of [forged, null, { version }])
    expect(await refusalOf(join(server.url, { ticket }))).toBe('expired');
  expect(server.registry.counters.refusals.get('unknown-code')).toBe(3);

  await server.stop();
  expect(await refusalOf(join(server.url, { to: 'quick' }))).toBe('unreachable');
});

test('a password is asked for, and guesses at it or at room codes are rate-limited by address', async () => {
  server = await startRooms({ password: 'pit lane', maxGuessesPerMinute: 2 });
  const ask = (request, from = '192.0.2.1') => refusalOf(join(server.url, request, { from }));
  const answers = [];
  for (const password of [undefined, 'pit lane', 'a', 'b', 'pit lane'])
    answers.push(await ask({ to: 'new', password }));
  expect(answers).toEqual(['password-needed', 'seated', 'wrong-password', 'wrong-password', 'too-many-guesses']);
  expect(await ask({ to: 'new', password: 'pit lane' }, '192.0.2.2')).toBe('seated');
  const guess = () => ask({ to: 'code', code: 'BBBBB', password: 'pit lane' }, '192.0.2.3');
  expect([await guess(), await guess(), await guess()]).toEqual(['unknown-code', 'unknown-code', 'too-many-guesses']);
  expect(JSON.stringify(server.logged)).not.toContain('pit lane');
});

test('the host kicks, bans, changes the track and ends the race', async () => {
  server = await startRooms();
  const { registry } = server;
  const owner = await join(server.url, { to: 'new' });
  const toRoom = { to: 'code', code: owner.lobby.code };
  const [kicked, banned, housemate] = await Promise.all(
    ['192.0.2.1', '2001:db8::1', '2001:db8::2'].map((from) => join(server.url, toRoom, { from })),
  );
  expect([registry.kick(kicked.lobby.me.id), registry.kick('nobody')]).toEqual([true, false]);
  await server.store.bans.add('2001:db8:0:0::/64', 'Blue');
  await waitFor(() => kicked.ended && banned.ended && housemate.ended && names(owner).length === 1);
  expect([kicked, banned, housemate].map(({ ended }) => ended.reason)).toEqual(['kicked', 'banned', 'banned']);
  expect(await refusalOf(join(server.url, { ticket: kicked.ticket }))).toBe('expired');
  expect(await refusalOf(join(server.url, toRoom, { from: '2001:db8::ffff' }))).toBe('banned');

  expect([
    registry.endRace(toRoom.code),
    registry.nextTrack(toRoom.code, 'nowhere'),
    registry.nextTrack(toRoom.code),
  ]).toEqual([false, false, true]);
  owner.start();
  await waitFor(() => owner.race);
  expect(owner.race.setup.track.name).not.toBe('sprint');
  expect(registry.endRace(toRoom.code)).toBe(true);
  await waitFor(() => owner.lobby.phase === 'results' && owner.race.board.ended);
  expect(owner.lobby.outcome).toMatchObject({ results: [{ status: 'timeout' }], stoppedBy: 'host' });
  expect(owner.lobby.outcome).toMatchObject({ started: false, raceId: null });
});

test('a seat is kept for one who has dropped, until the host takes it away', async () => {
  server = await startRooms();
  const hop = await tcpHop(server.port);
  const owner = await join(server.url, { to: 'new' });
  const dropped = await join(hop.url, { to: 'code', code: owner.lobby.code });
  hop.close();
  await waitFor(() => dropped.link.reconnecting && owner.lobby.members[1]?.connected === false);
  server.registry.kick(dropped.lobby.me.id);
  await waitFor(() => names(owner).length === 1, 20_000);
  dropped.leave();
});

test('a player whose WebRTC throws joins by WebSocket, and is told so', async () => {
  server = await startRooms();
  const platform = { ...platformOf(server.url), createRtc: () => JSON.parse('switched off') };
  const session = await Session.join(platform, { to: 'quick' }, () => 0);
  expect(session.link).toMatchObject({ transport: 'ws', noUdp: { cause: 'unsupported' } });
});

test('a room that throws is closed, and another races on', async () => {
  server = await startRooms();
  const [failing, other] = await Promise.all([0, 1].map(() => join(server.url, { to: 'new' })));
  for (const session of [failing, other]) session.start();
  await waitFor(() => failing.race && other.race);
  for (const connection of matchMaker.getLocalRoomById(failing.lobby.code).connections.values()) {
    connection.send = () => JSON.parse('not JSON');
  }
  await waitFor(() => failing.ended && server.registry.rooms().length === 1);
  expect([failing.ended.reason, server.registry.counters.roomsFailed]).toEqual(['room-failed', 1]);
  const fromMs = other.race.frame(performance.now())?.raceTimeMs ?? -5000;
  await waitFor(() => other.race.frame(performance.now())?.raceTimeMs > fromMs + 500);
  expect(other.ended).toBeNull();
});

test.each(['server', 'p2p'])('a shutdown in a %s race stores it, and tells the players', async (mode) => {
  server = await startRooms();
  const session = await join(server.url, { to: 'new', mode }, { udp: true });
  session.start();
  await waitFor(() => session.lobby.phase === 'racing' && session.link.transport === 'udp');
  await server.stop();
  await waitFor(() => session.ended);
  expect(session.ended.reason).toBe('shut-down');
  expect(session.lobby.outcome.raceId).toEqual(expect.any(String));
});

test('a player reaches a mapped UDP port', async () => {
  const mapping = await udpMapping(() => server.udpPort);
  server = await startRooms({ publicHost: 'localhost', publicUdpPort: mapping.port });
  const session = await join(server.url, { to: 'new' }, { udp: true });
  await waitFor(() => session.link.transport === 'udp' && server.registry.rooms()[0].players[0].transport === 'udp');
  expect(mapping.forwarded).toBeGreaterThan(0);
  mapping.close();
});

test('a seat that was never taken does not keep a room open past the shutdown, into the next server', async () => {
  server = await startRooms();
  const { lobby } = await join(server.url, { to: 'new' });
  await reserveSeat(platformOf(server.url), { to: 'code', code: lobby.code });
  await server.stop();
  expect(server.registry.rooms()).toEqual([]);
  expect(matchMaker.state).toBe(matchMaker.MatchMakerState.SHUTTING_DOWN);
});
