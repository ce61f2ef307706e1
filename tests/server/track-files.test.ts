import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { legacyHookDecode } from '@exodus/bytes/encoding.js';
import { loadTrackFolder } from '../../server/track-folder.ts';
import { TrackCatalog } from '../../server/tracks.ts';
import { Random } from '../../shared/math/random.ts';
import { buildTrack } from '../../shared/racing/track/build.ts';
import { checkTrackSource, TrackError } from '../../shared/racing/track/check.ts';
import { importTrack } from '../../shared/racing/track/import/import-track.ts';
import { misplacedWalls, OVAL, OVAL_CSV, OVAL_LINE } from '../support/circuits.ts';
import { keptLog } from '../support/kept-log.ts';
import { makeScratchFolder, removeFolder } from '../support/scratch.ts';

const readTrackBytes = (name, bytes) => importTrack(legacyHookDecode(bytes), name).source;
const csv = (content) => readTrackBytes('Oval.csv', Buffer.from(content));
const geoJson = (value) => readTrackBytes('Oval.geojson', Buffer.from(JSON.stringify(value)));
const table = (header, cells, separator = ',') =>
  [header, ...OVAL.map((point) => cells(point).join(separator))].join('\n');
const withLine = (line, text) =>
  OVAL_CSV.split('\n')
    .with(line - 1, text)
    .join('\n');
const feature = (geometry, properties = null) => ({ type: 'Feature', properties, geometry });
const inLocale = (locale) => (point) => point.map((value) => value.toLocaleString(locale));

