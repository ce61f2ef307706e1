import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { openDatabase } from '../../../server/store/database.ts';
import { MIGRATIONS } from '../../../server/store/migrations.ts';
import { PacedReader } from '../../../server/store/paced-reader.ts';
import { Store } from '../../../server/store/store.ts';
import { BUILT_IN_TRACKS } from '../../../shared/racing/track/circuits.ts';
import { keptLog } from '../../support/kept-log.ts';
import { finishedRace } from '../../support/races.ts';
import { useScratchFolder } from '../../support/scratch.ts';

const scratch = useScratchFolder();
const file = () => join(scratch(), 'results.db');
const [sprint] = BUILT_IN_TRACKS;
const opened = [];

function open(replayStorageMb = 1) {
  const { log, lines } = keptLog();
  opened.push(new Store({ dataDir: scratch(), replayStorageMb }, log));
  return Object.assign(opened.at(-1), { logged: lines });
}
const closeAll = () => Promise.all(opened.splice(0).map((store) => store.close()));
const ids = (store) => store.results.list({ limit: 100 }).map(({ id }) => id);
afterEach(closeAll);

describe('results', () => {
  test('a race comes back whole after a restart, without its room code', async () => {
    const race = finishedRace({ "Red'); DROP--": [18_000.123, 17_500.456], 'Bot 1': [19_000], Blue: [] });
    const id = open().saveRace(race);
    await closeAll();
    expect(open().results.find(id)).toEqual({
      id,
      finishedAt: expect.stringMatching(/^\d{4}-.*Z$/),
      mode: 'server',
      selfReported: false,
      rules: 'classic',
      track: 'sprint',
      trackTitle: sprint.title,
      laps: 2,
      entries: race.results.map(({ slot: _, ...entry }) => entry),
    });
    expect(readFileSync(file()).includes(race.room)).toBe(false);
  });

  test('a result survives a kill -9 in the very next statement', () => {
    const source = (path) => JSON.stringify(new URL(path, import.meta.url));
    const script = `
      const { Store } = await import(${source('../../../server/store/store.ts')});
      const { finishedRace } = await import(${source('../../support/races.ts')});
      const store = new Store({ dataDir: process.argv[1], replayStorageMb: 1 }, { info() {} });
      fs.writeSync(1, store.saveRace(finishedRace({ Red: [1, 2] })));
      process.kill(process.pid, 'SIGKILL');`;
    const { signal, stdout } = spawnSync(process.execPath, ['-e', script, scratch()], { encoding: 'utf8' });
    expect(signal).toBe('SIGKILL');
    expect(ids(open())).toEqual([stdout]);
  });

  test('two servers on one folder see each other’s races, newest first', () => {
    const [one, other] = [open(), open()];
    const saved = [one, other, one].map((store) => store.saveRace(finishedRace({ Red: [1, 2] })));
    expect(ids(other)).toEqual(saved.reverse());
  });

  test('a race that the database refuses is logged, and stored in its turn when it can be', () => {
    const store = open();
    const rival = new DatabaseSync(file());
    rival.exec('BEGIN EXCLUSIVE');
    expect(store.saveRace(finishedRace({ Red: [1, 2] }))).toBeNull();
    expect(store.waitingRaces).toBe(1);
    expect(store.logged.at(-1)).toMatchObject({ level: 'error', results: [{ name: 'Red', timeMs: 3 }] });
    rival.close();
    store.saveRace(finishedRace({ Blue: [1, 2] }));
    expect(store.results.list({ limit: 9 }).map(({ entries }) => entries[0].name)).toEqual(['Blue', 'Red']);
    expect(store.waitingRaces).toBe(0);
  });

  test('however many visitors read at once, timers run between every few races', async () => {
    const store = open();
    for (let i = 0; i < 12; i++) store.saveRace(finishedRace({ Red: [1, 2] }));
    const reader = new PacedReader(store.results);
    let timerRuns = 0;
    const timer = setInterval(() => timerRuns++, 1);
    const reads = await Promise.all([12, 10, Infinity].map((limit) => Array.fromAsync(reader.races({ limit }))));
    clearInterval(timer);
    expect(reads.map((races) => races.map(({ id }) => id))).toEqual([ids(store), ids(store).slice(0, 10), ids(store)]);
    expect(timerRuns).toBeGreaterThanOrEqual(4);
  });

  test('a malformed race leaves no half behind, and holds up no other', () => {
    const store = open();
    expect(store.saveRace(finishedRace({ Red: [1, 2], Blue: [Number.NaN] }))).toBeNull();
    const id = store.saveRace(finishedRace({ Red: [5, 6] }));
    expect(ids(store)).toEqual([id]);
    expect(store.results.bestLaps(sprint, 'classic', 9)).toMatchObject([{ timeMs: 5 }]);
  });
});

