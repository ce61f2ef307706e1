// How late a race's ticks run while another room does something costly.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { nodePlatform } from '../../server/bots/node-platform.ts';
import { textTable } from '../../server/terminal/text-table.ts';
import { importTrackFile } from '../../server/track-folder.ts';
import { Session } from '../../shared/connection/session.ts';
import { racingLine } from '../../shared/racing/bots/racing-line.ts';
import { buildTrack } from '../../shared/racing/track/build.ts';
import { makeScratchFolder, removeFolder } from '../support/scratch.ts';
import { LightPlayers, recordInputs } from './light-players.ts';
import { forkServer } from './server-process.ts';

const LIMIT_MS = 16;
/** The longest lap that loads is 30 km. */
const LAPS_KM = [7, 28];
const QUIET_MS = 5000;
const LOOP_MS = 15_000;

/** A wavy ring of about this length. */
function ringCsv(lapKm) {
  const radiusM = (lapKm * 1000) / (2 * Math.PI);
  const count = Math.min(lapKm * 200, 5000);
  const rows = Array.from({ length: count }, (_, index) => {
    const angleRad = (2 * Math.PI * index) / count;
    const reachM = 0.8 * radiusM + 0.16 * radiusM * Math.sin(6 * angleRad);
    return [reachM * Math.cos(angleRad), reachM * Math.sin(angleRad), 6, 6].map((value) => value.toFixed(2));
  });
  return `x,y,right,left\n${rows.join('\n')}\n`;
}

/** What planning the line on the thread that ticks would cost. */
function timePlanning(file) {
  const track = buildTrack(importTrackFile(file).source);
  const startMs = performance.now();
  racingLine(track);
  return { lapM: track.lengthM, planningMs: performance.now() - startMs };
}

/** Each row has the latest tick of one window, in which eight players race in a room of their own. */
export async function measureOtherRooms(inputs = recordInputs()) {
  const dataDir = makeScratchFolder();
  const fileOf = (lapKm) => join(dataDir, 'tracks', `ring-${lapKm}.csv`);
  mkdirSync(join(dataDir, 'tracks'));
  for (const lapKm of LAPS_KM) writeFileSync(fileOf(lapKm), ringCsv(lapKm));
  const planned = LAPS_KM.map((lapKm) => ({ track: `ring-${lapKm}`, ...timePlanning(fileOf(lapKm)) }));

  const server = await forkServer({ dataDir, maxRoomsPerAddress: 20 });
  const bystanders = new LightPlayers({ url: server.url, transport: 'ws', inputs, bare: false });
  const open = (choice) =>
    Session.join({ ...nodePlatform(server.url), createRtc: null }, { to: 'new', ...choice }, () => 0);
  const storedRaces = async () => (await (await fetch(`${server.url}/api/results?limit=100`)).json()).results.length;
  const rows = [];
  async function during(what, act) {
    await server.usage();
    const note = await act();
    rows.push({ what, latestTickMs: (await server.usage()).latenessMaxMs, note: note ?? '' });
  }

  async function firstRace({ track, planningMs }) {
    const session = await open({ track, bots: 16 });
    session.start();
    await session.until(() => session.lobby.phase === 'racing');
    session.leave();
    return `its racing line takes ${planningMs.toFixed(0)} ms`;
  }

  /** With `roomEach`, every start is in a new room. */
  async function startAndGiveUp(roomEach) {
    const storedBefore = await storedRaces();
    let session = null;
    let starts = 0;
    let asked = false;
    for (const endMs = performance.now() + LOOP_MS; performance.now() < endMs; await sleep(10)) {
      session ??= await open({ track: 'sprint', bots: roomEach ? 16 : 0 }).catch(() => null);
      if (!session) continue;
      const { race, lobby } = session;
      if (lobby.phase !== 'countdown') {
        // Once for each start: a client that asked without pause would be sent away for flooding.
        if (!asked) session.start();
        asked = true;
        continue;
      }
      asked = false;
      if (race && roomEach) {
        starts++;
        session.leave();
        session = null;
      } else if (race) {
        starts = race.setup.heat;
        session.surrender();
        session.pump();
      }
    }
    session?.leave();
    return `${starts} starts in ${LOOP_MS / 1000} s, ${(await storedRaces()) - storedBefore} stored`;
  }

  try {
    await bystanders.growTo(8);
    await during('nothing else', () => sleep(QUIET_MS));
    for (const plan of planned)
      await during(`first race with bots, ${(plan.lapM / 1000).toFixed(0)} km`, () => firstRace(plan));
    await during('start and give up, in one room', () => startAndGiveUp(false));
    await during('start and leave, in new rooms', () => startAndGiveUp(true));
    return rows;
  } finally {
    bystanders.stop();
    await server.stop();
    removeFolder(dataDir);
  }
}

export function otherRoomsTable(rows) {
  const line = ({ what, latestTickMs, note }) => [
    what,
    latestTickMs.toFixed(1),
    latestTickMs <= LIMIT_MS ? 'met' : 'MISSED',
    note,
  ];
  return textTable([['in another room', 'latest tick, ms', `${LIMIT_MS} ms`, ''], ...rows.map(line)]);
}
