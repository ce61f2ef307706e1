// Servers that share a real PostgreSQL and no folder, and the commands that fill it and back it up.

import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { openSqlite } from '../../server/store/database/sqlite.ts';
import { newKey } from '../../server/store/driver-keys.ts';
import { MIGRATIONS } from '../../server/store/migrations.ts';
import { backUp } from '../../server/store/transfer/backup.ts';
import { copyData } from '../../server/store/transfer/copy.ts';
import { BUILT_IN_TRACKS } from '../../shared/racing/track/circuits.ts';
import { query, usePostgres } from '../support/postgres.ts';
import { CHICANE, eventually, fileScopedFolder, ROOT, run, serve, succeed } from '../support/processes.ts';
import { finishedRace } from '../support/races.ts';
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

const RELEASED = join(ROOT, 'tests/released/4f0cd65');
const postgres = usePostgres();
afterEach(leaveSeatedPlayers);

const bytesAt = async (url) => Buffer.from(await (await fetch(url)).arrayBuffer());

test('two servers start together, race through a restart of the database, and share results and bans', async () => {
  const variables = { CHICANE_DATABASE_URL: await postgres.newDatabase(), CHICANE_ADMIN_TOKEN: ADMIN_TOKEN };
  const doomedFolder = { CHICANE_DATA_DIR: fileScopedFolder() };
  const [one, doomed] = await Promise.all([serve(variables), serve({ ...variables, ...doomedFolder })]);
  const red = await seatPlayer(one.url);
  const blue = await seatPlayer(doomed.url, { name: 'Blue', laps: 9 });
  await startRace([red, blue]);

  await postgres.stop();
  await eventually(async () =>
    expect(await getJson(`${one.url}/healthz`)).toMatchObject({ status: 'degraded', problems: ['storage'] }),
  );
  const refused = await fetch(`${one.url}/api/results`);
  expect([refused.status, (await refused.json()).error]).toEqual([
    503,
    expect.stringMatching(/PostgreSQL does not answer/),
  ]);
  expect((await callAdmin(one.url, 'POST', `players/${red.lobby.me.id}/ban`)).status).toBe(503);
  await callAdmin(doomed.url, 'POST', `rooms/${blue.lobby.code}/end-race`);
  expect(await outcomeFor(blue)).toMatchObject({ raceId: null, waiting: true });
  await doomed.stop('SIGKILL');
  expect(await outcomeFor(red)).toMatchObject({ raceId: null, waiting: true, results: [{ status: 'finished' }] });

  await postgres.start();
  await red.until(() => !red.lobby.outcome.waiting);
  const { raceId, hasReplay } = red.lobby.outcome;
  expect(hasReplay).toBe(true);
  const other = await serve({ ...variables, ...doomedFolder });
  expect((await getJson(`${other.url}/api/results`)).results).toMatchObject([
    { entries: [{ name: 'Blue' }], hasReplay: true },
    { id: raceId, hasReplay: true },
  ]);
  expect((await getJson(`${other.url}/api/leaderboards/sprint`)).bestLaps).toMatchObject([{ name: 'Red', raceId }]);
  for (const route of ['results', 'leaderboards/sprint', `replays/${raceId}`]) {
    expect(await bytesAt(`${other.url}/api/${route}`)).toEqual(await bytesAt(`${one.url}/api/${route}`));
  }
  await eventually(async () => expect((await getJson(`${one.url}/healthz`)).status).toBe('ok'));

  const green = await seatPlayer(other.url, { name: 'Green' });
  await callAdmin(one.url, 'POST', `players/${red.lobby.me.id}/ban`);
  expect(await reasonForLeaving(green)).toBe('banned');
  expect((await (await callAdmin(other.url, 'GET', 'bans')).json()).details).toMatchObject([{ name: 'Red' }]);
  expect(one.stderr + doomed.stderr).not.toContain('not-for-the-log');
});

test('while the database is down, a driver keeps their name and a newcomer claims one', async () => {
  const server = await startTestServer({ databaseUrl: await postgres.newDatabase() });
  try {
    const { id, key } = await server.store.queries.drivers.enrol('Red');
    await server.store.drivers.refresh();
    await postgres.stop();
    const red = await seatPlayer(server.url, { key, laps: 9 });
    const room = { to: 'code', code: red.lobby.code };
    await expect(seatPlayer(server.url, { ...room, key: newKey() })).rejects.toMatchObject({ reason: 'name-taken' });
    const blue = await seatPlayer(server.url, { ...room, key: newKey(), name: 'Blue' });
    await startRace([red, blue]);
    server.registry.endRace(room.code);
    expect([(await outcomeFor(blue)).waiting, red.lobby.me.driverId]).toEqual([true, id]);
    await postgres.start();
    await blue.until(() => blue.lobby.me.driverId);
    expect(server.store.drivers.named('Blue').id).toBe(blue.lobby.me.driverId);
  } finally {
    await server.stop();
  }
});

test('a database that does not answer leaves a race waiting, and the server still stops', async () => {
  const [databaseUrl, dataDir] = [await postgres.newDatabase(), fileScopedFolder()];
  const server = await startTestServer({ databaseUrl, dataDir });
  const blocker = query(databaseUrl, 'BEGIN; LOCK races; SELECT pg_sleep(100)').catch(() => {});
  const sleeping = "FROM pg_stat_activity WHERE wait_event = 'PgSleep'";
  await eventually(async () => expect(await query(databaseUrl, `SELECT pid ${sleeping}`)).toHaveLength(1));
  await new Promise((onWaiting) => server.store.saveRace(finishedRace({ Red: [1, 2] }), onWaiting));
  await server.stop();
  await query(databaseUrl, `SELECT pg_terminate_backend(pid) ${sleeping}`);
  await blocker;

  const restarted = await startTestServer({ databaseUrl, dataDir });
  const { results } = await getJson(`${restarted.url}/api/results`).finally(restarted.stop);
  expect(results).toMatchObject([{ entries: [{ name: 'Red' }] }]);
});

