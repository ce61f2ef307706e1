// The same site must behave the same on ws and on uWebSockets.js.
import { once } from 'node:events';
import { connect } from 'node:net';
import { Readable } from 'node:stream';
import { buffer, text } from 'node:stream/consumers';
import { DEFAULT_SETTINGS } from '../../../server/config/settings.ts';
import { createLog } from '../../../server/log.ts';
import { openWebPort } from '../../../server/transport/web-port.ts';
import { UPGRADE_HEADERS, WEBSOCKET, waitFor } from '../rooms/support.ts';

const MEGABYTE = Buffer.alloc(1 << 20, 'chicane');
const settings = { ...DEFAULT_SETTINGS, host: '127.0.0.1', port: 0, websocket: WEBSOCKET };
const log = createLog('silent');
let web;
let isEndlessReplyClosed = false;

async function site(request, response) {
  if (request.url === '/never') response.on('close', () => (isEndlessReplyClosed = true));
  if (request.url === '/whole')
    response.setHeader('content-length', 3 * MEGABYTE.length).end(Buffer.concat(Array(3).fill(MEGABYTE)));
  else if (request.url === '/stream') Readable.from(Array(12).fill(MEGABYTE)).pipe(response);
  else if (request.url === '/unchanged') response.writeHead(304, { etag: '"1"' }).end();
  else if (request.url === '/never') response.write('so far');
  else {
    const { method, url, headers, socket } = request;
    const body = await text(request).catch(() => null);
    response.writeHead(418, { 'set-cookie': ['a=1', 'b=2'] });
    response.end(JSON.stringify({ method, url, body, flag: headers['x-flag'], address: socket.remoteAddress }));
  }
}

beforeAll(async () => {
  web = await openWebPort(settings, log, site);
});
afterAll(() => web.close());

const ask = (path, init?) => fetch(`http://127.0.0.1:${web.port}${path}`, init);

async function sendRaw(request) {
  const socket = connect(web.port, '127.0.0.1').on('error', () => {});
  socket.end(request);
  await once(socket.resume(), 'close').catch(() => {});
}

test('a request and its reply arrive whole, from the true address', async () => {
  const reply = await ask('/a%20b?c=d', { method: 'POST', body: 'é'.repeat(2000), headers: { 'x-flag': 'chequered' } });
  expect([web.kind, reply.status, reply.headers.getSetCookie()]).toEqual([WEBSOCKET, 418, ['a=1', 'b=2']]);
  expect(await reply.json()).toEqual({
    method: 'POST',
    url: '/a%20b?c=d',
    body: 'é'.repeat(2000),
    flag: 'chequered',
    address: '127.0.0.1',
  });
});

test.each([
  ['/whole', 3],
  ['/stream', 12],
])('a large reply arrives whole: %s', async (path, megabytes) => {
  const body = await buffer((await ask(path)).body);
  expect(body.equals(Buffer.concat(Array(megabytes).fill(MEGABYTE)))).toBe(true);
});

test('a reply with no body keeps its headers', async () => {
  const [head, unchanged] = [await ask('/whole', { method: 'HEAD' }), await ask('/unchanged')];
  expect(head.headers.get('content-length')).toBe(String(3 * MEGABYTE.length));
  expect([unchanged.status, unchanged.headers.get('etag')]).toEqual([304, '"1"']);
});

test('the site learns that a visitor has gone', async () => {
  const reply = await ask('/never');
  expect(isEndlessReplyClosed).toBe(false);
  await reply.body.cancel();
  await waitFor(() => isEndlessReplyClosed, 20_000);
});

test('malformed requests leave it serving', async () => {
  await Promise.all(
    [
      'BREW / HTTP/1.1\r\nHost: a\r\n\r\n',
      'CONNECT /a HTTP/1.1\r\nHost: a\r\n\r\n',
      'GET /é\x7f HTTP/1.1\r\nHost: a\r\nX: \x7f\r\n\r\n',
      'GET / HTTP/1.1\r\nHost: a\r\nUpgrade: h2c\r\nConnection: Upgrade\r\n\r\n',
      'POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 100\r\n\r\nshort',
      'POST / HTTP/1.1\r\nHost: a\r\nExpect: 100-continue\r\nTransfer-Encoding: chunked\r\n\r\nzz\r\n',
      `GET *:[ HTTP/1.1\r\nHost: a\r\n${UPGRADE_HEADERS}\r\n`,
      `GET /a/BBBBB?sessionId=nobody HTTP/1.1\r\nHost: a\r\n${UPGRADE_HEADERS}\r\n`,
    ].map(sendRaw),
  );
  expect((await ask('/')).status).toBe(418);
});

test('a second server does not share the port', async () => {
  await expect(openWebPort({ ...settings, port: web.port }, log, site)).rejects.toMatchObject({
    code: 'EADDRINUSE',
  });
});
