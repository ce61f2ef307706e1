import { buildTrack } from '../../../../../shared/racing/track/build.ts';
import { importTrack } from '../../../../../shared/racing/track/import/import-track.ts';
import { osm } from '../../../../support/track-files.ts';

/** "0,0 400,0" is a line of two points. */
const line = (text) => text.split(' ').map((point) => point.split(',').map(Number));
const way = (text, tags = {}) => [line(text), { oneway: 'yes', ...tags }];

/** A lap of 1,966 m, driven anticlockwise. */
const SOUTH = way('0,0 100,0 500,0 600,0', { name: 'Pit Straight' });
const EAST = way('600,0 700,100 700,200 600,300');
const NORTH = way('600,300 300,300 0,300');
const WEST = way('0,300 -100,200 -100,100 0,0');
const LAP = [NORTH, SOUTH, WEST, EAST];
const LAP_M = 1966;
const SHORT_CUT = way('100,0 300,100 380,200 300,300', { name: 'Club Link' });

function read(ways, options) {
  const imported = importTrack(osm(...ways), 'a.geojson', options);
  const track = buildTrack(imported.source);
  const isAnticlockwise = track.curvature.reduce((total, curvature) => total + curvature) > 0;
  return { ...imported, lengthM: track.lengthM, isAnticlockwise, said: imported.notes.join('\n') };
}

const relation = (name) => ({ '@relations': [{ rel: 1, role: '', reltags: { type: 'circuit', name } }] });
const tagged = (ways, more) => ways.map(([points, tags]) => [points, { ...tags, ...more }]);

test.each([
  ['a longer pit lane', [way('100,0 150,-40 450,-40 500,0', { name: 'Boxengasse' })], /pit lane: "Boxengasse"/],
  ['a pit lane with no name', [way('100,0 150,-20 450,-20 500,0')], /Left out 1 way/],
  ['a spur', [way('700,100 900,100')], /Left out 1 way/],
  ['a way twice', [NORTH], /Left out 1 way/],
  ['a long lap penalty', [way('600,300 500,380 300,300', { name: 'Long Lap' })], /"Long Lap"/],
  ['a kart track', [way('0,900 900,900 900,1500 0,1500 0,900', { sport: 'karting' })], /Took layout 1/],
  [
    'the grounds',
    [way('-200,-99 900,-99 900,500 -200,500 -200,-99', { highway: null, leisure: 'park' })],
    /Left out 1/,
  ],
])('a lap with %s beside it is still that lap', (_, more, note) => {
  const { lengthM, isAnticlockwise, said } = read([...more, ...LAP]);
  expect([lengthM, isAnticlockwise]).toEqual([expect.closeTo(LAP_M, -1.5), true]);
  expect(said).toMatch(note);
});

test('ways that are drawn backwards or stop short of each other are joined', () => {
  const { lengthM, isAnticlockwise, said } = read([way('10,300 600,300', { oneway: '-1' }), SOUTH, WEST, EAST]);
  expect([lengthM, isAnticlockwise]).toEqual([expect.closeTo(LAP_M, -1.5), true]);
  expect(said).toMatch(/Closed 1 gap between ways: 10 m/);
});

test('the longest layout is taken, and the other is named and can be chosen', () => {
  const { lengthM, otherLayouts } = read([...LAP, SHORT_CUT]);
  expect(lengthM).toBeCloseTo(LAP_M, -1.5);
  expect(otherLayouts).toEqual([{ number: 2, label: 'through "Club Link"', lengthM: expect.closeTo(1263, -1) }]);
  expect(read([...LAP, SHORT_CUT], { layout: 2 }).lengthM).toBeCloseTo(1263, -1.5);
  expect(() => read([...LAP, SHORT_CUT], { layout: 3 })).toThrow(/no layout 3/);
});

test('the layout that a relation names wins over a longer one, and gives the title', () => {
  const { lengthM, source } = read([
    ...tagged(LAP, relation('Grand Prix')),
    way('600,300 500,700 0,700 -30,350 0,300', { oneway: 'no' }),
    way('700,200 700,600 400,500 300,300'),
  ]);
  expect([lengthM, source.title]).toEqual([expect.closeTo(LAP_M, -1.5), 'Grand Prix']);
});

test('a street in a circuit is driven against its one-way sign', () => {
  const street = way('0,300 600,300', { highway: 'primary' });
  expect(read([street, SOUTH, WEST, EAST]).isAnticlockwise).toBe(true);
});

test('a circuit that is mostly streets is taken whole, and not by its shortest way round', () => {
  const streets = tagged([EAST, NORTH, WEST, SHORT_CUT], { highway: 'secondary' });
  expect(read([SOUTH, ...streets]).lengthM).toBeCloseTo(LAP_M, -1.5);
});

test('a hairpin at a junction is taken when the lap has no other way', () => {
  const ways = [way('0,0 600,0'), way('600,0 700,0'), way('600,0 300,300 0,300 0,0')];
  expect(read(ways).said).toMatch(/Joined 2 of the file's 3 ways/);
});

test('a figure of eight whose ways share the crossing is one lap', () => {
  const halves = [
    way('0,0 200,200 400,100 400,-100 200,-200 0,0'),
    way('0,0 -200,200 -400,100 -400,-100 -200,-200 0,0'),
  ];
  expect(read(halves).said).toMatch(/crosses itself in 1 place/);
});

test('the start line is at its marker, or beside the pit lane, or on the longest straight', () => {
  const start = (...more) =>
    read([...LAP, ...more])
      .source.points[0].slice(0, 2)
      .map(Math.round);
  expect(start(way('200,302', { raceway: 'start-finish' }))).toEqual([-100, 150]);
  expect(start(way('100,0 150,-20 450,-20 500,0', { raceway: 'pitlane' }))).toEqual([0, -150]);
  expect([
    [60, -150],
    [-60, 150],
  ]).toContainEqual(start());
});

test('each way keeps its width', () => {
  const { source, said } = read([
    ...tagged([NORTH], { width: '10' }),
    ...tagged([SOUTH, WEST], { width: '12 m' }),
    EAST,
  ]);
  expect(new Set(source.points.map(([, , rightM]) => rightM))).toEqual(new Set([5, 6]));
  expect(said).toMatch(/no usable width are 12 m wide/);
});

test('two circuits that are alike are refused, with the choice', () => {
  const twin = LAP.map(([points, tags]) => [points.map(([x, y]) => [x, y + 1000]), tags]);
  expect(() => read([...LAP, ...twin])).toThrow(/ambiguous.*--layout: 1 \(1,966 m.*; 2 \(1,96\d m/);
});

test('a lap with a way missing is refused, and a small loop beside it is not taken instead', () => {
  const small = way('0,900 90,900 90,990 0,990 0,900');
  expect(() => read([SOUTH, EAST, WEST, small])).toThrow(/do not join into a lap.* 600 m apart/);
});

test('a grid of streets is searched within a bound, and says so', () => {
  const steps = Array.from({ length: 8 }, (_, step) => step * 100);
  const streets = steps.flatMap((at) => [
    [steps.map((x) => [x, at]), {}],
    [steps.map((y) => [at, y]), {}],
  ]);
  expect(() => read(streets)).toThrow(/too many loops/);
});
