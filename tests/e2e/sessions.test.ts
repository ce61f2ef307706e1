// Timed sessions on real sockets.
import { join, startRooms, waitFor } from '../server/rooms/support.ts';
import { getJson } from '../support/visitors.ts';

let server;
beforeAll(async () => {
  server = await startRooms();
});
afterAll(() => server.stop());

const api = (route) => getJson(`${server.url}/api/${route}`);

test.concurrent('a peer-to-peer room qualifies on the server, takes a late driver, and races from that grid', async () => {
  const format = { qualifyingS: 18, trackLimits: false };
  const owner = await join(server.url, { to: 'new', mode: 'p2p', name: 'Owner', format });
  expect(owner.lobby.sessions).toEqual([
    { kind: 'qualifying', seconds: 18 },
    { kind: 'race', laps: 1, grid: 'result' },
  ]);
  owner.start();
  await waitFor(() => owner.race);
  const joinLate = () => join(server.url, { to: 'code', code: owner.lobby.code, name: 'Late' });
  const visitor = await joinLate();
  await waitFor(() => owner.race.board.entrants[1].name === 'Late');
  visitor.leave();
  await waitFor(() => owner.lobby.members.length === 1);
  const late = await joinLate();
  await waitFor(() => owner.race.board.entrants[1].name === 'Late' && late.race?.slot === 1);

  const ownStatus = () => owner.race.board.scores[0].status;
  owner.surrender();
  await waitFor(() => ownStatus() === 'surrendered');
  owner.enterSession();
  await waitFor(() => ownStatus() === 'racing');
  owner.surrender();

  await waitFor(() => owner.lobby.outcome);
  const { kind, results, raceId, selfReported } = owner.lobby.outcome;
  expect([kind, selfReported, owner.lobby.session]).toEqual(['qualifying', false, 1]);
  expect(results).toMatchObject([
    { name: 'Late', status: 'finished' },
    { name: 'Owner', timeMs: null },
  ]);
  expect((await api('results')).results.map(({ id }) => id)).not.toContain(raceId);
  expect((await api('results?kind=qualifying')).results).toMatchObject([{ id: raceId, kind, mode: 'server', laps: 0 }]);

  owner.start();
  await waitFor(() => owner.race.setup.heat === 2);
  expect(owner.race.setup.entrants.map(({ name }) => name)).toEqual(['Late', 'Owner']);
  for (const session of [owner, late]) session.leave();
});

test.concurrent('a time trial starts by itself, and its lap is on the board with a ghost while the driver drives on', async () => {
  const session = await join(server.url, { to: 'trial', name: 'Solo & co' });
  const lapOnBoard = async () => (await api('leaderboards/sprint/lap?name=Solo+%26+co')).lap;
  expect(await lapOnBoard()).toBeNull();
  await waitFor(lapOnBoard, 100_000);
  const { timeMs, ghost } = await lapOnBoard();
  expect([session.lobby.phase, session.lobby.private, ghost.lapMs]).toEqual(['racing', true, timeMs]);
  await waitFor(() => session.race.board.scores[0].bestLapMs === timeMs);
  expect((await api('results?kind=trial')).results).toMatchObject([
    { hasReplay: false, entries: [{ lapsMs: [timeMs] }] },
  ]);
  session.leave();
});

test.concurrent('a race whose owner switched track limits off puts no lap on the board', async () => {
  const session = await join(server.url, { to: 'new', name: 'Lawless', format: { trackLimits: false } });
  session.start();
  await waitFor(() => session.lobby.outcome, 100_000);
  expect((await api(`results/${session.lobby.outcome.raceId}`)).entries).toMatchObject([
    { status: 'finished', gridPosition: 1 },
  ]);
  expect(await api('leaderboards/sprint/lap?name=Lawless')).toEqual({ lap: null });
  session.leave();
});
