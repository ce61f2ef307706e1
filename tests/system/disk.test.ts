// A real disk that is full or read-only: a small tmpfs that only the server can see. Needs root.
import { rmSync, writeFileSync } from 'node:fs';
import { CHICANE, eventually, fileScopedFolder, onLoopback, run, serve } from '../support/processes.ts';
import { finishedRace } from '../support/races.ts';
import { startTestServer } from '../support/server.ts';
import {
  ADMIN_TOKEN,
  callAdmin,
  getJson,
  leaveSeatedPlayers,
  outcomeFor,
  seatPlayer,
  startRace,
} from '../support/visitors.ts';

afterEach(leaveSeatedPlayers);

const serveOnTmpfs = (options, prepare = 'true') => [
  ...[
    'unshare',
    '--mount',
    'sh',
    '-c',
    `mount -t tmpfs -o ${options} none "$CHICANE_DATA_DIR" && ${prepare} && exec "$@"`,
  ],
  ...['sh', ...CHICANE, 'serve'],
];

test('a read-only data folder stops the start, with the cause and the fix', async () => {
  expect(await run(serveOnTmpfs('ro'), { env: onLoopback() })).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(
      /^error: The data folder \/.* can't be written to .*read-only file system.*CHICANE_DATA_DIR\.\n$/,
    ),
  });
});

test('a server starts on a disk that is full, and shows its results', async () => {
  const folder = fileScopedFolder();
  const earlier = await startTestServer({ dataDir: folder });
  await earlier.store.saveRace(finishedRace({ Red: [1, 2] })).finally(earlier.stop);
  const fill = `cp -r ${folder}/. "$CHICANE_DATA_DIR" && ! head -c 2m /dev/zero >"$CHICANE_DATA_DIR/ballast"`;
  const server = await serve({}, { command: serveOnTmpfs('size=1m', fill) });
  expect((await getJson(`${server.url}/api/results`)).results).toHaveLength(1);
  expect(await server.stop()).toBe(0);
});

test('on a full disk the racing goes on, and the results are stored once there is room', async () => {
  const folder = fileScopedFolder();
  const variables = { CHICANE_DATA_DIR: folder, CHICANE_ADMIN_TOKEN: ADMIN_TOKEN };
  const server = await serve(variables, { command: serveOnTmpfs('size=1m') });
  const ballast = `/proc/${server.child.pid}/root${folder}/ballast`;
  expect(() => writeFileSync(ballast, Buffer.alloc(2_000_000))).toThrow('ENOSPC');

  for (const name of ['Red', 'Blue']) {
    const player = await seatPlayer(server.url, { name });
    await startRace([player]);
    await callAdmin(server.url, 'POST', `rooms/${player.lobby.code}/end-race`);
    expect(await outcomeFor(player)).toMatchObject({ raceId: null, waiting: true, results: [{ name }] });
  }
  const alarm = server.logged().find(({ results }) => results);
  expect(alarm).toMatchObject({
    level: 'error',
    cause: expect.stringMatching(/^the disk is full/),
    results: [{ name: 'Red' }],
  });
  expect(await getJson(`${server.url}/healthz`)).toMatchObject({ status: 'degraded', problems: ['storage'] });
  expect((await getJson(`${server.url}/api/results`)).results).toEqual([]);

  rmSync(ballast);
  await eventually(async () => {
    const { results } = await getJson(`${server.url}/api/results`);
    expect(results).toMatchObject(['Blue', 'Red'].map((name) => ({ entries: [{ name }], hasReplay: true })));
    expect((await getJson(`${server.url}/healthz`)).status).toBe('ok');
  });
  expect(await server.stop()).toBe(0);
});
