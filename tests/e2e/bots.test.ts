import { join, startRooms } from '../server/rooms/support.ts';
import { CHICANE, run } from '../support/processes.ts';
import { getJson } from '../support/visitors.ts';

let server;
beforeAll(async () => {
  server = await startRooms({ password: 'pit lane' });
});
afterAll(() => server.stop());

const get = (path) => getJson(`${server.url}/api/${path}`);
const storedBots = async (id) =>
  Object.fromEntries((await get(`results/${id}`)).entries.map(({ name, bot }) => [name, bot]));

const bots = (flags: string) =>
  run([...CHICANE, 'bots', '--url', server.url, '--password', 'pit lane', ...flags.split(' ')]);

test.concurrent('--json prints one value, with what was measured of each bot', async () => {
  const { status, stdout } = await bots('--count 2 --laps 1 --track sprint --transport udp --mode server --json');
  const spread = { p50: expect.any(Number), p95: expect.any(Number), p99: expect.any(Number) };
  const bot = {
    transport: 'udp',
    finished: true,
    rttMs: expect.any(Number),
    correctionM: spread,
    inputToRemoteScreenMs: spread,
  };
  const { players, raceId } = JSON.parse(stdout);
  expect(players).toMatchObject([
    { name: 'Driver 1', ...bot },
    { name: 'Driver 2', ...bot },
  ]);
  expect(players.map(({ position }) => position).sort()).toEqual([1, 2]);
  expect(await storedBots(raceId)).toEqual({ 'Driver 1': true, 'Driver 2': true });
  expect((await get('leaderboards/sprint')).bestLaps).toEqual([]);
  expect(status).toBe(0);
});

test.concurrent('--room races someone else, here through the relay, and prints a table', async () => {
  const owner = await join(server.url, { to: 'new', name: 'Owner', mode: 'p2p', password: 'pit lane' });
  void owner.until(() => owner.lobby.members.length === 2).then(() => owner.setReady(true));
  const { status, stdout } = await bots(`--count 1 --transport ws --room ${owner.lobby.code}`);
  await owner.until(() => owner.lobby.outcome?.raceId);
  expect(await storedBots(owner.lobby.outcome.raceId)).toEqual({ Owner: false, 'Driver 1': true });
  owner.leave();
  expect(stdout).toMatch(/^Place +Name.*\n[12] +Driver 1 +\d+\.\d{3} s +ws, 0\/1 peers direct /);
  expect(status).toBe(0);
});

test.concurrent('--key races as that driver, for as many sessions as asked', async () => {
  const { id, key } = await server.store.queries.drivers.enrol('Ana');
  const { stdout } = await bots(`--key ${key} --sessions 2 --laps 1 --track sprint --rules arcade --json`);
  const races = await Promise.all(JSON.parse(stdout).sessions.map(({ raceId }) => get(`results/${raceId}`)));
  const entries = [{ name: 'Ana', driverId: id, status: 'finished' }];
  expect(races).toMatchObject([{ entries }, { entries }]);
  expect(races[0].id).not.toBe(races[1].id);
}, 180_000);

test.concurrent('a mistake is named, and exits with 2; a server that is not there, with 1', async () => {
  for (const [flags, status, words] of [
    ['--track nowhere', 2, 'the server has sprint'],
    ['--password guess', 2, '--password'],
    ['--key 0123', 2, "no driver's"],
    ['--room BBBBB', 2, 'no such room'],
    ['--mode p2p --count 9', 2, 'at most 8'],
    [`--url ${server.url}/elsewhere`, 1, 'No Chicane server answers'],
  ]) {
    expect(await bots(flags)).toEqual({ status, stdout: '', stderr: expect.stringContaining(words) });
  }
});