describe('CSV', () => {
  const oval = csv(OVAL_CSV);

  test('gives the points, centred on the origin, under the name of the file', () => {
    expect(oval).toMatchObject({ name: 'oval', title: 'Oval', points: { length: 60, 0: [200, 0, 5.25, 6.5] } });
    expect(readTrackBytes('Nürburg Ring (2).CSV', Buffer.from(OVAL_CSV)).name).toBe('nürburg-ring-2');
  });

  test.each([
    ['a commented header', withLine(1, '# x_m,y_m,w_tr_right_m,w_tr_left_m')],
    ['no header', withLine(1, '')],
    ['a header in other words and case', withLine(1, 'X (m), Y (m), Right Width, leftWidth')],
    ['another column order, and more columns', table('n,left,z,y,right,x', ([x, y, r, l]) => [1, l, 9, y, r, x])],
    ['semicolons and decimal commas', OVAL_CSV.replaceAll(',', ';').replaceAll('.', ',')],
    ['German thousands', table('x;y;right;left', inLocale('de'), ';')],
    ['French thousands', table('x;y;right;left', inLocale('fr'), ';')],
    ['quoted English thousands', table('x,y,right,left', (point) => inLocale('en')(point).map((cell) => `"${cell}"`))],
    ['tabs', OVAL_CSV.replaceAll(',', '\t')],
    ['spaces', `# ${OVAL_CSV.replaceAll(',', '   ')}`],
    ['a byte-order mark and CRLF', `\uFEFF${OVAL_CSV.replaceAll('\n', '\r\n')}`],
    ['UTF-16', Buffer.from(`\uFEFF${OVAL_CSV}`, 'utf16le')],
    ['a title in Latin-1', Buffer.from(`Strecke für uns, 2024\n\n${OVAL_CSV}`, 'latin1')],
    [
      'French thousands in Windows-1252',
      Buffer.from(table('x;y;right;left', inLocale('fr'), ';').replaceAll('\u202f', '\xa0'), 'latin1'),
    ],
    [
      'kilometres in its header',
      table('x (km),y (km),right (m),left (m)', ([x, y, r, l]) => [x / 1000, y / 1000, r, l]),
    ],
    ['feet in a row of units', table('x,y,right,left\nft,ft,,', (point) => point.map((value) => value / 0.3048))],
    ['widths whose names sound like channels', withLine(1, 'x,y,normal right,normal left')],
    ['a row of units', withLine(1, 'x,y,right,left\nm,[m],-,')],
    ['blank rows and comments', OVAL_CSV.replaceAll('\n', '\n\n,,,\n# note\n')],
    ['trailing separators', OVAL_CSV.replaceAll('\n', ',,\n')],
    ['a repeated first point', `${OVAL_CSV}${OVAL[0]}\n`],
    ['a repeated row', withLine(5, `${OVAL[3]}\n${OVAL[3]}`)],
  ])('with %s gives the same track', (_, content) => {
    expect(csv(content)).toEqual(oval);
  });

  test('the example in the manual can be raced', () => {
    const [, example] = /```csv\n([^`]+)```/.exec(readFileSync('docs/tracks.md', 'utf8'));
    expect(buildTrack(csv(example)).lengthM / 1000).toBeCloseTo(1, 1);
  });

  test("the manual's track file can be raced", () => {
    const [, example] = /```json\n([^`]+)```/.exec(readFileSync('docs/tracks.md', 'utf8'));
    expect(readTrackBytes('a.json', Buffer.from(example)).points[1]).toEqual([200, 0, 7, 7, 5, 10]);
  });

  test('one width is shared between the sides, and none gives the default', () => {
    expect(csv(table('x,y,width', ([x, y]) => [x, y, 11])).points[0]).toEqual([200, 0, 5.5, 5.5]);
    expect(csv(table('x,y', ([x, y]) => [x, y])).points[0]).toEqual([200, 0, 7, 7]);
  });

  test.each([
    ['nothing', '', /no rows of numbers/],
    ['a header alone', 'x,y,right,left\n', /at least 3 points, and this has 0/],
    ['half a lap', OVAL_CSV.split('\n').slice(0, 31).join('\n'), /^line 31: the circuit is open: it ends 399 m/],
    ['kilometres', table('x,y', ([x, y]) => [x / 1000, y / 1000]), /the lap is 1 m long.*--scale 1000$/],
    ['centimetres', table('x,y', ([x, y]) => [x * 100, y * 100]), /102,\d+ m long.*--scale 0.01$/],
    ['degrees', table('x,y', ([x, y]) => [7 + x / 1e5, 50 + y / 1e5]), /^line 2: these look like degrees/],
    ['a word for a number', withLine(7, '1273.2,sixty,5,5'), /^line 7: y is "sixty", which is not a number/],
    ['a mistyped first row', withLine(2, '13OO,O,5,5'), /^line 2: x is "13OO"/],
    ['a spreadsheet error', withLine(7, '#N/A,60,5,5'), /^line 7: x is "#N\/A"/],
    ['a missing width', withLine(9, '1248.63,80.3,5'), /^line 9: the left width is missing/],
    ['a negative width', withLine(9, '1248.63,80.3,-5,5'), /^line 9: the width to the right is -5 m/],
    ['a stray point', `\n\n${withLine(11, '1217.56,970.8,5,5')}`, /^line 13: the road doubles back/],
    ['mixed decimal marks', withLine(9, '"1248,63",80.3,5,5'), /^line 9: x is "1248,63".*decimal mark is "."/],
    ['commas for both jobs', OVAL_CSV.replaceAll('.', ','), /^line 2: it is ambiguous: it has 6 values for 4/],
    [
      'commas that may be either',
      table('x;y', (p) => inLocale('en')([p[0] | 0, p[1] | 0]), ';'),
      /^line 2: 1,300 is ambig/,
    ],
    ['three unnamed columns', table('', ([x, y]) => [x, y, 10]), /^line 2: it is ambiguous what 3 values/],
    ['unknown names', withLine(1, 'a,b,c,d'), /^line 1: it is ambiguous: no columns are named x and y/],
    ['widths under unknown names', withLine(1, 'x,y,links,rechts'), /^line 1: it is ambiguous: name the widths/],
    ['two columns for x', withLine(1, 'x,y,x,width'), /^line 1: it is ambiguous: two columns give x/],
    ['an open quotation', withLine(4, '"1295.63,24.95,5,5'), /^line 4: a quotation mark/],
    ['a spreadsheet', 'PK\x03\x04\0\0', /not text/],
  ])('with %s is refused', (_, content, message) => {
    expect(() => csv(content)).toThrow(message);
  });
});

describe('GeoJSON', () => {
  const oval = geoJson(OVAL_LINE);
  const moved = (move) => ({ type: 'LineString', coordinates: OVAL_LINE.coordinates.map(move) });

  test('is laid flat in metres, with the default width', () => {
    expect(oval.points).toEqual(OVAL.map(([x, y]) => [expect.closeTo(x - 1100, 1), expect.closeTo(y, 1), 7, 7]));
  });

  test('keeps its size far from the equator, and across the date line', () => {
    // At 60° a degree is 55,800 m from west to east and 111,412 m from south to north.
    const north = moved((_, index) => [OVAL[index % 60][0] / 55_800, 60 + OVAL[index % 60][1] / 111_412]);
    const dateLine = moved(([longitude, latitude]) => [((longitude + 329.99) % 360) - 180, latitude]);
    for (const line of [north, dateLine])
      expect(buildTrack(geoJson(line)).lengthM).toBeCloseTo(buildTrack(oval).lengthM, 0);
  });

  test.each([
    ['a polygon', { type: 'Polygon', coordinates: [OVAL_LINE.coordinates] }],
    ['heights', moved((position) => [...position, 120])],
    ['a marker', { type: 'FeatureCollection', features: [feature({ type: 'Point' }), feature(OVAL_LINE)] }],
  ])('with %s gives the same track', (_, value) => {
    expect(geoJson(value)).toEqual(oval);
  });

  test('takes its title and width from its properties', () => {
    const source = geoJson(feature(OVAL_LINE, { Name: 'The\nOval', width: '11 m' }));
    expect(source).toMatchObject({ name: 'oval', title: 'The Oval', points: { 0: [200, 0, 5.5, 5.5] } });
  });

  test.each([
    ['no line', feature({ type: 'Point' }), /no line to take/],
    ['two empty lines', { type: 'MultiLineString', coordinates: [[], []] }, /at least 3 points, and this has 0/],
    [
      'an open line',
      { ...OVAL_LINE, coordinates: OVAL_LINE.coordinates.slice(0, 40) },
      /^point 40: the circuit is open/,
    ],
    ['metres', { ...OVAL_LINE, coordinates: OVAL }, /^point 1: 1300, 0 is not a longitude/],
    ['text', moved((position) => position.map(String)), /^point 1: a position must be two numbers/],
    ['a width in feet', feature(OVAL_LINE, { width: '40 ft' }), /"width" property must be a number of metres/],
  ])('with %s is refused', (_, value, message) => {
    expect(() => geoJson(value)).toThrow(message);
  });

  test('that is not JSON is refused with the line', () => {
    expect(() => readTrackBytes('a.json', Buffer.from('{\n"type": 1,\n}'))).toThrow(/not valid JSON.*line 3/);
  });
});

