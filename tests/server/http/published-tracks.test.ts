import { join } from 'node:path';
import { MAX_TRACK_BYTES } from '../../../server/http/track-upload.ts';
import { backUp } from '../../../server/store/transfer/backup.ts';
import { decodeReplay } from '../../../shared/racing/replay/reader.ts';
import { MAX_POINTS } from '../../../shared/racing/track/check.ts';
import { writeTrackFile } from '../../../shared/racing/track/track-file.ts';
import { useScratchFolder } from '../../support/scratch.ts';
import { startTestServer } from '../../support/server.ts';
import {
  ADMIN_TOKEN,
  callAdmin,
  getJson,
  leaveSeatedPlayers,
  outcomeFor,
  seatPlayer,
  startRace,
} from '../../support/visitors.ts';

const scratch = useScratchFolder();
let server;
afterEach(() => {
  leaveSeatedPlayers();
  return server.stop();
});

async function start(settings = {}) {
  server = await startTestServer({ adminToken: ADMIN_TOKEN, ...settings });
}

function ring(radiusM, count = 40) {
  const angles = Array.from({ length: count }, (_, index) => (2 * Math.PI * index) / count);
  const points = angles.map((angle) => [radiusM * Math.sin(angle), radiusM * (1 - Math.cos(angle)), 7, 7]);
  return { title: `Ring ${radiusM}`, points };
}

const publish = (name, body, token?) => callAdmin(server.url, 'PUT', `tracks/${name}`, { body, token });
const remove = (name) => callAdmin(server.url, 'DELETE', `tracks/${name}`);
const listed = async () => (await getJson(`${server.url}/api/server`)).tracks.filter(({ revision }) => revision);
const refusal = async (reply) => [(await reply).status, (await (await reply).json()).error];

test('replacing and removing a track harms no race, waiting room, result or replay', async () => {
  await start();
  const [first, second] = [ring(100), ring(150)];
  expect((await publish('Ring', first)).status).toBe(201);
  const [listing] = await listed();
  expect(listing).toMatchObject({ name: 'ring', title: 'Ring 100', lengthM: expect.closeTo(628, -1) });
  const racing = await seatPlayer(server.url, { track: 'ring', laps: 9 });
  const waiting = await seatPlayer(server.url, { track: 'ring', name: 'Blue' });
  await startRace([racing]);

  expect((await publish('ring', JSON.parse(writeTrackFile(second)))).status).toBe(200);
  expect((await listed())[0].revision).not.toBe(listing.revision);
  expect(await getJson(`${server.url}/api/tracks/ring`)).toEqual({ name: 'ring', ...second });
  expect((await remove('ring')).status).toBe(204);
  expect(await listed()).toEqual([]);
  await expect(seatPlayer(server.url, { track: 'ring' })).rejects.toMatchObject({ reason: 'unknown-track' });

  await startRace([waiting], 'countdown');
  await waiting.until(() => waiting.race !== null);
  expect(waiting.race.setup.track.name).toBe('ring');
  expect((await callAdmin(server.url, 'POST', `rooms/${racing.lobby.code}/end-race`)).status).toBe(204);
  const { raceId } = await outcomeFor(racing);
  expect(await getJson(`${server.url}/api/results/${raceId}`)).toMatchObject({ track: 'ring', trackTitle: 'Ring 100' });
  const replay = decodeReplay(await (await fetch(`${server.url}/api/replays/${raceId}`)).bytes());
  expect(replay.setup.track).toEqual({ name: 'ring', ...first });
});

test('the largest track is taken, and each refusal names its cause and changes nothing', async () => {
  await start();
  expect((await publish('long', ring(2000, MAX_POINTS))).status).toBe(201);
  const before = await listed();
  for (const [reply, status, cause] of [
    [() => publish('long', ring(100), 'hunter2'), 401, 'not the admin token'],
    [() => publish('long', ring(10)), 400, 'the lap is too short'],
    [() => publish('long', []), 400, 'a list of 3 to'],
    [() => publish('long', { format: 'chicane-track', version: 2 }), 400, 'version 2'],
    [() => publish('long', { title: 'x'.repeat(MAX_TRACK_BYTES) }), 413, 'over the limit'],
    [() => publish('a%20b', ring(100)), 400, 'letters, digits'],
    [() => publish('Sprint', ring(100)), 409, 'built in'],
    [() => remove('sprint'), 409, 'built in'],
    [() => remove('nowhere'), 404, 'No published track'],
  ]) {
    expect(await refusal(reply())).toEqual([status, expect.stringContaining(cause)]);
  }
  expect(await listed()).toEqual(before);
});

test('a backup carries a published track, which the rotation may name and then protects', async () => {
  await start();
  await publish('ring', ring(100));
  const dataDir = join(scratch(), 'backup');
  await backUp({ dataDir: server.dataDir, databaseUrl: null }, dataDir);
  await server.stop();
  await start({ dataDir, tracks: ['ring'] });
  expect((await getJson(`${server.url}/api/server`)).defaults.track).toBe('ring');
  expect(await getJson(`${server.url}/api/tracks/ring`)).toEqual({ name: 'ring', ...ring(100) });
  expect(await refusal(remove('ring'))).toEqual([409, expect.stringContaining('CHICANE_TRACKS')]);
});
