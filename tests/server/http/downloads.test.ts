import { once } from 'node:events';
import { connect } from 'node:net';
import express from 'express';
import { Downloads } from '../../../server/http/downloads.ts';
import { answerFailure, oneRequestAtATime } from '../../../server/http/guards.ts';
import { keptLog } from '../../support/kept-log.ts';
import { eventually } from '../../support/processes.ts';

const PART = Buffer.alloc(64 * 1024);
let server;
let downloads;

/** `/N` is N parts long. `downloads` has an entry for each that has begun. */
async function start(limits) {
  const sender = new Downloads({ atOnce: 9, atOnceByAddress: 9, stallMs: 100_000, ...limits });
  async function* parts(count) {
    const download = { parts: 0, hasEnded: false };
    downloads.push(download);
    try {
      for (; download.parts < count; download.parts++) yield PART;
    } finally {
      download.hasEnded = true;
    }
  }
  downloads = [];
  server = express()
    .set('trust proxy', true)
    .use(oneRequestAtATime())
    .get('/:count', ({ params }, response) => sender.send(response, parts(Number(params.count)), () => {}))
    .use(answerFailure(keptLog().log))
    .listen(0, '127.0.0.1');
  await once(server, 'listening');
}
afterEach(() => server.close().closeAllConnections());

/** Asks for each path on one socket, and reads nothing. */
function ask(paths, from = '192.0.2.1') {
  const socket = connect(server.address().port, '127.0.0.1').on('error', () => {});
  socket.write(paths.map((path) => `GET ${path} HTTP/1.1\r\nHost: x\r\nX-Forwarded-For: ${from}\r\n\r\n`).join(''));
  return socket;
}
const statusFor = async (from) =>
  (await fetch(`http://127.0.0.1:${server.address().port}/1`, { headers: { 'x-forwarded-for': from } })).status;

test('a visitor who stops reading is sent no more than the socket holds, and is then cut off', async () => {
  await start({ stallMs: 200 });
  const socket = ask(Array(50).fill('/10000'));
  await eventually(() => expect(downloads).toMatchObject([{ hasEnded: true }]));
  expect(downloads[0].parts).toBeLessThan(1000);
  await once(socket.resume(), 'close');
  expect(downloads).toHaveLength(1);
});

test('pipelined requests are answered in turn, up to a limit', async () => {
  await start();
  ask(['/3', '/1', '/2']).resume();
  await eventually(() => expect(downloads).toEqual([3, 1, 2].map((parts) => ({ parts, hasEnded: true }))));
  await once(ask(Array(102).fill('/10000')).resume(), 'close');
  expect(downloads.length).toBeLessThan(5);
});

test('past the limits a download is refused at once, until a visitor leaves', async () => {
  await start({ atOnce: 2, atOnceByAddress: 1 });
  const [first] = ['192.0.2.1', '192.0.2.2'].map((from) => ask(['/10000'], from));
  await eventually(() => expect(downloads).toHaveLength(2));
  expect([await statusFor('192.0.2.1'), await statusFor('192.0.2.3')]).toEqual([429, 503]);
  first.destroy();
  await eventually(async () => expect(await statusFor('192.0.2.1')).toBe(200));
});
