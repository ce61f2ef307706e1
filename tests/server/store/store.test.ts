import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { openSqlite } from '../../../server/store/database/sqlite.ts';
import { MIGRATIONS } from '../../../server/store/migrations.ts';
import { eventually, ROOT } from '../../support/processes.ts';
import { finishedRace } from '../../support/races.ts';
import { racesIn, replayIn, saveAll, saveUntilWaiting, useStores } from '../../support/stores.ts';
import { testStore } from './on-any-database.ts';

const stores = useStores();
const { open, closeAll } = stores;
const path = (...names) => join(stores.dataDir(), ...names);
const file = () => path('results.db');
const raceOf = (name, bytes = 10) => finishedRace({ [name]: [1, 2] }, { replay: new Uint8Array(bytes).fill(7) });
const winners = async (store) => (await racesIn(store)).map(({ entries }) => entries[0].name);
const copyReleased = () => cpSync(join(ROOT, 'tests/released/4f0cd65/data'), path(), { recursive: true });
const warned = (store, cause) =>
  eventually(() =>
    expect(store.logged).toContainEqual(
      expect.objectContaining({ level: 'warn', cause: expect.stringMatching(cause) }),
    ),
  );

function change(sql) {
  const database = new DatabaseSync(file());
  database.exec(sql);
  database.close();
}

testStore(stores);

describe('another program', () => {
  test('that holds a read open delays no result', async () => {
    const store = await open();
    const reader = new DatabaseSync(file(), { readOnly: true });
    reader.exec('BEGIN; SELECT count(*) FROM races');
    expect(await store.saveRace(raceOf('Red'), () => reader.close())).toMatchObject({ hasReplay: true });
    expect(reader.isOpen).toBe(true);
    reader.close();
  });

  test('that spoils a table loses no race', async () => {
    const store = await open();
    change('ALTER TABLE laps RENAME TO spoilt');
    const { stored } = await saveUntilWaiting(store, raceOf('Red'));
    change('ALTER TABLE spoilt RENAME TO laps');
    expect(await stored).toMatchObject({ hasReplay: true });
  });

  test('that holds the write lock is named; races wait in order with their replays, and no ban applies', async () => {
    const store = await open();
    const lockHolder = new DatabaseSync(file());
    lockHolder.exec('BEGIN EXCLUSIVE');
    const saves = await Promise.all(['Red', 'Blue'].map((name) => saveUntilWaiting(store, raceOf(name))));
    expect(store.isDegraded).toBe(true);
    expect(store.logged[0]).toMatchObject({
      level: 'error',
      cause: expect.stringMatching(/^another program has locked/),
    });
    await expect(store.bans.add('192.0.2.1', 'Red')).rejects.toThrow('another program has locked results.db');
    expect(store.bans.all()).toEqual([]);
    lockHolder.close();
    expect(await Promise.all(saves.map(({ stored }) => stored))).toMatchObject([
      { hasReplay: true },
      { hasReplay: true },
    ]);
    expect(await winners(store)).toEqual(['Blue', 'Red']);
    expect(readdirSync(path('waiting'))).toEqual([]);
    await eventually(() => expect(store.isDegraded).toBe(false));
  });
});

