// A round on two servers that share a real Redis and a real PostgreSQL.
import { usePostgres } from '../support/postgres.ts';
import { eventually, freePort, serve } from '../support/processes.ts';
import { onRedis, startRedis } from '../support/redis.ts';
import { ADMIN_TOKEN, callAdmin, getJson, leaveSeatedPlayers, outcomeFor, seatPlayer } from '../support/visitors.ts';
import { webhookStandIn } from '../support/webhook.ts';

const postgres = usePostgres();
let channel;
beforeAll(async () => {
  channel = await webhookStandIn();
});
afterAll(leaveSeatedPlayers);
afterAll(() => channel.close());

test('a round opens once, obeys either server, and moves to the other when its own is killed mid-race', async () => {
  const redisPort = await freePort();
  await startRedis(redisPort);
  const variables = {
    ...onRedis(redisPort),
    CHICANE_DATABASE_URL: await postgres.newDatabase(),
    CHICANE_ADMIN_TOKEN: ADMIN_TOKEN,
    CHICANE_WEBHOOK_URL: channel.url,
  };
  const servers = await Promise.all([serve(variables), serve(variables)]);
  const post = (server, path, body) => callAdmin(server.url, 'POST', path, { body });
  const sessions = [1, 2].map(() => ({ kind: 'race', laps: 9 }));
  const plan = { name: 'Cup', points: [25, 18], drivers: ['Red', 'Blue'], rounds: [{ track: 'sprint', sessions }] };
  const { id, drivers, rounds } = await (await post(servers[0], 'championships', plan)).json();
  const [{ code }] = rounds;
  const seat = (server, { key }) => seatPlayer(server.url, { to: 'code', code, key });

  let [red] = await Promise.all(servers.map((server, index) => seat(server, drivers[index])));
  const { rooms } = await (await callAdmin(servers[0].url, 'GET', 'rooms')).json();
  expect(rooms).toMatchObject([{ code, players: [{}, {}] }]);
  const [doomed, other] = servers[0].url.includes(rooms[0].server) ? servers : servers.toReversed();
  const startRace = async () => {
    expect((await post(other, `rooms/${code}/start`)).status).toBe(200);
    await red.until(() => red.lobby.phase === 'racing');
  };
  const endRace = () => post(other, `rooms/${code}/end-race`).then(() => outcomeFor(red));

  await startRace();
  const first = await endRace();
  await eventually(() => expect(channel.posts().flat()).toContain('Cup: standings after a race in round 1'));
  await startRace();
  await doomed.stop('SIGKILL');
  leaveSeatedPlayers();

  red = await eventually(() => seat(other, drivers[0]));
  expect(red.lobby.session).toBe(1);
  await startRace();
  const second = await endRace();
  await post(other, `results/${first.raceId}/penalties`, { name: 'Red', disqualify: true, reason: 'Wrong way' });
  expect(await getJson(`${other.url}/api/championships/${id}`)).toMatchObject({
    standings: [{ points: 25 }, { points: 25 }],
    rounds: [{ sessions: [{ raceId: first.raceId }, { raceId: second.raceId }] }],
  });
  const table = ['Cup: standings after a penalty in round 1', '1  25 pts  Blue', '1  25 pts  Red'];
  await eventually(() => expect(channel.posts()).toContainEqual(table));
});
