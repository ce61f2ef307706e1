import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { seatBot } from '../../../server/bots/bot.ts';
import { nodePlatform } from '../../../server/bots/node-platform.ts';
import { reserveSeat, takeSeat } from '../../../shared/connection/seat.ts';
import { startTestServer } from '../../support/server.ts';

/** tests/system/uws.sh forces uWebSockets.js. */
export const WEBSOCKET = process.env.CHICANE_WEBSOCKET ?? 'ws';

/** The header lines of a WebSocket handshake, for tests that write raw HTTP. */
export const UPGRADE_HEADERS =
  'Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n';

/** A lag limit that a loaded machine doesn't reach, and a proxy by which a test can come from any address. */
export const startRooms = (settings = {}) =>
  startTestServer({
    websocket: WEBSOCKET,
    laps: 1,
    bots: 0,
    lagLimitMs: 5000,
    trustedProxy: ['loopback'],
    ...settings,
  });

export async function waitFor(isMet, timeoutMs = 60_000) {
  for (const giveUpAtMs = performance.now() + timeoutMs; !(await isMet()); await sleep(10)) {
    if (performance.now() > giveUpAtMs) throw new Error(`Timed out after ${timeoutMs} ms, waiting for ${isMet}`);
  }
}

/** With no WebRTC unless `udp`: most tests have no use for it. */
export function platformOf(url, { from = '127.0.0.1', udp = false } = {}) {
  const platform = nodePlatform(url);
  const headers = { 'content-type': 'application/json', 'x-forwarded-for': from };
  const requestSeat = async (body) =>
    (await fetch(`${url}/api/seats`, { method: 'POST', headers, body: JSON.stringify(body) })).json();
  return { ...platform, requestSeat, createRtc: udp ? platform.createRtc : null };
}

export function join(url, request, options?) {
  return seatBot(platformOf(url, options), request, { seed: 1, frameHz: 60 });
}

export const refusalOf = (joining) =>
  joining.then(
    () => 'seated',
    (error) => error.reason ?? error,
  );

/** A client that says only what the test tells it to. */
export async function bareClient(url, request, options?) {
  const platform = platformOf(url, options);
  const socket = await takeSeat(platform, await reserveSeat(platform, request));
  const client = { socket, platform, heard: [], closeCode: null };
  socket.onMessage('*', (type, message) => client.heard.push({ type, message }));
  socket.onLeave((code) => Object.assign(client, { closeCode: code }));
  return client;
}

/** A bare client's data channel to the server, not yet connected. */
export const createRtc = ({ platform }) =>
  platform.createRtc({ to: 'server', iceServers: [], onOpen() {}, onPacket() {}, onClose() {} });

export const pastSplit = (session) => session.race?.board.scores[session.race.slot]?.splitsMs.length > 0;

/** A port mapping on loopback that can be told to drop everything. */
export async function udpMapping(targetPort: () => number) {
  const front = createSocket('udp4');
  const backs = new Map();
  await once(front.bind(0, '127.0.0.1'), 'listening');
  const mapping = { port: front.address().port, blocked: false, forwarded: 0, close };
  front.on('message', (datagram, { port }) => {
    if (mapping.blocked) return;
    if (!backs.has(port)) {
      const back = createSocket('udp4').bind(0, '127.0.0.1');
      backs.set(
        port,
        back.on('message', (reply) => mapping.blocked || front.send(reply, port, '127.0.0.1')),
      );
    }
    mapping.forwarded++;
    backs.get(port).send(datagram, targetPort(), '127.0.0.1');
  });
  function close() {
    mapping.blocked = true;
    for (const socket of [front, ...backs.values()]) socket.close();
  }
  return mapping;
}

/** A platform whose data channel to the server goes through a `udpMapping`. */
export function throughMapping(platform, mapping) {
  const createRtc = (options) => {
    const rtc = platform.createRtc(options);
    const addCandidate = rtc.addCandidate.bind(rtc);
    if (options.to === 'server')
      rtc.addCandidate = async (line) => addCandidate(line.replace(/\d+ typ/, `${mapping.port} typ`));
    return rtc;
  };
  return { ...platform, createRtc };
}

/** A TCP hop on loopback whose connections can be cut, or left open and unread. */
export async function tcpHop(targetPort: number) {
  const pairs = new Set();
  const server = createServer({ noDelay: true }, (near) => {
    const pair = [near, connect({ port: targetPort, host: '127.0.0.1', noDelay: true })];
    pairs.add(pair);
    near.pipe(pair[1]).pipe(near);
    for (const socket of pair) socket.on('error', () => end(pair));
  });
  const end = (pair) => {
    pairs.delete(pair);
    for (const socket of pair) socket.destroy();
  };
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    cut: () => pairs.forEach(end),
    freeze() {
      for (const pair of pairs) for (const socket of pair) socket.unpipe().pause();
    },
    close() {
      pairs.forEach(end);
      server.close();
    },
  };
}
