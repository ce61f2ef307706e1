// Championships on real sockets. The host ends each session as soon as its lights are out, which keeps them short.
import { parse } from 'csv-parse/sync';
import { BUILT_IN_TRACKS } from '../../shared/racing/track/circuits.ts';
import { eventually, fileScopedFolder } from '../support/processes.ts';
import { startTestServer } from '../support/server.ts';
import {
  ADMIN_TOKEN,
  callAdmin,
  getJson,
  leaveSeatedPlayers,
  reasonForLeaving,
  seatPlayer,
} from '../support/visitors.ts';

const settings = { adminToken: ADMIN_TOKEN, dataDir: fileScopedFolder() };
const RACE = { kind: 'race', laps: 3 };
const PLAN = { name: 'Winter Cup', points: [25, 18], drivers: ['Red', '=Blue'], rounds: [] };
let server;
beforeAll(async () => {
  server = await startTestServer(settings);
});
afterEach(leaveSeatedPlayers);
afterAll(() => server.stop());

const post = (path, body) => callAdmin(server.url, 'POST', path, { body });
const create = async (round) =>
  (await post('championships', { ...PLAN, rounds: [{ track: 'sprint', sessions: [RACE], ...round }] })).json();
const read = (id) => getJson(`${server.url}/api/championships/${id}`);
const seatAll = (code, drivers) =>
  Promise.all(drivers.map(({ key }) => seatPlayer(server.url, { to: 'code', code, key })));
const gridOf = ({ race }) => race.setup.entrants.map(({ name }) => name);

test('a round survives a restart, takes its grid from penalised qualifying, and only its roster drives', async () => {
  const { id, drivers, rounds } = await create({ sessions: [{ kind: 'qualifying', seconds: 60 }, RACE] });
  const [{ code }] = rounds;
  let [red] = await seatAll(code, drivers);
  expect(red.lobby).toMatchObject({ ownerId: null, round: { championshipName: 'Winter Cup', number: 1, dueAt: '' } });
  expect(await (await post(`rooms/${code}/start`)).json()).toEqual({ started: true });
  await red.until(() => red.race !== null);
  expect((await post(`rooms/${code}/start`)).status).toBe(409);
  const watcher = await seatPlayer(server.url, { to: 'code', code, name: 'Pink' });
  watcher.setReady(true);
  watcher.enterSession();
  await red.until(() => red.lobby.phase === 'racing');
  await post(`rooms/${code}/end-race`);
  await red.until(() => red.lobby.outcome !== null);
  const { raceId, results } = red.lobby.outcome;
  const [pole, second] = results.map(({ name }) => name);
  expect([results.length, watcher.lobby.me.spectating]).toEqual([2, true]);
  await post(`results/${raceId}/penalties`, { name: pole, disqualify: true, reason: 'Blocking' });

  await post(`rooms/${code}/start`);
  await red.until(() => red.lobby.phase === 'racing');
  expect(gridOf(red)).toEqual([second, pole]);
  await server.stop();
  server = await startTestServer(settings);
  expect((await read(id)).rounds[0].sessions).toMatchObject([
    { raceId, penalties: [{ name: pole }] },
    { raceId: null },
  ]);

  [red] = await seatAll(code, drivers);
  await post(`rooms/${code}/start`);
  await red.until(() => red.lobby.phase === 'racing');
  expect(gridOf(red)).toEqual([second, pole]);
  await post(`rooms/${code}/end-race`);
  await red.until(() => red.lobby.outcome !== null);
  const [winner, loser] = red.lobby.outcome.results.map(({ name }) => name);
  expect((await read(id)).standings).toMatchObject([
    { name: winner, points: 25 },
    { name: loser, points: 18 },
  ]);
  expect((await post(`rooms/${code}/start`)).status).toBe(409);
  const csv = parse(await (await fetch(`${server.url}/api/championships/${id}.csv`)).text(), { bom: true });
  expect(csv[0]).toEqual(['position', 'name', 'points', 'wins', 'round1']);
  expect(csv.map(([, name]) => name).sort()).toEqual(["'=Blue", 'Red', 'name']);
}, 120_000);

test('the host holds a round that is due, and restarts its race with a watcher let in', async () => {
  const { id, drivers, rounds } = await create({ startsAt: new Date().toISOString() });
  const [{ code }] = rounds;
  const [red] = await seatAll(code, drivers);
  await red.until(() => red.lobby.startsInS !== null);
  await post(`rooms/${code}/hold`);
  await red.until(() => red.lobby.round.held && red.lobby.startsInS === null);
  expect((await post(`rooms/${code}/restart`)).status).toBe(409);
  await post(`rooms/${code}/start`);
  await red.until(() => red.race !== null);

  const late = await seatPlayer(server.url, { to: 'code', code, name: 'Late', key: 'a'.repeat(32) });
  expect((await post(`players/${late.lobby.me.id}/admit`)).status).toBe(204);
  await late.until(() => !late.lobby.me.spectating);
  expect((await post(`rooms/${code}/restart`)).status).toBe(204);
  await red.until(() => red.lobby.outcome !== null && red.lobby.startsInS !== null);
  expect((await read(id)).rounds[0]).toMatchObject({ sessionsRun: 0, sessions: [{ raceId: null }] });
  await post(`rooms/${code}/start`);
  await red.until(() => red.race.setup.heat === 2);
  expect(gridOf(red).sort()).toEqual(['=Blue', 'Late', 'Red']);

  await callAdmin(server.url, 'DELETE', `championships/${id}`);
  expect(await reasonForLeaving(red)).toBe('unknown-code');
});

test('a start with nobody there is kept for the drivers, and an edit reaches an open room', async () => {
  const { drivers, rounds } = await create();
  const [{ code }] = rounds;
  expect((await post(`rooms/${code}/start`)).status).toBe(202);
  const [red] = await seatAll(code, drivers.slice(0, 1));
  await red.until(() => red.lobby.startsInS !== null);
  const body = {
    track: BUILT_IN_TRACKS[1].name,
    startsAt: '2099-03-08T20:00:00+01:00',
    sessions: [{ kind: 'race', laps: 7 }],
  };
  await callAdmin(server.url, 'PUT', `rounds/${code}`, { body });
  const edited = { track: body.track, sessions: body.sessions, startsInS: null };
  await eventually(() => expect(red.lobby).toMatchObject({ ...edited, round: { dueAt: '2099-03-08T19:00:00.000Z' } }));
});

test("the admin starts an ordinary room's race", async () => {
  const owner = await seatPlayer(server.url, { name: 'Owner' });
  expect(owner.lobby.round).toBeUndefined();
  expect((await post(`rooms/${owner.lobby.code}/start`)).status).toBe(200);
  await owner.until(() => owner.lobby.phase === 'countdown');
});

test.each([
  [{ drivers: ['Red', 'RED\u200d'] }, /is there twice/],
  [{ drivers: ['A name that goes on too long'] }, /longer than 16/],
  [{ drivers: [...'abcdefghijklmnopq'] }, /16 drivers at most/],
  [{ rounds: [{ track: 'moon', sessions: [RACE] }] }, /no track called moon/],
  [{ rounds: [{ track: 'sprint', startsAt: '2099-03-08T20:00:00', sessions: [RACE] }] }, /with its zone/],
  [{ points: [] }, /points/],
])('a championship with %j is refused', async (changes, error) => {
  const response = await post('championships', { ...PLAN, ...changes });
  expect([response.status, (await response.json()).error]).toEqual([400, expect.stringMatching(error)]);
});
