// Whole peer-to-peer races on real sockets. They run side by side, each in its own room.
import { setTimeout as sleep } from 'node:timers/promises';
import { raceFleet } from '../../server/bots/fleet.ts';
import { Random } from '../../shared/math/random.ts';
import { encodePeerMessage } from '../../shared/protocol/peer-message.ts';
import { encodeRelay } from '../../shared/protocol/relay.ts';
import { RACE_PAYLOADS } from '../../shared/racing/event-codec.ts';
import { PACKET } from '../../shared/room/messages.ts';
import { RECONNECT_GRACE_MS } from '../../shared/room/presence.ts';
import { bareClient, join, pastSplit, startRooms, tcpHop, waitFor } from '../server/rooms/support.ts';

let server;
beforeAll(async () => {
  server = await startRooms();
});
afterAll(() => server.stop());

const pathsOf = ({ peers }) => peers.map(({ address, path }) => `${address} ${path}`);

test.concurrent('three peers finish after the clock master leaves, and the result is marked as self-reported', async () => {
  const sessions = [];
  const racing = raceFleet({
    url: server.url,
    frameHz: 60,
    count: 4,
    mode: 'p2p',
    onSeated: (session) => sessions.push(session),
  });
  await waitFor(() => sessions.length === 4 && pastSplit(sessions[0]));
  sessions.find(({ race }) => race.isClockMaster).leave();
  const { players, outcome } = await racing;
  expect(players.map(({ finished }) => finished).sort()).toEqual([false, true, true, true]);
  expect(outcome).toMatchObject({ selfReported: true, raceId: expect.any(String) });
  expect(outcome.results.map(({ status }) => status)).toEqual(['finished', 'finished', 'finished', 'disconnected']);
  for (const { peers } of players.filter(({ finished }) => finished)) {
    expect(peers.map(({ path }) => path)).toEqual(['direct', 'direct']);
  }
});

test.concurrent('a pair that cannot connect finishes through the relay, while both reach the third directly', async () => {
  const sessions = [];
  // Each of the pair keeps its own candidates from the other, so neither learns an address to try.
  const blind = (platform, other) => ({
    ...platform,
    async openSocket(seat) {
      const socket = await platform.openSocket(seat);
      const send = socket.send.bind(socket);
      socket.send = (type, message) => {
        if (type !== 'signal' || message.peer !== other) send(type, message);
        else if (message.kind !== 'candidate')
          send(type, { ...message, text: message.text.replace(/^a=candidate.*\r\n/gm, '') });
      };
      return socket;
    },
  });
  const racing = raceFleet({
    url: server.url,
    frameHz: 60,
    count: 3,
    mode: 'p2p',
    platformFor: (index, usual) => (index < 2 ? blind(usual, 1 - index) : usual),
    onSeated: (session) => sessions.push(session),
  });
  await waitFor(() => sessions.length === 3 && pastSplit(sessions[0]));
  const [first, second] = sessions[1].race.frame(performance.now()).cars;
  expect(Math.hypot(first.x - second.x, first.y - second.y)).toBeLessThan(150);
  const { players } = await racing;
  expect(players.map(({ finished }) => finished)).toEqual([true, true, true]);
  expect(players.map(pathsOf)).toEqual([
    ['1 relayed', '2 direct'],
    ['0 relayed', '2 direct'],
    ['0 direct', '1 direct'],
  ]);
});

test.concurrent('peers finish through a cut socket and a reload, and a late joiner watches', async () => {
  const hop = await tcpHop(server.port);
  const dropped = await join(hop.url, { to: 'new', mode: 'p2p', laps: 2 }, { udp: true });
  const toRoom = { to: 'code', code: dropped.lobby.code };
  const oldPage = await join(server.url, toRoom, { udp: true });
  dropped.start();
  await waitFor(() => pastSplit(dropped) && pastSplit(oldPage));
  const { ticket } = dropped;
  hop.cut();
  await waitFor(() => dropped.ticket !== ticket);
  const newPage = await join(server.url, { ticket: oldPage.ticket }, { udp: true });
  const late = await join(server.url, toRoom, { udp: true });
  await waitFor(() => pathsOf(late.link).join() === '0 direct,1 direct' && pathsOf(newPage.link).includes('0 direct'));
  await waitFor(() => late.lobby.outcome && late.race.board.ended);
  expect(late.race.slot).toBeNull();
  expect(late.lobby.outcome.results.map(({ status }) => status)).toEqual(['finished', 'finished']);
  expect(late.race.board.results()).toEqual(late.lobby.outcome.results);
  for (const session of [dropped, newPage, late]) session.leave();
  hop.close();
});

test.concurrent("one peer's garbage, false signals and false result harm no other", async () => {
  const red = await join(server.url, { to: 'new', mode: 'p2p', name: 'Red' }, { udp: true });
  const toRoom = { to: 'code', code: red.lobby.code };
  const { socket } = await bareClient(server.url, toRoom);
  const blue = await join(server.url, { ...toRoom, name: 'Blue' }, { udp: true });
  red.start();
  await waitFor(() => blue.race);
  const random = new Random(9);
  for (const event of [{ type: 'retire', slot: 0, reason: 'surrendered', distanceM: 0 }, { type: 'end' }]) {
    socket.sendBytes(PACKET, encodePeerMessage(1, { type: 'events', firstId: 0, events: [event] }, RACE_PAYLOADS));
  }
  for (let round = 0; round < 150; round++) {
    const length = round % 3 === 0 ? 32 : 1 + random.below(80);
    const payload = Uint8Array.from({ length }, (_, i) => (i === 0 ? (random.below(10) << 4) | 1 : random.below(256)));
    const peer = 2 * random.below(2);
    socket.sendBytes(PACKET, encodeRelay(1, { peer, reliable: round % 2 === 0, payload }));
    socket.send('signal', {
      peer,
      attempt: 1,
      kind: ['offer', 'answer', 'candidate'][round % 3],
      text: payload.join(' '),
    });
    await sleep(60);
  }
  await socket.leave();
  await waitFor(() => red.lobby.outcome);
  expect(blue.race.stats(performance.now()).dropped).toBeGreaterThan(0);
  expect(red.lobby.outcome.results.map(({ name, status }) => `${name} ${status}`).sort()).toEqual([
    'Blue finished',
    // It never drives, so on a slow machine it is retired before it has left.
    expect.stringMatching(/^Driver (disconnected|idle)$/),
    'Red finished',
  ]);
  for (const session of [red, blue]) session.leave();
});

test.concurrent('a seat and its car are given up half a minute after a drop', async () => {
  const owner = await join(server.url, { to: 'new', mode: 'p2p', laps: 5 });
  const { socket, platform } = await bareClient(server.url, { to: 'code', code: owner.lobby.code });
  owner.start();
  await waitFor(() => owner.race);
  const droppedAtMs = platform.now();
  socket.connection.close();
  await waitFor(() => owner.lobby.members.length === 1 && owner.race.board.scores[1].status === 'disconnected');
  expect(platform.now() - droppedAtMs).toBeGreaterThanOrEqual(RECONNECT_GRACE_MS);
  owner.leave();
});