describe('what goes missing', () => {
  test('a results.db that is removed under the server is reported, and its races wait for the next start', async () => {
    const store = await open();
    for (const ending of ['', '-wal', '-shm']) rmSync(file() + ending, { force: true });
    await saveUntilWaiting(store, raceOf('Red'));
    await warned(store, /results.db was removed/);
    await closeAll();
    writeFileSync(path('waiting', 'later.json'), '{"version": 2}');

    const restarted = await open();
    const [race] = await racesIn(restarted);
    expect([race.entries[0].name, [...(await replayIn(restarted, race.id))]]).toEqual(['Red', Array(10).fill(7)]);
    expect(restarted.logged[0]).toMatchObject({ level: 'error', cause: expect.stringMatching(/version is 2/) });
    expect(readdirSync(path('waiting'))).toEqual(['later.json']);
  });

  test('an empty results.db beside replays is reported, and the replays are kept', async () => {
    copyReleased();
    writeFileSync(file(), '');
    const store = await open();
    await warned(store, /results.db holds no races, though replays\/ holds replays/);
    expect([store.isDegraded, readdirSync(path('replays')).length]).toEqual([true, 2]);
  });

  test('a replays/ that vanishes is reported, and made again for the next replay', async () => {
    const store = await open();
    await store.saveRace(raceOf('Red'));
    rmSync(path('replays'), { recursive: true });
    await warned(store, /replays\/ has vanished/);
    await store.saveRace(raceOf('Blue'));
    expect((await racesIn(store)).map(({ hasReplay }) => hasReplay)).toEqual([true, false]);
    expect(store.isDegraded).toBe(true);
  });

  test('a replay that cannot be written holds up no result, and follows it when it can', async () => {
    const store = await open();
    rmSync(path('replays'), { recursive: true });
    writeFileSync(path('replays'), '');
    const { id, hasReplay } = await store.saveRace(raceOf('Red'));
    expect([hasReplay, await winners(store)]).toEqual([false, ['Red']]);
    rmSync(path('replays'));
    await eventually(async () => expect((await store.queries.races.find(id)).hasReplay).toBe(true));
  });
});

test('replay files that the database does not list are evicted by age, and the host’s own files stay', async () => {
  mkdirSync(path('replays'));
  for (const [age, name] of ['b.replay', 'a.replay', 'notes.txt', 'cut.replay.part'].entries()) {
    writeFileSync(path('replays', name), Buffer.alloc(400_000));
    utimesSync(path('replays', name), age, age);
  }
  const [id] = await saveAll(await open(), [raceOf('Red', 400_000)]);
  expect(readdirSync(path('replays')).sort()).toEqual([`${id}.replay`, 'a.replay', 'notes.txt'].sort());
});

describe('the database file', () => {
  test('a ban stored by an earlier release keeps its date and has no name; a closed store leaves no WAL file', async () => {
    copyReleased();
    change("DELETE FROM bans; INSERT INTO bans VALUES ('192.0.2.9', '2026-01-02T03:04:05.000Z')");
    expect((await open()).bans.all()).toEqual([
      { address: '192.0.2.9', name: null, bannedAt: '2026-01-02T03:04:05.000Z' },
    ]);
    await closeAll();
    expect(existsSync(`${file()}-wal`)).toBe(false);
  });

  test.each([
    ['newer', () => change('PRAGMA user_version = 99'), /a newer Chicane wrote it.*Upgrade/],
    ['another program’s', () => change('PRAGMA application_id = 1'), /another program made it/],
    ['not a database', () => writeFileSync(file(), 'lap,time\n'.repeat(99)), /damaged.*Restore a backup/],
    ['cut short', () => writeFileSync(file(), readFileSync(file()).subarray(0, 9000)), /damaged/],
    [
      'overwritten in the middle',
      () => writeFileSync(file(), readFileSync(file()).fill(0xaa, 16_384, 20_480)),
      /damaged/,
    ],
  ])('one that is %s is refused and left untouched', async (_, spoil, message) => {
    copyReleased();
    spoil();
    const before = readFileSync(file());
    await expect(openSqlite(file())).rejects.toThrow(message);
    expect(readFileSync(file()).equals(before)).toBe(true);
  });

  test('the refusal reaches whoever opens the store', async () => {
    writeFileSync(file(), 'lap,time\n'.repeat(99));
    await expect(open()).rejects.toThrow(/^The results database .* was left untouched: it is damaged/);
  });

  test('a later version adds its steps and keeps the races; a step that fails changes nothing', async () => {
    copyReleased();
    const addColumn = () => ["ALTER TABLE races ADD weather TEXT DEFAULT 'dry'"];
    await expect(openSqlite(file(), [...MIGRATIONS, addColumn, () => ['NONSENSE']])).rejects.toThrow('syntax error');
    const { db, close } = await openSqlite(file(), [...MIGRATIONS, addColumn]);
    expect(await db.selectFrom('races').select('weather').distinct().execute()).toEqual([{ weather: 'dry' }]);
    await close();
  });

  test('a data folder that cannot be made is refused with the fix', async () => {
    writeFileSync(path('replays'), '');
    await expect(open()).rejects.toThrow(/data folder .* can't be written to .*--data-dir or CHICANE_DATA_DIR/);
  });
});
