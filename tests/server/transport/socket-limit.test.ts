import { once } from 'node:events';
import { connect } from 'node:net';
import { DEFAULT_SETTINGS } from '../../../server/config/settings.ts';
import { SocketLimit } from '../../../server/transport/socket-limit.ts';
import { openWebPort } from '../../../server/transport/web-port.ts';
import { keptLog } from '../../support/kept-log.ts';
import { UPGRADE_HEADERS, WEBSOCKET, waitFor } from '../rooms/support.ts';

const openMany = (limit, address, count) =>
  Array.from({ length: count }, () => limit.open(address)).filter(Boolean).length;

test('a few addresses that take all they can leave room for others', () => {
  const limit = new SocketLimit(DEFAULT_SETTINGS, keptLog().log);
  expect([1, 2, 3, 4, 5].map((host) => openMany(limit, `192.0.2.${host}`, 10_000))).toEqual([200, 100, 12, 12, 12]);
  expect(limit.open('198.51.100.1')).toBe(true);
});

test('a trusted proxy has only the total cap, and an IPv6 household counts as one address', () => {
  const limit = new SocketLimit({ ...DEFAULT_SETTINGS, trustedProxy: ['private'] }, keptLog().log);
  expect([openMany(limit, '2001:db8::1', 150), openMany(limit, '2001:db8::2', 150)]).toEqual([150, 50]);
  expect(openMany(limit, '::ffff:172.18.0.2', 10_000)).toBe(400);
});

describe('on real sockets', () => {
  const { log, lines } = keptLog();
  const sockets = [];
  let web;
  beforeAll(async () => {
    const limits = { maxSockets: 40, maxSocketsPerAddress: 10 };
    const settings = { ...DEFAULT_SETTINGS, host: '127.0.0.1', port: 0, websocket: WEBSOCKET, ...limits };
    web = await openWebPort(settings, log, (_request, response) => response.end('here'));
  });
  afterEach(() => sockets.splice(0).forEach((socket) => void socket.destroy()));
  afterAll(() => web.close());

  async function open(localAddress) {
    const socket = connect({ port: web.port, host: '127.0.0.1', localAddress }).on('error', () => {});
    sockets.push(socket);
    await once(socket, 'connect');
    return socket;
  }

  /** The socket stays open afterwards, if the server lets it. */
  async function isAnswered(from, headers = '') {
    const socket = await open(from).catch(() => null);
    socket?.write(`GET /a/BBBBB HTTP/1.1\r\nHost: a\r\n${headers}\r\n`);
    return new Promise((resolve) =>
      socket ? socket.once('data', () => resolve(true)).once('close', () => resolve(false)) : resolve(false),
    );
  }

  test("idle sockets past an address's cap are closed at once; others are served, and so is that address once it closes one", async () => {
    for (let count = 0; count < 10; count++) await open('127.0.0.2');
    for (let count = 0; count < 50; count++) expect(await isAnswered('127.0.0.2')).toBe(false);
    expect(await isAnswered('127.0.0.3')).toBe(true);
    expect(lines).toMatchObject([{ level: 'warn', held: 10, msg: expect.stringContaining('--max-sockets') }]);
    sockets[0].destroy();
    await waitFor(() => isAnswered('127.0.0.2'));
  });

  test('WebSockets that hold no seat are counted, and then come free', async () => {
    let accepted = 0;
    while (accepted < 30 && (await isAnswered('127.0.0.4', UPGRADE_HEADERS))) accepted++;
    expect(accepted).toBeGreaterThanOrEqual(10);
    expect(accepted).toBeLessThan(30);
    await waitFor(() => isAnswered('127.0.0.4'));
  });
});
