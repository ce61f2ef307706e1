import { buildTrack } from '../../../../../shared/racing/track/build.ts';
import { importTrack } from '../../../../../shared/racing/track/import/import-track.ts';
import { climbM } from '../../../../../shared/racing/track/relief.ts';
import { SWITCHBACK } from '../../../../support/driving.ts';
import { drive, gpx, lapTimerCsv, toDegrees } from '../../../../support/track-files.ts';

function expectTheCircuit(text, name) {
  const { source, notes } = importTrack(text, name, { heights: true });
  expect(Math.abs(buildTrack(source).lengthM / SWITCHBACK.lengthM - 1)).toBeLessThan(0.015);
  expect(Math.abs(climbM(source.points) - 30)).toBeLessThan(6);
  return notes.join('\n');
}

test.each([
  { laps: 1, hz: 10, noiseM: 0 },
  { laps: 1, hz: 1, noiseM: 2 },
  { laps: 1, hz: 25, noiseM: 1 },
  { laps: 1.02, hz: 5, noiseM: 0.5 },
  { laps: 2, hz: 4, noiseM: 0 },
  { laps: 3.4, hz: 10, noiseM: 3, fromM: 700, parkedS: 40 },
])('a recording gives one lap and its hill: %j', (session) => {
  const notes = expectTheCircuit(gpx(drive(SWITCHBACK, session)), 'a.gpx');
  expect([/whole lap/.test(notes), /off a smooth line/.test(notes)]).toEqual([session.laps > 1, session.noiseM > 0]);
});

test("a lap timer's CSV is read past its preamble, units and other channels", () => {
  const notes = expectTheCircuit(lapTimerCsv(drive(SWITCHBACK, { laps: 3.2, hz: 5, noiseM: 1 })), 'a.csv');
  expect(notes).toMatch(/height in feet[\s\S]*2 points with no position[\s\S]*3 whole laps/);
});

test('several noisy laps in metres, with y as the height, give one lap', () => {
  const rows = drive(SWITCHBACK, { laps: 2.5, hz: 5, noiseM: 0.4 }).map(({ x, y, heightM }) => [x, heightM, y, 0, 0]);
  expectTheCircuit(`pos_x,pos_y,pos_z,vel_x,vel_y\n${rows.join('\n')}`, 'a.csv');
});

test('a KML track is read, and spaces after the commas of a line', () => {
  const positions = drive(SWITCHBACK, { hz: 2 }).map((fix) => [...toDegrees(fix), fix.heightM]);
  const kml = (shape) => `<kml><Document><Folder><Placemark>${shape}</Placemark></Folder></Document></kml>`;
  const coords = positions.map((position) => `<when/><gx:coord>${position.join(' ')}</gx:coord>`);
  expectTheCircuit(kml(`<gx:Track>${coords.join('')}</gx:Track>`), 'a.kml');
  const tuples = positions.map((position) => position.join(', '));
  expectTheCircuit(kml(`<LineString><coordinates>${tuples.join('\n')}</coordinates></LineString>`), 'a.kml');
});

test('false fixes, a pause and the road to the circuit are left out, and each is noted', () => {
  const fixes = drive(SWITCHBACK, { laps: 1.3, hz: 2, noiseM: 0.5 });
  for (const index of [30, 70, 71, 72]) fixes[index].x += 300;
  const road = Array.from({ length: 40 }, (_, step) => ({ ...fixes[0], y: fixes[0].y - 15 * (40 - step) }));
  const notes = expectTheCircuit(gpx([...road, ...fixes.slice(0, 50)], fixes.slice(50)), 'a.gpx');
  expect(notes).toMatch(/Joined its 2 lines[\s\S]*4 points where the position jumps[\s\S]*1 whole lap/);
});

test('a gap in a recording is noted', () => {
  expect(expectTheCircuit(gpx(drive(SWITCHBACK, { hz: 5 }).toSpliced(3, 12)), 'a.gpx')).toMatch(
    /has a gap: 1\d\d m after point 3/,
  );
});

test('a session with as many laps of one layout as of another is refused, and either can be chosen', () => {
  const circle = (radiusM) =>
    Array.from({ length: 200 }, (_, step) => {
      const angleRad = (step * Math.PI) / 100;
      return { x: radiusM * Math.sin(angleRad), y: radiusM * (1 - Math.cos(angleRad)), heightM: 0, timeS: 0 };
    });
  const text = gpx([...circle(200), ...circle(300), ...circle(200).slice(0, 5)]);
  expect(() => importTrack(text, 'a.gpx')).toThrow(/--layout: 1 \(1,257 m, driven 1 time\); 2 \(1,885 m/);
  expect(buildTrack(importTrack(text, 'a.gpx', { layout: 2 }).source).lengthM).toBeCloseTo(1885, -1);
});

test.each([
  ['half a lap', gpx(drive(SWITCHBACK, { laps: 0.5, hz: 1 })), /the circuit is open/],
  ['a file cut short', gpx(drive(SWITCHBACK, { hz: 1 })).slice(0, 2000), /not valid XML, or is cut short/],
  [
    'a latitude that is no number',
    '<gpx><trk><trkseg><trkpt lat="x" lon="1"/></trkseg></trk></gpx>',
    /^point 1: the lat/,
  ],
  ['no line', '<gpx><wpt lat="1" lon="1"/></gpx>', /no line/],
  ['a web page', '<html></html>', /neither GPX nor KML/],
])('%s is refused', (_, text, message) => {
  expect(() => importTrack(text, 'a.gpx')).toThrow(message);
});
