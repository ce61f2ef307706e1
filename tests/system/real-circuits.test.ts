import { createHash } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { importTrackFile, loadTrackFolder } from '../../server/track-folder.ts';
import { Practice, timeFlyingLap } from '../../shared/racing/bots/practice.ts';
import { wantsRespawn } from '../../shared/racing/sim/input.ts';
import { buildTrack } from '../../shared/racing/track/build.ts';
import { misplacedWalls } from '../support/circuits.ts';
import { medalsAt, runRace, soloRace, withLimits, withRunOffAsRoad } from '../support/cutting.ts';
import { mixedField } from '../support/driving.ts';
import { outsideData } from '../support/outside-data.ts';
import { setupOf } from '../support/virtual.ts';

const { dir, describeWithData } = outsideData('tracks');
const { tracks, refused } = loadTrackFolder(dir);

/** Name, length as summed from the file's points, and how often the road crosses itself. */
const CIRCUITS = [
  ['ims', 4022, 0],
  ['monza', 5790, 0],
  ['norisring', 2296, 0],
  ['spa', 7000, 0],
  ['suzuka', 5803, 1],
  ['de-1927', 5135, 0],
  ['it-1922', 5787, 0],
  ['jp-1962', 5812, 1],
  ['mc-1929', 3324, 0],
];

describeWithData('a folder of real circuits', () => {
  test('every file loads', () => {
    expect(refused).toEqual([]);
    expect(tracks).toHaveLength(readdirSync(dir).length);
  });

  test('gives the points that release 4f0cd65 gave, so that leaderboards are kept', () => {
    expect(createHash('sha256').update(JSON.stringify(tracks)).digest('hex').slice(0, 16)).toBe('0cefb373f02b2d4a');
  });
});

describeWithData.each([1, 0.4])('a driver of skill %d', (skill) => {
  test.each([
    ['first', 800, 1150],
    ['second', 2000, 2300],
    ['third', 3800, 4250],
  ])("loses by cutting Monza's %s chicane", (_, fromM, toM) => {
    const monza = buildTrack(tracks.find(({ name }) => name === 'monza'));
    const clean = soloRace(monza, { skill });
    const cut = soloRace(withRunOffAsRoad(monza, { fromM, toM, depthM: 3.5 }), { skill });
    const gainedMs = clean.timeMs - (cut.timeMs - cut.cutPenaltyMs);
    expect(gainedMs).toBeGreaterThan(0);
    expect(cut.cutPenaltyMs).toBeGreaterThan(gainedMs);
    expect(Math.abs(cut.cuts[0].gainedMs - gainedMs)).toBeLessThan(600);
  });
});

describeWithData.each(CIRCUITS)('%s', (name, lengthM, crossings) => {
  const load = () => buildTrack(tracks.find((source) => source.name === name));

  test('is within 1.5% of its length, with no wall across the road', () => {
    const track = load();
    expect(Math.abs(track.lengthM / lengthM - 1)).toBeLessThan(0.015);
    expect(track.crossings).toHaveLength(crossings);
    expect(misplacedWalls(track)).toEqual([]);
  });

  test('is lapped by a bot at racing speed', () => {
    expect(lengthM / timeFlyingLap(load()).lapS).toBeGreaterThan(40);
  });

  test('is raced within track limits by bots of any skill, on keys too, and has three medals', () => {
    for (const how of [{ skill: 1 }, { skill: 0.3 }, { skill: 0.95, keyboard: true }]) {
      expect(soloRace(load(), { ...how, laps: 2 })).toMatchObject({ status: 'finished', invalidLaps: [] });
    }
    expect(medalsAt(load())).toHaveLength(3);
  });

  test('costs no car of a full field a penalty', () => {
    const { board } = runRace(withLimits(setupOf({ players: 16, track: load().source })), mixedField(load(), 16));
    expect(board.log.filter(({ type }) => type === 'cut')).toEqual([]);
  });

  test('is lapped by a field of sixteen, with no need of a respawn', () => {
    const race = new Practice(load(), mixedField(load(), 16));
    while (Math.min(...race.distancesM) < lengthM && !race.inputs.some(wantsRespawn)) race.advance();
    expect(Math.min(...race.distancesM)).toBeGreaterThanOrEqual(lengthM);
  });
});

describe.each([
  ['osm', 'Monza.geojson', 5793, []],
  ['osm', 'Spielberg.geojson', 4301, []],
  ['osm', 'Suzuka.geojson', 5803, []],
  ['osm', 'BrandsHatch.geojson', 3905, [1929]],
  ['surveyed', 'modena_2019.csv', 1988, []],
])('%s/%s', (folder, file, lengthM, otherLengthsM) => {
  const data = outsideData(folder);
  data.describeWithData('imported', () => {
    test('is within 1% of its length, names its other layouts, and is lapped by a bot', () => {
      const { source, otherLayouts } = importTrackFile(join(data.dir, file));
      const track = buildTrack(source);
      expect(Math.abs(track.lengthM / lengthM - 1)).toBeLessThan(0.01);
      expect(otherLayouts.map((layout) => layout.lengthM)).toEqual(otherLengthsM.map((m) => expect.closeTo(m, -1.3)));
      expect(misplacedWalls(track)).toEqual([]);
      expect(lengthM / timeFlyingLap(track).lapS).toBeGreaterThan(30);
    });
  });
});
