// What the store does on either database. store.test.ts runs it on SQLite, and tests/system on PostgreSQL.
import { spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { hashOfKey } from '../../../server/store/driver-keys.ts';
import { layoutOf } from '../../../server/store/layout.ts';
import { BUILT_IN_TRACKS } from '../../../shared/racing/track/circuits.ts';
import { eventually } from '../../support/processes.ts';
import { finishedRace } from '../../support/races.ts';
import { racesIn, replayIn, saveAll } from '../../support/stores.ts';

const [sprint] = BUILT_IN_TRACKS;
const withReplay = (bytes) => finishedRace({ Red: [1, 2] }, { replay: randomBytes(bytes) });
const idsIn = async (store) => (await racesIn(store)).map(({ id }) => id);

async function board(store, track = sprint, rules = 'classic') {
  const laps = await store.queries.leaderboards.bestLaps(layoutOf(track), rules, 9);
  return laps.map(({ name, timeMs }) => `${name} ${timeMs}`);
}

export function testStore({ open, closeAll, settings }) {
  test('a published track reaches another server exactly, and so do its replacement and its removal', async () => {
    const [one, other] = [await open(), await open()];
    let seen = [];
    other.publishedTracks.follow((tracks) => {
      seen = tracks.map(({ source }) => source);
    });
    const points = sprint.points.map(([x, y], index) => [x + 0.1 + 0.2, y, 7, 7, index / 100, 3]);
    const source = { name: 'zoë', title: "Zoë'); DROP--", points };
    expect(await one.publishedTracks.put('zoë', source)).toEqual({ replaced: false });
    await eventually(() => expect(seen).toEqual([source]));
    expect(await one.publishedTracks.put('zoë', sprint)).toEqual({ replaced: true });
    await eventually(() => expect(seen).toEqual([{ ...sprint, name: 'zoë' }]));
    expect([await one.publishedTracks.remove('zoë'), await one.publishedTracks.remove('zoë')]).toEqual([true, false]);
    await eventually(() => expect(seen).toEqual([]));
  });

  test('a race and its replay come back whole after a kill -9 in the very next statement', async () => {
    const drivers = { "Zoë'); DROP--": [18_000.123, 0.1 + 0.2], 'Bot 1': [19_000], Blue: [] };
    const source = (path) => JSON.stringify(new URL(path, import.meta.url));
    const script = `
      const { Store } = await import(${source('../../../server/store/store.ts')});
      const { finishedRace } = await import(${source('../../support/races.ts')});
      const store = await Store.open(${JSON.stringify(settings())}, { info() {} });
      const replay = new Uint8Array(200_000).map((_, i) => i % 251);
      process.getBuiltinModule('fs').writeSync(1, (await store.saveRace(finishedRace(${JSON.stringify(drivers)}, { replay }))).id);
      process.kill(process.pid, 'SIGKILL');`;
    const { signal, stdout: id } = spawnSync(process.execPath, ['--input-type=module', '-e', script], {
      encoding: 'utf8',
    });
    expect(signal).toBe('SIGKILL');
    const store = await open();
    expect(await store.queries.races.find(id)).toMatchObject({
      id,
      kind: 'race',
      finishedAt: expect.stringMatching(/^\d{4}-.*Z$/),
      mode: 'server',
      selfReported: false,
      rules: 'classic',
      track: 'sprint',
      trackTitle: sprint.title,
      laps: 2,
      hasReplay: true,
      entries: finishedRace(drivers).results.map(({ slot: _, ...entry }) => entry),
    });
    expect((await replayIn(store, id)).equals(new Uint8Array(200_000).map((_, i) => i % 251))).toBe(true);
  });

  test('two servers that start together share their races, newest first, and their bans', async () => {
    const [one, other] = await Promise.all([open(), open()]);
    const saved = [];
    for (let i = 0; i < 11; i++) saved.unshift((await [one, other][i % 2].saveRace(finishedRace({ Red: [1, 2] }))).id);
    expect(await idsIn(other)).toEqual(saved);
    expect((await Array.fromAsync(one.races({ limit: 7, before: saved[1] }))).map(({ id }) => id)).toEqual(
      saved.slice(2, 9),
    );

    const followed = [];
    other.bans.follow((addresses) => followed.push(addresses));
    await one.bans.add('192.0.2.1', 'Red');
    await one.bans.add('192.0.2.1', 'Blue');
    const ban = { address: '192.0.2.1', name: 'Red', bannedAt: expect.stringMatching(/^\d{4}-.*Z$/) };
    expect(one.bans.all()).toEqual([ban]);
    await eventually(() => expect(other.bans.all()).toEqual([ban]));
    expect([await one.bans.remove('192.0.2.1'), await one.bans.remove('192.0.2.1')]).toEqual([true, false]);
    await eventually(() => expect(followed).toEqual([[], ['192.0.2.1'], []]));
  });

  test('a board holds valid laps alone, each with its ghost though no replay is kept', async () => {
    const store = await open();
    const withGhost = (lapsMs, result) => {
      const race = finishedRace({ Red: lapsMs });
      Object.assign(race.results[0], result);
      return { ...race, ghosts: { 0: { version: 1, lapMs: race.results[0].bestLapMs, firstMs: 0, samples: [] } } };
    };
    const cut = { invalidLaps: [0], bestLapMs: 8, cutPenaltyMs: 2000 };
    const [, id] = await saveAll(store, [withGhost([9, 9], {}), withGhost([1, 8], cut), withGhost([10, 10], {})]);
    expect((await store.queries.races.find(id)).entries).toMatchObject([{ ...cut, lapsMs: [1, 8], gridPosition: 1 }]);
    const [{ layout }] = await store.queries.leaderboards.all();
    expect(await store.queries.leaderboards.bestLaps(layout, 'classic', 5)).toMatchObject([
      { timeMs: 8, hasGhost: true },
    ]);
    expect((await store.queries.leaderboards.lapOf(layout, 'classic', 'Red')).ghost.lapMs).toBe(8);
  });

  test('penalties reorder a result, outlive a restart, and leave it as it was once withdrawn', async () => {
    let store = await open();
    const [id, other] = await saveAll(store, [
      finishedRace({ Red: [1, 2], Blue: [3, 4], Green: [5, 6] }),
      withReplay(1),
    ]);
    const asRaced = await store.queries.races.find(id);
    const late = { id: 'a', addMs: 5, reason: "Zoë'); DROP--", atMs: 0.5, givenAt: '2026-01-01T00:00:00.000Z' };
    const out = { id: 'b', disqualify: true, reason: 'Wrong way', atMs: null, givenAt: late.givenAt };
    await store.queries.penalties.add(id, 1, late);
    await store.queries.penalties.add(id, 2, out);
    await closeAll();
    store = await open();
    const { races, penalties } = store.queries;
    expect((await races.find(id)).entries).toMatchObject([
      { name: 'Red', position: 1, timeMs: 8, penalties: [late] },
      { name: 'Green', position: 2, penalties: [] },
      { name: 'Blue', position: 3, status: 'finished', penalties: [out], asRaced: { position: 2, timeMs: 7 } },
    ]);
    expect([await penalties.remove(other, 'a'), await penalties.remove(id, 'a')]).toEqual([false, true]);
    await penalties.remove(id, 'b');
    expect(await races.find(id)).toEqual(asRaced);
  });

  test("a race moves its round on, unless its session was restarted, and every server's standings follow", async () => {
    const [one, other] = await Promise.all([open(), open()]);
    const { championships, rounds } = one.queries;
    const plan = { track: 'sprint', startsAt: null, sessions: [{ kind: 'race', laps: 2 }] };
    const made = await championships.create({
      name: 'Cup',
      points: [25, 18],
      drivers: ['Red', 'Blue'],
      rounds: [plan],
    });
    const [{ code }] = made.rounds;
    const keyHolders = made.drivers.map(({ driverId }) => ({ driverId, keyHash: '' }));
    const save = async (restarts) => {
      const race = finishedRace({ Red: [1, 2], Blue: [3, 4] });
      return (await other.saveRace({ ...race, keyHolders, round: { code, session: 0, restarts } })).id;
    };
    const table = async () => (await championships.find(made.id)).standings.map(({ name, points }) => name + points);

    const raceId = await save(0);
    await save(0);
    expect(await rounds.find(code)).toMatchObject({ number: 1, session: 1, gridOrder: ['Red', 'Blue'] });
    expect([await table(), await rounds.championshipOf(raceId)]).toEqual([['Red25', 'Blue18'], made.id]);
    await other.queries.penalties.add(raceId, 1, { id: 'a', addMs: 5, reason: 'x', atMs: null, givenAt: '' });
    await other.queries.drivers.rename(made.drivers[0].driverId, 'Rose');
    expect([await table(), await rounds.replan(code, plan)]).toEqual([['Blue25', 'Rose18'], false]);

    await rounds.restart(code, { session: 0, held: true, dueAt: null });
    await save(0);
    expect(await table()).toEqual(['Blue0', 'Rose0']);
    await save(1);
    expect(await table()).toEqual(['Rose25', 'Blue18']);
    expect(await championships.dropDriver(made.id, made.drivers[0].driverId)).toBe(true);
    await championships.remove(made.id);
    expect([await rounds.find(code), (await idsIn(one)).length]).toEqual([undefined, 4]);
  });

  test('a malformed race leaves no half behind, and holds up no other', async () => {
    const store = await open();
    const malformed = finishedRace({ Red: [1, 2], Blue: [3, 4] });
    malformed.results[1].position = 1;
    expect(await store.saveRace(malformed)).toBeNull();
    expect(store.logged.at(-1)).toMatchObject({ level: 'error', results: [{ name: 'Red' }, { name: 'Blue' }] });
    const ids = await saveAll(store, [finishedRace({ Red: [5, 6] })]);
    expect([await idsIn(store), await board(store), store.isDegraded]).toEqual([ids, ['Red 5'], false]);
  });

  test('each name keeps its fastest lap, and a tie goes to whoever set it first', async () => {
    const store = await open();
    const [first] = await saveAll(store, [
      finishedRace({ Red: [20, 18], Blue: [25] }),
      finishedRace({ Blue: [18, 30], Red: [19, 18] }),
    ]);
    expect(await board(store)).toEqual(['Red 18', 'Blue 18']);
    expect(await store.queries.leaderboards.bestLaps(layoutOf(sprint), 'classic', 1)).toMatchObject([
      { raceId: first },
    ]);
  });

  test('bots and self-reported races set no best lap; arcade laps and a changed track have their own', async () => {
    const store = await open();
    const shortened = { ...sprint, points: sprint.points.slice(1) };
    const [, reported] = await saveAll(store, [
      finishedRace({ 'Bot 1': [1, 1], Red: [20, 20] }),
      finishedRace({ Red: [2, 2] }, { mode: 'p2p' }),
      finishedRace({ Red: [3, 3] }, { rules: 'arcade' }),
      finishedRace({ Red: [4, 4] }, { track: shortened }),
    ]);
    expect((await store.queries.races.find(reported)).selfReported).toBe(true);
    const boards = [board(store), board(store, sprint, 'arcade'), board(store, shortened)];
    expect(await Promise.all(boards)).toEqual([['Red 20'], ['Red 3'], ['Red 4']]);
    expect(await store.queries.leaderboards.all()).toMatchObject([
      { rules: 'classic', layout: layoutOf(shortened) },
      { rules: 'arcade' },
      { rules: 'classic', layout: layoutOf(sprint) },
    ]);
  });

  test("a first result gives a key its name, and the name's older lap stays nobody's", async () => {
    const [store, other] = await Promise.all([open(), open()]);
    const by = (keyHash, laps) => ({ ...finishedRace(laps), keyHolders: { 0: { keyHash } } });
    const [, claimed, stolen] = await saveAll(store, [
      finishedRace({ Red: [18] }),
      by('first', { Red: [20] }),
      by('second', { 'ＲＥ\u200dd': [1] }),
      finishedRace({ Red: [2] }),
      by('first', { Crimson: [19] }),
    ]);
    const { driverId } = (await store.queries.races.find(claimed)).entries[0];
    expect((await store.queries.races.find(stolen)).entries[0].driverId).toBeNull();
    expect(await store.queries.leaderboards.bestLaps(layoutOf(sprint), 'classic', 9)).toMatchObject([
      { name: 'Red', timeMs: 18, driverId: null },
      { name: 'Red', timeMs: 19, driverId },
    ]);
    await eventually(() => expect(other.drivers.withKeyHash('first')).toMatchObject({ id: driverId, name: 'Red' }));

    const { drivers } = store.queries;
    const blue = await drivers.enrol('Blue');
    expect(await drivers.enrol(' red ')).toMatchObject({ id: driverId, name: 'Red' });
    expect(await drivers.rename(driverId, 'BLUE')).toBe('taken');
    await drivers.rename(driverId, 'Rouge');
    await drivers.rename(blue.id, 'Red');
    expect(await board(store)).toEqual(['Red 18', 'Rouge 19']);
    await other.drivers.refresh();
    expect([other.drivers.named('red').id, other.drivers.withKeyHash('first').name]).toEqual([blue.id, 'Rouge']);
    const { key } = await drivers.reissue(driverId);
    await other.drivers.refresh();
    expect(['first', key, hashOfKey(key)].map((hash) => other.drivers.withKeyHash(hash)?.id)).toEqual([
      undefined,
      undefined,
      driverId,
    ]);
  });

  test('a removed lap or result gives its place to the next best, and to no lap that never counted', async () => {
    const store = await open();
    const { removals, careers, races } = store.queries;
    const byRed = (laps, changes?) => ({ ...finishedRace(laps, changes), keyHolders: { 0: { keyHash: 'red' } } });
    const [, first, second] = await saveAll(store, [
      finishedRace({ Blue: [13, 40] }),
      byRed({ Red: [10, 14] }, { replay: randomBytes(9) }),
      byRed({ Red: [12, 16] }),
      byRed({ Red: [1, 1] }, { mode: 'p2p' }),
      { ...byRed({ Red: [2, 2] }), unranked: true },
    ]);
    const { driverId } = (await races.find(first)).entries[0];
    expect(await races.list({ limit: 9, driver: driverId })).toHaveLength(4);
    expect([await removals.removeBestLap(second, 'Red'), await removals.removeBestLap(first, 'Red')]).toEqual([
      false,
      true,
    ]);
    expect([await board(store), (await races.find(first)).entries[0].lapsMs]).toEqual([
      ['Red 12', 'Blue 13'],
      [10, 14],
    ]);
    expect([await removals.removeRace(second), await removals.removeRace(second)]).toEqual([true, false]);
    expect(await careers.bestLaps(driverId)).toMatchObject([{ track: 'sprint', timeMs: 14, raceId: first, rank: 2 }]);
    await removals.removeRace(first);
    expect([await board(store), await store.queries.replays.sizeOf(first)]).toEqual([['Blue 13'], null]);
    expect(await careers.search('ｒe', 9)).toMatchObject({ drivers: [{ name: 'Red' }], total: 1 });
    expect(await careers.search('%', 9)).toEqual({ drivers: [], total: 0 });
  });

  test('the oldest replays go once the limit is passed or lowered, and their results stay', async () => {
    const store = await open({ replayStorageMb: 1 });
    const races = [400_000, 400_000, 400_000].map(withReplay);
    const ids = await saveAll(store, races);
    expect(await store.saveRace(withReplay(1_000_001))).toMatchObject({ hasReplay: false });
    const kept = async (store) => (await racesIn(store)).map(({ hasReplay }) => hasReplay).reverse();
    expect(await kept(store)).toEqual([false, true, true, false]);
    expect((await replayIn(store, ids[2])).equals(races[2].replay)).toBe(true);
    expect(await store.queries.replays.readPart(ids[0], 0)).toBeNull();
    await closeAll();
    expect(await kept(await open({ replayStorageMb: 0 }))).toEqual([false, false, false, false]);
  });
}
