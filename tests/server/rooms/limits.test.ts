import { matchMaker } from '@colyseus/core';
import { reserveSeat } from '../../../shared/connection/seat.ts';
import { connectToServer } from '../../../shared/connection/server-rtc.ts';
import { Session } from '../../../shared/connection/session.ts';
import { decodeRelay, encodeRelay } from '../../../shared/protocol/relay.ts';
import { PACKET } from '../../../shared/room/messages.ts';
import { closeCodeOf } from '../../../shared/room/refusal.ts';
import {
  bareClient,
  createRtc,
  join,
  platformOf,
  refusalOf,
  startRooms,
  tcpHop,
  throughMapping,
  udpMapping,
  waitFor,
} from './support.ts';

let server;
afterEach(() => server.stop());

const ask = (request, from) => refusalOf(join(server.url, request, { from }));
const drops = (cause) => server.registry.counters.drops.get(cause) ?? 0;

/** Two bare clients in a peer-to-peer race, of which the second comes by `receiverUrl`. */
async function relayPair(receiverUrl = server.url) {
  const sender = await bareClient(server.url, { to: 'new', mode: 'p2p' });
  const receiver = await bareClient(receiverUrl, { to: 'code', code: sender.socket.roomId });
  sender.socket.send('start', true);
  await waitFor(() => receiver.heard.some(({ type }) => type === 'race'));
  const packet = encodeRelay(1, { peer: 1, reliable: true, payload: new Uint8Array(998) });
  const relay = (kilobytes) => {
    for (let sent = 0; sent < kilobytes; sent++) sender.socket.sendBytes(PACKET, packet);
  };
  return { sender, receiver, relay };
}

test('sixteen friends behind one address race by default, and all hear of a shutdown', async () => {
  server = await startRooms();
  const friends = await Promise.all(Array.from({ length: 16 }, () => join(server.url, { to: 'quick' })));
  for (const friend of friends) friend.start();
  await waitFor(() => friends.every(({ race }) => race));
  expect(new Set(friends.map(({ lobby, race }) => `${lobby.code} ${race.setup.entrants.length}`)).size).toBe(1);
  await server.stop();
  await waitFor(() => friends.every(({ ended }) => ended));
  expect(friends.map(({ ended }) => ended.reason)).toEqual(Array(16).fill('shut-down'));
});

test('rooms and seats are limited by address and in all, and come free again', async () => {
  server = await startRooms({ maxRooms: 3, maxRoomsPerAddress: 2, maxSeats: 5, maxSeatsPerAddress: 3 });
  const rush = await Promise.all([0, 1, 2, 3].map(() => ask({ to: 'new' }, '192.0.2.1')));
  expect(rush.sort()).toEqual(['seated', 'seated', 'too-many-rooms', 'too-many-rooms']);
  const last = await join(server.url, { to: 'new' }, { from: '192.0.2.2' });
  expect(await ask({ to: 'new' }, '192.0.2.3')).toBe('server-full');

  const toRoom = { to: 'code', code: server.registry.rooms()[0].code };
  const answers = [];
  for (const host of [1, 1, 3, 4]) answers.push(await ask(toRoom, `192.0.2.${host}`));
  expect(answers).toEqual(['seated', 'too-many-seats', 'seated', 'server-full']);
  last.leave();
  await waitFor(() => server.registry.rooms().length === 2);
  expect(await ask({ to: 'new' }, '192.0.2.4')).toBe('seated');
});

test('on a full server an idle seat and an idle room give way, and their holders are told; a race does not', async () => {
  server = await startRooms({ maxRooms: 2, maxSeats: 3, idleSeatS: 3 });
  const racing = await join(server.url, { to: 'new', laps: 9 }, { from: '192.0.2.1' });
  racing.start();
  const first = await join(server.url, { to: 'new' }, { from: '192.0.2.2' });
  const second = await join(server.url, { to: 'code', code: first.lobby.code }, { from: '192.0.2.2' });
  await waitFor(async () => (await ask({ to: 'code', code: racing.lobby.code }, '192.0.2.3')) === 'seated');
  await waitFor(() => first.ended);
  expect(second.ended).toBeNull();
  await waitFor(async () => (await ask({ to: 'new' }, '192.0.2.4')) === 'seated');
  await waitFor(() => second.ended);
  expect([first.ended.reason, second.ended.reason, racing.ended]).toEqual(['idle', 'idle', null]);
});