describe('best laps', () => {
  const board = (store, track = sprint, rules = 'classic') =>
    store.results.bestLaps(track, rules, 9).map(({ name, timeMs }) => `${name} ${timeMs}`);

  test('each name keeps its fastest, and a tie goes to whoever set it first', () => {
    const store = open();
    const first = store.saveRace(finishedRace({ Red: [20, 18], Blue: [25] }));
    store.saveRace(finishedRace({ Blue: [18, 30], Red: [19, 18] }));
    expect(board(store)).toEqual(['Red 18', 'Blue 18']);
    expect(store.results.bestLaps(sprint, 'classic', 1)).toMatchObject([{ raceId: first }]);
  });

  test('bots and self-reported races set none; arcade laps and a changed track have their own', () => {
    const store = open();
    const shortened = { ...sprint, points: sprint.points.slice(1) };
    store.saveRace(finishedRace({ 'Bot 1': [1, 1], Red: [20, 20] }));
    const reported = store.saveRace(finishedRace({ Red: [2, 2] }, { mode: 'p2p' }));
    store.saveRace(finishedRace({ Red: [3, 3] }, { rules: 'arcade' }));
    store.saveRace(finishedRace({ Red: [4, 4] }, { track: shortened }));
    expect(store.results.find(reported).selfReported).toBe(true);
    expect([board(store), board(store, sprint, 'arcade'), board(store, shortened)]).toEqual([
      ['Red 20'],
      ['Red 3'],
      ['Red 4'],
    ]);
  });
});

describe('replays', () => {
  const withReplay = (bytes) => finishedRace({ Red: [1, 2] }, { replay: new Uint8Array(bytes).fill(7) });

  test('the oldest go once the limit is passed, and their results stay', async () => {
    const store = open(1);
    const saved = [];
    for (const age of [1, 2, 3]) {
      saved.push(store.saveRace(withReplay(400_000)));
      await store.replays.settled();
      utimesSync(join(scratch(), 'replays', `${saved.at(-1)}.replay`), age, age);
    }
    saved.push(store.saveRace(withReplay(1_000_001)));
    expect((await store.replays.read(saved[2])).equals(Buffer.alloc(400_000, 7))).toBe(true);
    expect(saved.map((id) => store.replays.has(id))).toEqual([false, true, true, false]);
    expect(ids(store)).toHaveLength(4);
  });

  test('a limit of 0 clears them at the next start, but for the host’s own files', async () => {
    open(1).saveRace(withReplay(10));
    await closeAll();
    writeFileSync(join(scratch(), 'replays', 'notes.txt'), 'keep');
    await open(0).replays.settled();
    expect(readdirSync(join(scratch(), 'replays'))).toEqual(['notes.txt']);
  });
});

describe('the database file', () => {
  const change = (sql) => {
    const database = new DatabaseSync(file());
    database.exec(sql);
    database.close();
  };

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
    open().saveRace(finishedRace({ Red: [1, 2] }));
    await closeAll();
    spoil();
    const before = readFileSync(file());
    expect(open).toThrow(message);
    expect(readFileSync(file()).equals(before)).toBe(true);
  });

  test('a later version adds its steps and keeps the races; a step that fails changes nothing', async () => {
    open().saveRace(finishedRace({ Red: [1, 2] }));
    await closeAll();
    const addColumn = "ALTER TABLE races ADD weather TEXT DEFAULT 'dry'";
    expect(() => openDatabase(file(), [...MIGRATIONS, addColumn, 'NONSENSE'])).toThrow('syntax error');
    const upgraded = openDatabase(file(), [...MIGRATIONS, addColumn]);
    expect(upgraded.prepare('SELECT track, weather FROM races').all()).toEqual([{ track: 'sprint', weather: 'dry' }]);
    upgraded.close();
  });

  test('a data folder that cannot be made is refused with the fix', () => {
    writeFileSync(join(scratch(), 'replays'), '');
    mkdirSync(join(scratch(), 'tracks'));
    expect(open).toThrow(/data folder .* can't be written to .*--data-dir or CHICANE_DATA_DIR/);
  });
});
