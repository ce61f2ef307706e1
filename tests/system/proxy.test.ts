// A real nginx, set up as docs/hosting.md says, serves the game by TLS under /race/. Needs nginx, openssl and Chromium.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gameFixture } from '../browser/support/game.ts';
import { driveByKeys } from '../browser/support/key-driver.ts';
import { makeRoom, press, resultRows } from '../browser/support/player.ts';
import { eventually, fileScopedFolder, freePort, ROOT, start, succeed } from '../support/processes.ts';

const game = gameFixture();

async function startNginx(folder, upstreamPort) {
  const port = await freePort();
  const certificate = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout key.pem -out cert.pem';
  await succeed(['openssl', ...certificate.split(' ')], { cwd: folder });
  const [, location] = readFileSync(join(ROOT, 'docs/hosting.md'), 'utf8').match(/```nginx\n(.*?)```/s);
  const config = `daemon off; master_process off; pid nginx.pid; events {}
    http {
      log_format brief '$status $request_uri'; access_log access.log brief;
      server {
        listen 127.0.0.1:${port} ssl; ssl_certificate cert.pem; ssl_certificate_key key.pem;
        ${location.replace('2567', upstreamPort)}
      }
    }`;
  writeFileSync(join(folder, 'nginx.conf'), config);
  start(['nginx', '-p', folder, '-c', 'nginx.conf', '-e', 'stderr']);
  await eventually(() => readFileSync(join(folder, 'nginx.pid')));
  return `https://127.0.0.1:${port}`;
}

test('the doctor, a whole race and its results work, with no request outside the prefix', async () => {
  const clientFolder = fileScopedFolder();
  await succeed(['npm', 'run', '-s', 'build:client', '--', '--outDir', clientFolder]);
  const server = await game.serve({ clientFolder, pathPrefix: '/race', trustedProxy: ['loopback'] });
  const folder = fileScopedFolder();
  const origin = await startNginx(folder, server.port);
  const page = await game.player({ name: 'Red', ignoreHTTPSErrors: true });
  const asked = [];
  page.context().on('request', (request) => asked.push(request.url()));
  page.on('websocket', (socket) => asked.push(socket.url().replace('wss:', 'https:')));

  await page.goto(`${origin}/race/doctor`);
  await page.getByText(/You (can|are ready to) race/).waitFor();
  expect((await page.locator('.checks .pass h3').allTextContents()).slice(0, 4)).toEqual([
    'Page',
    'WebSocket',
    'Advertised address',
    'UDP',
  ]);

  expect(await makeRoom(page, `${origin}/race`)).toMatch(`${origin}/race/?room=`);
  await press(page, 'Ready');
  await driveByKeys(page);
  expect((await resultRows(page))[0].join()).toContain('Red');

  await page.goto(`${origin}/race/results`);
  await page.getByText('won by Red').waitFor();
  expect(asked.filter((url) => url.startsWith('http') && !url.startsWith(`${origin}/race`))).toEqual([]);
  const served = readFileSync(join(folder, 'access.log'), 'utf8').trim().split('\n');
  expect(served.filter((line) => !/^(101|[23]0\d|499) \/race(\/|$)/.test(line))).toEqual([]);

  for (const path of ['metrics', 'Metrics/', 'race/metrics']) {
    expect((await page.request.get(`${origin}/race/${path}`)).status()).toBe(403);
  }
  const forged = await page.request.get(`${origin}/race/api/doctor`, { headers: { 'x-forwarded-for': '203.0.113.7' } });
  expect(await forged.json()).toMatchObject({ visitor: '127.0.0.1' });
}, 240_000);
