import { readdirSync } from 'node:fs';
import { loadTrackFolder } from '../../server/track-folder.ts';
import { Practice, timeFlyingLap } from '../../shared/racing/bots/practice.ts';
import { wantsRespawn } from '../../shared/racing/sim/input.ts';
import { buildTrack } from '../../shared/racing/track/build.ts';
import { misplacedWalls } from '../support/circuits.ts';
import { mixedField } from '../support/driving.ts';
import { outsideData } from '../support/outside-data.ts';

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

  test('is lapped by a field of sixteen, with no need of a respawn', () => {
    const race = new Practice(load(), mixedField(load(), 16));
    while (Math.min(...race.distancesM) < lengthM && !race.inputs.some(wantsRespawn)) race.advance();
    expect(Math.min(...race.distancesM)).toBeGreaterThanOrEqual(lengthM);
  });
});
