import { buildTrack } from '../../../../shared/racing/track/build.ts';
import { checkTrackSource } from '../../../../shared/racing/track/check.ts';
import { climbM } from '../../../../shared/racing/track/relief.ts';
import { readTrackFile, writeTrackFile } from '../../../../shared/racing/track/track-file.ts';
import { OVAL } from '../../../support/circuits.ts';

const naming = { name: 'oval', title: 'Oval' };
const oval = (more) => checkTrackSource({ ...naming, points: OVAL.map((point, i) => [...point, ...more(point, i)]) });
const hilly = oval(([, y]) => [y / 8, 5]);

test('a track comes back from its file exactly', () => {
  const titled = { ...hilly, title: 'The "Oval"' };
  expect(readTrackFile(JSON.parse(writeTrackFile(titled)), naming)).toEqual(titled);
  expect(climbM(hilly.points)).toBeCloseTo(30);
});

test('a level road with no bank is a flat track, and any other has six numbers in every point', () => {
  expect(oval(() => [120, 0]).points).toEqual(OVAL);
  expect(oval((_, index) => (index === 3 ? [1] : [])).points[0]).toEqual([...OVAL[0], 0, 0]);
});

test('heights and banks leave the plan of the road as it is', () => {
  const [flat, raised] = [oval(() => []), hilly].map(buildTrack);
  expect([raised.x, raised.y, raised.leftWallM]).toEqual([flat.x, flat.y, flat.leftWallM]);
});

test.each([
  [{ version: 2 }, /version 2.*Upgrade/],
  [{ version: undefined }, /"version" must be/],
  [{ points: OVAL.with(4, [...OVAL[4], 20]) }, /^point 4: the road is too steep/],
  [{ points: OVAL.with(4, [...OVAL[4], 0, 50]) }, /^point 5: the bank is 50°/],
])('a file with a fault is refused: case %#', (change, message) => {
  expect(() => readTrackFile({ ...JSON.parse(writeTrackFile(hilly)), ...change }, naming)).toThrow(message);
});
