// Whole races on real sockets. They run side by side, each in its own room.
import { setTimeout as sleep } from 'node:timers/promises';
import { raceFleet } from '../../../server/bots/fleet.ts';
import { diagnose } from '../../../shared/connection/doctor.ts';
import { connectToServer } from '../../../shared/connection/server-rtc.ts';
import { Random } from '../../../shared/math/random.ts';
import { PACKET } from '../../../shared/room/messages.ts';
import { getJson } from '../../support/visitors.ts';
import {
  bareClient,
  createRtc,
  join,
  pastSplit,
  platformOf,
  startRooms,
  tcpHop,
  throughMapping,
  udpMapping,
  WEBSOCKET,
  waitFor,
} from './support.ts';

let server;
beforeAll(async () => {
  server = await startRooms();
});
afterAll(() => server.stop());

test.concurrent('eight bots finish over UDP with one result, which was stored before any of them heard of it', async () => {
  const sessions = [];
  const storedWhenTold = [];
  const { players, outcome } = await raceFleet({
    url: server.url,
    frameHz: 60,
    count: 8,
    onSeated(session) {
      sessions.push(session);
      const isStored = () => server.logged.some(({ room, raceId }) => room === session.lobby.code && raceId);
      session.until(() => session.lobby.outcome).then(() => storedWhenTold.push(isStored()));
    },
  });
  expect(server.logged).toContainEqual(expect.objectContaining({ websocket: WEBSOCKET }));
  expect(players.map(({ transport, finished }) => [transport, finished])).toEqual(Array(8).fill(['udp', true]));
  expect(players.map(({ position }) => position).sort()).toEqual([1, 2, 3, 4, 5, 6, 7, 8]);
  expect(storedWhenTold).toEqual(Array(8).fill(true));
  for (const { lobby } of sessions) expect(lobby.outcome).toEqual(outcome);
  const { results } = await getJson(`${server.url}/api/results`);
  const stored = results.find(({ id }) => id === outcome.raceId);
  expect(stored.entries.map(({ timeMs }) => timeMs)).toEqual(outcome.results.map(({ timeMs }) => timeMs));
});

test.concurrent('with UDP blocked or cut a bot finishes by WebSocket and knows why, and returns when UDP does', async () => {
  const [blocked, cut, mended] = await Promise.all([0, 1, 2].map(() => udpMapping(() => server.udpPort)));
  const sessions = [];
  blocked.blocked = true;
  const racing = raceFleet({
    url: server.url,
    frameHz: 60,
    count: 3,
    platformFor: (index, usual) => throughMapping(usual, [blocked, cut, mended][index]),
    onSeated: (session) => sessions.push(session),
  });
  await waitFor(() => sessions.length === 3 && pastSplit(sessions[1]));
  await waitFor(() => sessions.map(({ link }) => link.transport).join() === 'ws,udp,udp');
  cut.blocked = mended.blocked = true;
  await waitFor(() => sessions[2].link.noUdp?.cause === 'went-quiet');
  mended.blocked = false;
  const { players } = await racing;
  for (const mapping of [blocked, cut, mended]) mapping.close();
  expect(players).toMatchObject([
    { finished: true, transport: 'ws', noUdp: expect.stringContaining(`UDP at 127.0.0.1:${server.udpPort}`) },
    { finished: true, transport: 'ws', noUdp: expect.stringContaining('went quiet') },
    { finished: true, transport: 'udp', noUdp: null },
  ]);
});