test.each([
  ['a.csv', OVAL_CSV],
  ['a.geojson', JSON.stringify(feature(OVAL_LINE, { name: 'Oval', width: 12 }))],
])('a damaged %s is refused, or gives a sound track', (name, text) => {
  const random = new Random(5);
  const marks = Buffer.from('0123456789,;.-e"\n\t #[]{}\xff', 'latin1');
  let accepted = 0;
  for (let trial = 0; trial < 400; trial++) {
    const bytes = [...Buffer.from(text)];
    for (let edits = 1 + random.below(2); edits > 0; edits--) {
      bytes.splice(random.below(bytes.length), random.below(3), marks[random.below(marks.length)]);
    }
    let source;
    try {
      source = readTrackBytes(name, Buffer.from(bytes));
    } catch (error) {
      expect(error).toBeInstanceOf(TrackError);
      continue;
    }
    accepted++;
    expect(misplacedWalls(buildTrack(checkTrackSource(JSON.parse(JSON.stringify(source)))))).toEqual([]);
  }
  expect(accepted).toBeGreaterThan(20);
});

describe('the folder', () => {
  const dir = makeScratchFolder();
  afterAll(() => removeFolder(dir));

  test('loads what can be raced, and says why not for the rest', () => {
    const files = { 'bad.csv': 'x,y\n1,2', 'huge.csv': ' '.repeat(20_000_001), 'notes.doc': '', '.DS_Store': '' };
    Object.assign(files, { 'oval.csv': OVAL_CSV, 'oval.geojson': JSON.stringify(OVAL_LINE), 'sprint.csv': OVAL_CSV });
    for (const [name, content] of Object.entries(files)) writeFileSync(join(dir, name), content);
    mkdirSync(join(dir, 'old.csv'));
    const { tracks, refused } = loadTrackFolder(dir);
    expect(tracks.map(({ name }) => name)).toEqual(['oval']);
    expect(refused.map(({ file, reason }) => `${file}: ${reason}`)).toEqual([
      'bad.csv: a circuit needs at least 3 points, and this has 1',
      'huge.csv: it is over 20 MB. Export fewer laps or points',
      "notes.doc: a track file's name must end in one of .csv, .tsv, .geojson, .json, .gpx, .kml, .track",
      'old.csv: it is not a file',
      'oval.geojson: there is already a track named "oval". Rename the file',
      'sprint.csv: there is already a track named "sprint". Rename the file',
    ]);
  });

  test("a host's track keeps a name that a newer built-in has too", () => {
    const tracksFolder = join(dir, '.own');
    mkdirSync(tracksFolder);
    writeFileSync(join(tracksFolder, 'Bowl.csv'), OVAL_CSV);
    const store = { tracksFolder, publishedTracks: { follow: (update) => update([]) } };
    const { tracks, rotation } = new TrackCatalog(store, ['bowl'], keptLog().log);
    expect(tracks.filter(({ name }) => name === 'bowl')).toEqual(loadTrackFolder(tracksFolder).tracks);
    expect(tracks.find(({ name }) => name === rotation[0]).title).toBe('Bowl');
  });

  test('may be missing, and is reported if it is not a folder', () => {
    expect(loadTrackFolder(join(dir, 'none'))).toEqual({ tracks: [], noted: [], refused: [] });
    writeFileSync(join(dir, '.file'), '');
    expect(loadTrackFolder(join(dir, '.file')).refused[0].reason).toMatch(/cannot be read.*ENOTDIR/);
  });
});
