import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { banner } from '../../server/cli/banner.ts';
import { DEFAULT_SETTINGS, flagOf, SETTINGS } from '../../server/config/settings.ts';
import { startServer } from '../../server/index.ts';
import { CHICANE, fileScopedFolder, freePort, onLoopback, ROOT, run, serve } from '../support/processes.ts';
import { startTestServer } from '../support/server.ts';
import {
  ADMIN_TOKEN,
  callAdmin,
  getJson,
  leaveSeatedPlayers,
  outcomeFor,
  reasonForLeaving,
  seatPlayer,
  startRace,
} from '../support/visitors.ts';

afterEach(leaveSeatedPlayers);

const tryToServe = (flags, variables = {}) =>
  run([...CHICANE, 'serve', ...flags], { env: { ...onLoopback(), ...variables }, cwd: fileScopedFolder() });

test('--help describes every setting', async () => {
  const { status, stdout } = await tryToServe(['--help']);
  expect(status).toBe(0);
  for (const [key, { help }] of Object.entries(SETTINGS)) {
    expect(stdout).toContain(`${flagOf(key)} `);
    expect(stdout.replace(/\s+/g, ' ')).toContain(help);
  }
});

test('it takes a flag over a variable over the file, and prints links and a QR code but no secret', async () => {
  const file = join(fileScopedFolder(), 'chicane.yaml');
  writeFileSync(file, 'name: File\nmotd: File\nlaps: 9\npassword: hunter2\npublicHost: race.example\npublicPort: 443');
  const variables = {
    CHICANE_CONFIG: file,
    CHICANE_NAME: 'Variable',
    CHICANE_MOTD: 'Variable',
    CHICANE_ADMIN_TOKEN: ADMIN_TOKEN,
  };
  const server = await serve(variables, { command: [...CHICANE, 'serve', '--name', 'Flag', '--path-prefix', 'race'] });
  expect(await getJson(`${server.url}/api/server`)).toMatchObject({
    name: 'Flag',
    motd: 'Variable',
    defaults: { laps: 9 },
  });
  expect(await server.stop('SIGINT')).toBe(0);
  expect(server.stdout).toMatch(/For players +https:\/\/race\.example\/race\n/);
  expect(server.stdout).toMatch(/Password +on\n/);
  expect(server.stdout).toContain('CHICANE_NAME does not apply, since --name overrides it.');
  expect(server.stdout).toContain('█ ▄▄▄▄▄ █');
  expect(server.stdout + server.stderr).not.toMatch(new RegExp(`hunter2|${ADMIN_TOKEN}`));
});

test('it reads .env in its folder, and the health check finds it at the host and port of its settings file', async () => {
  const cwd = fileScopedFolder();
  writeFileSync(join(cwd, '.env'), 'CHICANE_PASSWORD="hunter2"\r\nCHICANE_CONFIG=chicane.yaml\r\n');
  // Of the loopback addresses, only Linux has more than one to start with.
  const host = process.platform === 'linux' ? '127.0.0.2' : '127.0.0.1';
  writeFileSync(join(cwd, 'chicane.yaml'), `host: ${host}\nport: ${await freePort()}`);
  const checkHealth = () => run([process.execPath, join(ROOT, 'docker/health.js')], { cwd });

  const server = await serve({ CHICANE_HOST: '', CHICANE_PORT: '' }, { cwd });
  await expect(seatPlayer(server.url)).rejects.toMatchObject({ reason: 'password-needed' });
  (await seatPlayer(server.url, { password: 'hunter2' })).leave();
  expect(await checkHealth()).toMatchObject({ status: 0 });
  await server.stop();
  expect(server.stdout).toMatch(/Settings from +chicane\.yaml and \.env\n/);
  expect(await checkHealth()).toMatchObject({ status: 1, stderr: `${server.url}/healthz failed: ECONNREFUSED.\n` });
});