test('a published track is carried by a copy and by a backup', async () => {
  const [databaseUrl, dataDir, backup] = [await postgres.newDatabase(), fileScopedFolder(), fileScopedFolder()];
  const source = { ...BUILT_IN_TRACKS[0], name: 'own' };
  const first = await startTestServer({ dataDir });
  await first.store.publishedTracks.put('own', source).finally(first.stop);
  await succeed([...CHICANE, 'data', 'copy'], {
    env: { CHICANE_DATABASE_URL: databaseUrl, CHICANE_DATA_DIR: dataDir },
  });
  await backUp({ databaseUrl, dataDir }, backup);
  const restored = await startTestServer({ dataDir: backup });
  expect(await getJson(`${restored.url}/api/tracks/own`).finally(restored.stop)).toEqual(source);
});

test('the released data folder is copied whole, once, and comes back whole in a backup', async () => {
  const [databaseUrl, dataDir, backup] = [await postgres.newDatabase(), fileScopedFolder(), fileScopedFolder()];
  cpSync(join(RELEASED, 'data'), dataDir, { recursive: true });
  const ban = { address: '192.0.2.9', bannedAt: '2026-01-02T03:04:05.000Z', name: null };
  const released = new DatabaseSync(join(dataDir, 'results.db'));
  released.prepare('INSERT INTO bans VALUES (?, ?)').run(ban.address, ban.bannedAt);
  released.close();
  const before = readFileSync(join(dataDir, 'results.db'));
  const env = { CHICANE_DATABASE_URL: databaseUrl, CHICANE_DATA_DIR: dataDir };
  const copied = JSON.parse(await succeed([...CHICANE, 'data', 'copy', '--json'], { env }));
  expect(copied).toMatchObject({ rows: { races: 3, entries: 7, laps: 10, best_laps: 5 }, replays: 2 });
  expect(readFileSync(join(dataDir, 'results.db'))).toEqual(before);
  expect(await run([...CHICANE, 'data', 'copy'], { env })).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/holds data already \(races: 3/),
  });
  expect(await backUp({ databaseUrl, dataDir }, backup)).toMatchObject({ rows: copied.rows, replays: 2 });

  for (const settings of [{ databaseUrl, dataDir }, { dataDir: backup }]) {
    const server = await startTestServer(settings);
    try {
      for (const [route, file] of [
        ['results', 'results'],
        ['leaderboards/sprint', 'leaderboard-sprint'],
        ['leaderboards/clover-park?rules=arcade', 'leaderboard-clover-park-arcade'],
      ]) {
        const answer = JSON.parse(readFileSync(join(RELEASED, `answers/${file}.json`)));
        expect(await getJson(`${server.url}/api/${route}`)).toMatchObject(answer);
      }
      for (const name of readdirSync(join(RELEASED, 'data/replays'))) {
        const served = await bytesAt(`${server.url}/api/replays/${name.split('.')[0]}`);
        expect(served.equals(readFileSync(join(RELEASED, 'data/replays', name)))).toBe(true);
      }
      expect(server.store.bans.all()).toEqual([ban]);
      const { id } = await server.store.saveRace(finishedRace({ Red: [1, 2] }));
      expect((await getJson(`${server.url}/api/results`)).results[0].id).toBe(id);
    } finally {
      await server.stop();
    }
  }
});

test('bans, and tables that a later version adds, survive a copy to PostgreSQL and a backup, with no code of their own', async () => {
  const [databaseUrl, dataDir, backup] = [await postgres.newDatabase(), fileScopedFolder(), fileScopedFolder()];
  const later = ({ serialKey, bytes, bigInteger, strict }) => [
    'CREATE TABLE cars (name TEXT PRIMARY KEY)',
    `CREATE TABLE teams (number ${serialKey}, logo ${bytes}, founded_ms ${bigInteger}) ${strict}`,
    'ALTER TABLE cars ADD team INTEGER REFERENCES teams',
  ];
  const migrations = [...MIGRATIONS, later];
  const rows = {
    teams: Array.from({ length: 401 }, (_, i) => ({
      number: i + 1,
      logo: Uint8Array.of(0, i),
      foundedMs: 2 ** 41 + i,
    })),
    cars: [{ name: 'Zoë', team: 401 }],
    bans: [{ address: '192.0.2.1', bannedAt: '2026-01-02T03:04:05.000Z', name: null }],
  };
  const source = await openSqlite(join(dataDir, 'results.db'), migrations);
  for (const table in rows) await source.db.insertInto(table).values(rows[table]).execute();
  await copyData(dataDir, databaseUrl, migrations).finally(source.close);
  await backUp({ databaseUrl, dataDir }, backup, migrations);

  const { db, close } = await openSqlite(join(backup, 'results.db'), migrations);
  for (const table in rows) expect(await db.selectFrom(table).selectAll().execute()).toEqual(rows[table]);
  await close();
  expect(await query(databaseUrl, 'INSERT INTO teams DEFAULT VALUES RETURNING number')).toEqual([{ number: 402 }]);
});
