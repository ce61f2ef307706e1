// Hundreds of connections and rooms come and go, and must leave nothing behind.
import { once } from 'node:events';
import { connect } from 'node:net';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { matchMaker } from '@colyseus/core';
import { reserveSeat } from '../../shared/connection/seat.ts';
import { connectToServer } from '../../shared/connection/server-rtc.ts';
import {
  bareClient,
  createRtc,
  join,
  platformOf,
  startRooms,
  UPGRADE_HEADERS,
  waitFor,
} from '../server/rooms/support.ts';

let server;
afterEach(() => server.stop());

test('200 connections close, some mid-handshake, and the seats that they never used come free', async () => {
  server = await startRooms({ maxRooms: 200, maxRoomsPerAddress: 200, maxSeatsPerAddress: 200, maxSeats: 200 });
  const platform = platformOf(server.url, { udp: true });
  const abandon = async (index) => {
    if (index % 5 === 0) {
      const client = await bareClient(server.url, { to: 'new' }, { udp: true });
      const rtc = createRtc(client);
      await connectToServer(rtc, client.socket, platform.serverHost);
      rtc.close();
      return client.socket.leave();
    }
    const { processId, roomId, sessionId } = await reserveSeat(platform, { to: 'new' });
    const request = `GET /${processId}/${roomId}?sessionId=${sessionId} HTTP/1.1\r\nHost: localhost\r\n${UPGRADE_HEADERS}\r\n`;
    const socket = connect(server.port, '127.0.0.1');
    await new Promise((written) => socket.write(index % 5 === 1 ? request.slice(0, index) : request, written));
    if (index % 5 > 2) await once(socket, 'data');
    return index % 2 === 0 ? socket.resetAndDestroy() : socket.destroy();
  };
  for (let first = 0; first < 200; first += 20)
    await Promise.all(Array.from({ length: 20 }, (_, i) => abandon(first + i)));
  expect(server.registry.rooms().length).toBeGreaterThan(0);
  await waitFor(() => server.registry.rooms().length === 0);
  const session = await join(server.url, { to: 'new' }, { udp: true });
  await waitFor(() => session.link.transport === 'udp');
  expect(server.registry.counters.roomsFailed).toBe(0);
});

test('500 rooms come and go, and leave no room, timer, listener or heap behind', async () => {
  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('gc');
  server = await startRooms({ maxRoomsPerAddress: 1000, maxSockets: 10_000 });
  const rooms = [];
  const visit = async (index) => {
    const session = await join(
      server.url,
      { to: 'new', mode: index % 2 ? 'p2p' : 'server' },
      { udp: index % 10 === 0 },
    );
    rooms.push(new WeakRef(matchMaker.getLocalRoomById(session.lobby.code)));
    if (index % 10 < 2) {
      session.start();
      await session.until(() => session.race !== null && (index % 10 > 0 || session.link.transport === 'udp'));
    }
    session.leave();
  };
  const churn = async (count) => {
    for (let first = 0; first < count; first += 10)
      await Promise.all(Array.from({ length: 10 }, (_, i) => visit(first + i)));
    await waitFor(async () => {
      await new Promise(setImmediate);
      collect();
      return rooms.every((room) => !room.deref());
    });
    return {
      heapBytes: process.memoryUsage().heapUsed,
      timers: process.getActiveResourcesInfo().filter((kind) => kind === 'Timeout').length,
      subscriptions: (await matchMaker.presence.channels()).length,
      processListeners: process.eventNames().map((name) => process.listenerCount(name)),
    };
  };
  const before = await churn(100);
  const after = await churn(500);
  expect(await (await fetch(`${server.url}/api/results`)).json()).toMatchObject({ results: [] });
  expect(after).toMatchObject({ subscriptions: before.subscriptions, processListeners: before.processListeners });
  expect(after.timers).toBeLessThan(before.timers + 5);
  // A room that stayed would hold about 50 KB.
  expect((after.heapBytes - before.heapBytes) / 500).toBeLessThan(10_000);
});
