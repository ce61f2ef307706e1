import { readFileSync } from 'node:fs';
import { buildTrack } from '../../../../../shared/racing/track/build.ts';
import { importTrack } from '../../../../../shared/racing/track/import/import-track.ts';
import { climbM } from '../../../../../shared/racing/track/relief.ts';
import { writeTrackFile } from '../../../../../shared/racing/track/track-file.ts';
import { OVAL, OVAL_CSV } from '../../../../support/circuits.ts';

const read = (name, options) =>
  importTrack(readFileSync(new URL(`inputs/${name}`, import.meta.url), 'utf8'), name, options);

test.each([
  ['y-is-height.csv', 1449, 14, /x and z as the map, and y as the height/],
  ['three-ways.geojson', 1449, 14, /Joined 3 of/],
  ['with-pit-lane.geojson', 1449, 14, /Left out the pit lane: "Pit Lane"/],
  ['extra-columns.csv', 1449, 14, /Did not use 2 columns: "time", "speed"/],
  ['off-centre.csv', 1449, 12, /off-centre.*0\.1 m \(line 7\)/],
  ['timed-lap.csv', 1453, 14, /ends 27 m from where it starts/],
  ['lat-lon-units-row.csv', 1449, 14, /gives no width/],
  ['lap.gpx', 1449, 14, /gives no width/],
  ['lap.kml', 1449, 14, /gives no width/],
])('%s is %d m long and %d m wide, with a note', (name, lengthM, widthM, note) => {
  const { source, notes } = read(name);
  const track = buildTrack(source);
  expect(Math.abs(track.lengthM - lengthM)).toBeLessThan(3);
  expect(track.leftM.map((leftM, node) => Math.round(leftM + track.rightM[node]) - widthM).some(Boolean)).toBe(false);
  expect(notes).toContainEqual(expect.stringMatching(note));
});

test('a hairpin that is opened out says where the line moved, and how far', () => {
  expect(read('narrow-hairpin.csv').notes.join()).toMatch(/moved the line by up to 4\d m \(line 7\).* 788 m.* 87\d m/);
});

test('degrees with no header are refused as degrees', () => {
  expect(() => read('lat-lon.csv')).toThrow(/^line 1: these look like degrees/);
});

test('a model is refused with a scale that mends it', () => {
  expect(() => read('model-scale.csv')).toThrow(/435 m long and 2\.2 m wide.*--scale 10$/);
  const track = buildTrack(read('model-scale.csv', { scale: 10 }).source);
  expect([track.lengthM, track.leftM[0]]).toEqual([expect.closeTo(4346, -1), 11]);
});

test('heights are left out with a note, unless they are asked for', () => {
  const [flat, hilly] = [{}, { heights: true }].map((options) => read('y-is-height.csv', options));
  expect(flat.notes.join()).toMatch(/Left out its heights, which climb 45 m/);
  expect(hilly.source.points.map((point) => point.slice(0, 4))).toEqual(flat.source.points);
  expect(climbM(hilly.source.points)).toBeCloseTo(45);
});

test('a clean file has no notes, and its track file gives the same points', () => {
  const imported = importTrack(OVAL_CSV, 'oval.csv', { heights: true });
  expect(imported).toMatchObject({ notes: [], otherLayouts: [] });
  expect(importTrack(writeTrackFile(imported.source), 'oval.anything')).toEqual({ ...imported, layout: undefined });
});

test('reversing and mirroring keep each edge of the road, and the raised one raised', () => {
  const points = OVAL.map((point) => [...point, point[1] / 10, 5]);
  const second = (options) =>
    importTrack(writeTrackFile({ title: 'Oval', points }), 'a.json', options).source.points[1];
  const [x, y, , , heightM] = points[1];
  expect(second({ reverse: true })).toEqual([x, -y, 6.5, 5.25, -heightM, -5]);
  expect(second({ mirror: true })).toEqual([x, -y, 6.5, 5.25, heightM, -5]);
  expect(second({ reverse: true, mirror: true })).toEqual([x, y, 5.25, 6.5, -heightM, 5]);
});