test('connection checks, which need no password, cannot use up every room', async () => {
  server = await startRooms({ password: 'pit lane', maxRooms: 20 });
  const visit = (_, host) =>
    refusalOf(reserveSeat(platformOf(server.url, { from: `192.0.2.${host}` }), { to: 'doctor' }));
  expect((await Promise.all(Array.from({ length: 20 }, visit))).filter((answer) => answer === 'seated')).toHaveLength(
    16,
  );
  expect(await ask({ to: 'new', password: 'pit lane' }, '198.51.100.1')).toBe('seated');
});

test('a client that sends too many messages, or too large a one, is disconnected, and no other is', async () => {
  server = await startRooms({ maxMessagesPerS: 100 });
  const bystander = await join(server.url, { to: 'new' });
  const toRoom = { to: 'code', code: bystander.lobby.code };
  const [byWs, byUdp, chatty, large] = await Promise.all(
    [0, 1, 2, 3].map(() => bareClient(server.url, toRoom, { udp: true })),
  );
  const rtc = createRtc(byUdp);
  await connectToServer(rtc, byUdp.socket, byUdp.platform.serverHost);
  for (let sent = 0; sent < 1000; sent++) byWs.socket.sendBytes(PACKET, Uint8Array.of(1));
  for (let sent = 0; sent < 400; sent++) chatty.socket.send('profile', { name: `Driver ${sent}` });
  large.socket.sendBytes(PACKET, new Uint8Array(40_000));
  await waitFor(() => {
    for (let sent = 0; sent < 50; sent++) rtc.send(Uint8Array.of(1), false);
    return [byWs, byUdp, chatty, large].every(({ closeCode }) => closeCode);
  });
  rtc.close();
  expect([byWs, byUdp, chatty].map(({ closeCode }) => closeCode)).toEqual(Array(3).fill(closeCodeOf('flooding')));
  await waitFor(() => bystander.lobby.members.filter(({ connected }) => connected).length === 1);
  expect([drops('rate'), bystander.ended]).toEqual([3, null]);
});

test('offers for UDP are limited, and one that is malformed is refused', async () => {
  server = await startRooms();
  const client = await bareClient(server.url, { to: 'new' }, { udp: true });
  const rtc = createRtc(client);
  const offer = { sdp: await rtc.offer(), host: '127.0.0.1' };
  rtc.close();
  const answers = await Promise.all(
    [{ ...offer, sdp: 'v=0' }, ...Array(20).fill(offer)].map((one) => client.socket.request('offer', one)),
  );
  expect(answers.slice(0, 2)).toMatchObject([
    null,
    { port: server.udpPort, sdp: expect.not.stringContaining('a=candidate') },
  ]);
  expect(answers.filter(Boolean).length).toBeLessThan(10);
});

test('relayed traffic stops at the budget', async () => {
  server = await startRooms({ maxRelayBytesPerS: 5000 });
  const { receiver, relay } = await relayPair();
  const relayed = () => receiver.heard.filter(({ type, message }) => type === PACKET && decodeRelay(1, message)).length;
  relay(200);
  await waitFor(() => relayed() + drops('relay-budget') === 200);
  expect(relayed()).toBeGreaterThanOrEqual(10);
  expect(relayed()).toBeLessThan(50);
});

test('a client that stops reading is cut off, and its sender is not', async () => {
  server = await startRooms({ maxRelayBytesPerS: 100_000_000, maxMessagesPerS: 100_000, maxBacklogBytes: 65_536 });
  const hop = await tcpHop(server.port);
  const { sender, relay } = await relayPair(hop.url);
  hop.freeze();
  await waitFor(() => {
    relay(200);
    return !server.registry.rooms()[0].players[1].connected;
  });
  hop.close();
  expect([drops('backlog'), sender.closeCode]).toEqual([1, null]);
});

test('a data channel that is not being read is closed at the same limit, and the WebSocket stays', async () => {
  server = await startRooms({ maxBacklogBytes: 65_536 });
  const mapping = await udpMapping(() => server.udpPort);
  const session = await Session.join(
    throughMapping(platformOf(server.url, { udp: true }), mapping),
    { to: 'new' },
    () => 0,
  );
  const [connection] = matchMaker.getLocalRoomById(session.lobby.code).connections.values();
  await waitFor(() => connection.transport === 'udp');
  mapping.close();
  // Sending at time 0 keeps the path from counting as silent, as if the player still sent but no longer read.
  let kilobytes = 0;
  for (; drops('backlog') === 0 && kilobytes < 5000; kilobytes++) connection.send(new Uint8Array(1000), false, 0);
  expect([drops('backlog'), kilobytes < 1500]).toEqual([1, true]);
  await waitFor(() => session.link.transport === 'ws');
  expect([session.ended, session.link.reconnecting]).toEqual([null, false]);
  session.leave();
});
