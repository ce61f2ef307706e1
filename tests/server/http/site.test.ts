import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { brotliDecompressSync, gunzipSync } from 'node:zlib';
import { useScratchFolder } from '../../support/scratch.ts';
import { startTestServer } from '../../support/server.ts';
import { getJson } from '../../support/visitors.ts';

const scratch = useScratchFolder();
const SCRIPT = 'console.log("lights out");\n'.repeat(500);
let server;
afterEach(() => server.stop());

function write(path, content) {
  mkdirSync(join(scratch(), path, '..'), { recursive: true });
  writeFileSync(join(scratch(), path), content);
}

async function start(settings = {}) {
  write('client/index.html', '<h1>Game</h1>');
  write('client/lab.html', '<h1>Lab</h1>');
  write('client/assets/main-abc.js', SCRIPT);
  write('secret.txt', 'not for visitors');
  server = await startTestServer({ clientFolder: join(scratch(), 'client'), ...settings });
}

/** Unlike `fetch`, it leaves the path and the body exactly as they are. `send` may leave the request unfinished. */
async function ask(path, { send = (asked) => asked.end(), ...options } = {}) {
  const asked = request({ host: '127.0.0.1', port: server.port, path, agent: false, ...options });
  send(asked);
  const [reply] = await once(asked, 'response');
  const body = await buffer(reply);
  asked.destroy();
  return { status: reply.statusCode, headers: reply.headers, body, text: body.toString() };
}

describe('pages', () => {
  test('each is served by its name, is checked on every visit, and may load nothing from other hosts', async () => {
    await start();
    expect((await ask('/?room=BCDFG')).text).toBe('<h1>Game</h1>');
    const { text, headers } = await ask('/lab');
    expect(text).toBe('<h1>Lab</h1>');
    expect(headers).toMatchObject({ 'cache-control': 'no-cache', 'content-type': 'text/html; charset=utf-8' });
    expect(headers['content-security-policy']).toMatch(/^default-src 'self'/);
    expect(JSON.stringify(headers)).not.toMatch(/strict-transport|upgrade-insecure|access-control/);
    expect((await ask('/lab/?rtt=100')).headers.location).toBe('../lab?rtt=100');

    const again = { headers: { 'if-none-match': headers.etag } };
    expect((await ask('/lab', again)).status).toBe(304);
    write('client/lab.html', '<h1>Rebuilt</h1>');
    expect((await ask('/lab', again)).text).toBe('<h1>Rebuilt</h1>');
  });

  test('an asset is kept for good, and compressed as well as the browser allows', async () => {
    await start();
    for (const [accepted, encoding, decode] of [
      ['gzip, deflate, br', 'br', brotliDecompressSync],
      ['gzip, deflate', 'gzip', gunzipSync],
      ['br;q=0, gzip', 'gzip', gunzipSync],
      ['', undefined, (body) => body],
    ]) {
      const { headers, body } = await ask('/assets/main-abc.js', { headers: { 'accept-encoding': accepted } });
      expect([headers['content-encoding'], decode(body).toString()]).toEqual([encoding, SCRIPT]);
      expect(headers).toMatchObject({ vary: 'Accept-Encoding', 'cache-control': expect.stringMatching(/immutable/) });
    }
  });

  test('no path leads out of the client, and no odd one is an error of the server', async () => {
    await start();
    const paths = ['/../secret.txt', '/assets/../../secret.txt', '/assets/..%2f..%2fsecret.txt', '/%2e%2e/secret.txt'];
    for (const path of [...paths, '/assets/gone.js', '/assets', '/a%00', `/${'a'.repeat(300)}`, '/api/nothing']) {
      expect([path, (await ask(path)).status]).toEqual([path, 404]);
    }
    expect((await ask('/api/tracks/%ff')).status).toBe(400);
    expect(server.logged.filter(({ level }) => level !== 'info')).toEqual([]);
  });

  test('a client that is not built is explained, and the API works meanwhile', async () => {
    await start({ clientFolder: join(scratch(), 'nowhere') });
    expect(await ask('/')).toMatchObject({ status: 503, text: expect.stringContaining('npm run build') });
    expect(await getJson(`${server.url}/healthz`)).toMatchObject({ status: 'ok', problems: [] });
  });

  test('a prefix works whether or not the proxy strips it', async () => {
    await start({ pathPrefix: '/race' });
    expect((await ask('/race?room=BCDFG')).headers.location).toBe('/race/?room=BCDFG');
    for (const path of ['/race/lab', '/lab']) expect((await ask(path)).text).toBe('<h1>Lab</h1>');
    expect((await ask('/racelab')).status).toBe(404);
  });
});

describe('the API', () => {
  test('tells of the server and of a track from the data folder; a bad track is logged and left out', async () => {
    const ring = Array.from({ length: 60 }, (_, i) => [Math.cos, Math.sin].map((of) => 200 * of((i * Math.PI) / 30)));
    write('data/tracks/ring.csv', ring.map(([x, y]) => `${x},${y},7,7\n`).join(''));
    write('data/tracks/broken.csv', '0,0,7,7\n');
    await start({ dataDir: join(scratch(), 'data'), name: 'Friday', password: 'hunter2', tracks: ['ring'], laps: 7 });

    const info = await getJson(`${server.url}/api/server`);
    expect(info).toMatchObject({ name: 'Friday', needsPassword: true, defaults: { track: 'ring', laps: 7 } });
    expect(info.tracks.at(-1).lengthM).toBeCloseTo(2 * Math.PI * 200, -1);
    expect(JSON.stringify(info)).not.toContain('hunter2');
    expect((await getJson(`${server.url}/api/tracks/ring`)).name).toBe('ring');
    expect(await getJson(`${server.url}/api/tracks/broken`)).toEqual({ error: 'There is no track called broken.' });
    expect(server.logged).toContainEqual(expect.objectContaining({ msg: 'a track was refused', file: 'broken.csv' }));
  });

  test('a body over the limit is refused before it has all arrived', async () => {
    await start({ maxBodyBytes: 1024 });
    const post = (headers, send) =>
      ask('/api/seats', { method: 'POST', headers: { 'content-type': 'application/json', ...headers }, send });
    const declared = await post({ 'content-length': 20_000_000 }, (asked) => asked.write('{'));
    const streamed = await post({}, (asked) => asked.write(' '.repeat(1025)));
    for (const { status, text } of [declared, streamed]) {
      expect([status, text]).toEqual([413, '{"error":"The body is over the limit of 1024 bytes."}']);
    }
    expect((await post({}, (asked) => asked.end('{}'.padEnd(1024)))).text).toBe('{"refused":"bad-request"}');
    const broken = await post({}, (asked) => asked.end('{"password": hunter2}'));
    expect([broken.status, broken.text]).toEqual([400, '{"error":"The body is not a JSON object."}']);
  });

  test.each([
    [[], '127.0.0.1', true],
    [['10.0.0.0/8'], '127.0.0.1', true],
    [['loopback'], '192.168.0.9', false],
    [['private'], '203.0.113.7', false],
  ])('with the trusted proxies %j a visitor is %s', async (trustedProxy, visitor, untrustedProxy) => {
    await start({ trustedProxy });
    const headers = { 'x-forwarded-for': '198.51.100.1, 203.0.113.7, 192.168.0.9', 'x-real-ip': '198.51.100.2' };
    expect(JSON.parse((await ask('/api/doctor', { headers })).text)).toMatchObject({ visitor, untrustedProxy });
  });
});
