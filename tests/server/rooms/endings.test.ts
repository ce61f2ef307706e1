// Why a race ended, and why a driver is missing from it, as the room tells its members.
import { decodeReplay } from '../../../shared/racing/replay/reader.ts';
import { verifyReplay } from '../../../shared/racing/replay/replay-check.ts';
import { join, startRooms, waitFor } from './support.ts';

let server;
beforeAll(async () => {
  server = await startRooms();
});
afterAll(() => server.stop());

async function startRace(names, choice = {}) {
  const sessions = [await join(server.url, { to: 'new', name: names[0], ...choice })];
  for (const name of names.slice(1))
    sessions.push(await join(server.url, { to: 'code', code: sessions[0].lobby.code, name }));
  sessions[0].start();
  await waitFor(() => sessions.every(({ race }) => race));
  return sessions;
}

async function outcomeOf(session) {
  await waitFor(() => session.lobby.outcome);
  session.leave();
  return session.lobby.outcome;
}

const statusesOf = ({ race }) => race.board.scores.map(({ status }) => status).join();

test.concurrent('those who leave or are removed are told from each other, and rank below one who raced on', async () => {
  const [leaver, kicked, runner] = await startRace(['Red', 'Blue', 'Green']);
  leaver.leave();
  server.registry.kick(kicked.lobby.me.id);
  runner.skipToResults();
  await waitFor(() => statusesOf(runner) === 'disconnected,disconnected,racing');
  server.registry.endRace(runner.lobby.code);
  expect(await outcomeOf(runner)).toMatchObject({
    stoppedBy: 'host',
    departures: ['left', 'removed', null],
    results: [{ name: 'Green', status: 'timeout' }, { name: 'Red' }, { name: 'Blue' }],
  });
});

test.concurrent('bots race on for the only player, who gave up, until that player skips to the results', async () => {
  const [player] = await startRace(['Red'], { bots: 3 });
  player.surrender();
  await waitFor(() => player.lobby.phase === 'racing');
  expect(statusesOf(player)).toBe('racing,racing,surrendered');
  player.skipToResults();
  const { stoppedBy, raceId } = await outcomeOf(player);
  expect(stoppedBy).toBe('skipped');
  const stored = await fetch(`${server.url}/api/replays/${raceId}`);
  expect(verifyReplay(decodeReplay(new Uint8Array(await stored.arrayBuffer())))).toEqual({ outcome: 'confirmed' });
});

test.concurrent('a spectator is told that the race stopped because its last player left', async () => {
  const [player] = await startRace(['Red'], { bots: 2 });
  const spectator = await join(server.url, { to: 'code', code: player.lobby.code });
  player.leave();
  expect(await outcomeOf(spectator)).toMatchObject({ stoppedBy: 'no-players', departures: [null, 'left'] });
});