test('under npm start, a signal to npm alone stops the server cleanly', async () => {
  // The flag skips `prestart`, which builds the pages.
  const server = await serve({}, { command: ['npm', 'start', '--ignore-scripts'], cwd: ROOT });
  await server.stop();
  expect(server.logged().at(-1).msg).toBe('stopped');
});

test('the banner says when there is no password, and when no other machine can connect', () => {
  const text = banner({ settings: { ...DEFAULT_SETTINGS, host: '127.0.0.1' }, files: [], unapplied: [] }, null);
  expect(text).toMatch(/Password +off.*It listens on 127\.0\.0\.1 alone\. .* unset --host or CHICANE_HOST\.$/s);
});

describe('it refuses to start, with the cause and the fix', () => {
  test.each([
    [['--prot', '80'], {}, /unknown option '--prot'\n\(Did you mean .*--port/],
    [['--laps', '0'], {}, /^error: --laps must be a whole number from 1 to 99, not 0\.\n$/],
    [[], { CHICANE_PUBLIC_HOTS: 'a' }, /Did you mean CHICANE_PUBLIC_HOST\?/],
    [['--tracks', 'sprint,monza'], {}, /names monza, but the tracks here are sprint, .*put the track's file in/],
  ])('for the settings %j %j', async (flags, variables, message) => {
    expect(await tryToServe(flags, variables)).toEqual({
      status: 2,
      stdout: '',
      stderr: expect.stringMatching(message),
    });
  });

  test('for a port that is taken', async () => {
    const other = await startTestServer();
    const tries = await Promise.all(
      [
        ['--port', other.port],
        ['--udp-port', other.udpPort],
      ].map((flags) => tryToServe(flags)),
    );
    await other.stop();
    expect(tries).toMatchObject([
      { status: 1, stderr: expect.stringMatching(/^error: TCP port \d+ is taken\. .* --port or CHICANE_PORT\.\n$/) },
      { status: 1, stderr: expect.stringMatching(/^error: UDP port \d+ is taken\. .* CHICANE_UDP_PORT\.\n$/) },
    ]);
  });
});

test('from code, a start that fails leaves nothing open, and a stopped server frees its ports', async () => {
  const options = { host: '127.0.0.1', port: 0, udpPort: 0, dataDir: fileScopedFolder(), logLevel: 'silent' };
  await expect(startServer({ ...options, host: '192.0.2.1' })).rejects.toThrow(/not an address of this machine/);
  await expect(startServer({ ...options, tracks: ['monza'] })).rejects.toThrow(/monza/);
  const first = await startServer(options);
  await expect(startServer(options)).rejects.toThrow(/already running/);
  await Promise.all([first.stop(), first.stop()]);
  const second = await startServer({ ...options, port: first.port, udpPort: first.udpPort });
  expect((await seatPlayer(second.url)).ended).toBeNull();
  await second.stop();
});

test('an announced result survives kill -9; on SIGTERM mid-race players are told and that race is kept too', async () => {
  const variables = { CHICANE_DATA_DIR: fileScopedFolder(), CHICANE_ADMIN_TOKEN: ADMIN_TOKEN };
  const killed = await serve(variables);
  const red = await seatPlayer(killed.url);
  await startRace([red]);
  await callAdmin(killed.url, 'POST', `rooms/${red.lobby.code}/end-race`);
  const { raceId } = await outcomeFor(red);
  await killed.stop('SIGKILL');
  red.leave();

  const stopped = await serve(variables);
  const blue = await seatPlayer(stopped.url, { name: 'Blue' });
  await startRace([blue], 'racing');
  // The server ends itself with 1 if it has not stopped within 9 s.
  expect(await stopped.stop('SIGTERM')).toBe(0);
  expect(await reasonForLeaving(blue)).toBe('shut-down');

  const reopened = await startTestServer({ dataDir: variables.CHICANE_DATA_DIR });
  const { results } = await getJson(`${reopened.url}/api/results`).finally(reopened.stop);
  expect(results).toMatchObject([{ entries: [{ name: 'Blue' }], hasReplay: true }, { id: raceId }]);
});