test.concurrent('a cut socket and a reloaded page keep their cars, and a late joiner watches and then races', async () => {
  const hop = await tcpHop(server.port);
  const dropped = await join(hop.url, { to: 'new', name: 'Red' });
  const toRoom = { to: 'code', code: dropped.lobby.code };
  const oldPage = await join(server.url, { ...toRoom, name: 'Blue' });
  dropped.start();
  await waitFor(() => pastSplit(dropped) && pastSplit(oldPage));

  hop.cut();
  const newPage = await join(server.url, { ticket: JSON.parse(JSON.stringify(oldPage.ticket)) });
  const late = await join(server.url, { ...toRoom, name: 'Green' });
  const all = [dropped, newPage, late];
  await waitFor(() => all.every(({ race, lobby }) => race?.board.ended && lobby.outcome));
  expect(oldPage.ended.reason).toBe('replaced');
  expect(all.map(({ race }) => race.slot)).toEqual([0, 1, null]);
  expect(late.race.board.log).toContainEqual(expect.objectContaining({ type: 'reconnect', slot: 0 }));
  expect(late.lobby.outcome.results.map(({ status }) => status)).toEqual(['finished', 'finished']);
  for (const { race } of all) expect(race.board.results()).toEqual(late.lobby.outcome.results);

  for (const session of all) session.setReady(true);
  await waitFor(() => late.race.setup.heat === 2);
  expect(late.race.setup.entrants[late.race.slot].name).toBe('Green');
  for (const session of all) session.leave();
  hop.close();
});

test.concurrent('garbage from one driver, on both channels, harms no other', async () => {
  const honest = await join(server.url, { to: 'new', name: 'Red' }, { udp: true });
  const { socket, platform } = await bareClient(server.url, { to: 'code', code: honest.lobby.code }, { udp: true });
  const rtc = createRtc({ platform });
  await connectToServer(rtc, socket, platform.serverHost);
  honest.start();
  const random = new Random(5);
  const noise = (length) => Uint8Array.from({ length }, () => random.below(256));
  const values = [null, -1, 'x', [], { laps: 0 }, { name: 5 }, { sdp: 'x' }, { peer: 0 }];
  const types = ['profile', 'ready', 'configure', 'signal', 'offer', 'constructor', '__proto__'];
  let sentByUdp = 0;
  for (let round = 0; round < 200; round++) {
    const packet = Uint8Array.of((random.below(10) << 4) | 1, ...noise(random.below(60)));
    socket.sendBytes(PACKET, round % 50 === 0 ? noise(2000) : packet);
    await waitFor(() => rtc.send(packet, false) && ++sentByUdp);
    socket.send(types[round % types.length], values[random.below(values.length)]);
    // A frame of Colyseus's own, with a body that it can't read.
    if (round % 10 === 0) socket.connection.send(Uint8Array.of(17, 0xdb, ...noise(round % 7)));
    await sleep(50);
  }
  rtc.close();
  await socket.leave();
  await waitFor(() => honest.lobby.outcome);
  expect(honest.lobby.outcome.results[0]).toMatchObject({ name: 'Red', status: 'finished' });
  expect(server.registry.counters.drops.get('malformed')).toBeGreaterThan(sentByUdp);
  expect(server.registry.counters.drops.get('oversized')).toBe(4);
  expect(server.registry.counters.roomsFailed).toBe(0);
  honest.leave();
});

test.concurrent('a socket that goes silent without closing is replaced', async () => {
  const hop = await tcpHop(server.port);
  const session = await join(hop.url, { to: 'new' });
  const { ticket } = session;
  hop.freeze();
  await waitFor(() => session.ticket !== ticket);
  session.setReady(true);
  await waitFor(() => session.race);
  session.leave();
  hop.close();
});

test.concurrent('the doctor measures both channels, or finds that UDP is blocked', async () => {
  const mapping = await udpMapping(() => server.udpPort);
  const platform = throughMapping(platformOf(server.url, { udp: true }), mapping);
  const advertised = { hosts: ['127.0.0.1'], port: server.udpPort, configured: false };
  const working = { rttMs: expect.any(Number), lossPct: 0 };
  expect(await diagnose(platform)).toEqual({ webSocket: working, advertised, udp: working });
  mapping.close();
  expect(await diagnose(platform)).toEqual({ webSocket: working, advertised, udp: 'blocked' });
});
