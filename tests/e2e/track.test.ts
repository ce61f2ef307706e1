import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { OVAL, OVAL_CSV, OVAL_LINE } from '../support/circuits.ts';
import { fileScopedFolder, ROOT } from '../support/processes.ts';

const dir = fileScopedFolder();

const track = (...args) =>
  spawnSync(process.execPath, [join(ROOT, 'bin/chicane.js'), 'track', ...args], { cwd: dir, encoding: 'utf8' });
const check = (...args) => track('check', ...args);

writeFileSync(join(dir, 'oval.csv'), OVAL_CSV);

test('--json prints length, width and lap time as one value', () => {
  const { status, stdout } = check('oval.csv', '--json');
  expect(status).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({
    lengthM: expect.closeTo(1021, -0.5),
    minWidthM: 11.75,
    climbM: 0,
    notes: [],
    botLapS: expect.closeTo(14, -0.7),
  });
});

test('it reports in words, and draws a picture in which the title stays text', () => {
  const properties = { name: '<b>A & B' };
  writeFileSync(join(dir, 'a.geojson'), JSON.stringify({ type: 'Feature', properties, geometry: OVAL_LINE }));
  expect(check('a.geojson', '--svg', 'a.svg').stdout).toMatch(/can be raced, as "a"\.\n {2}length {3}102\d m/);
  expect(readFileSync(join(dir, 'a.svg'), 'utf8')).toMatch(/^<svg [^>]*>\n<title>&#60;b&#62;A &#38; B, 1\.02\d km/);
});

test('it knows the built-in circuits by name', () => {
  expect(JSON.parse(check('sprint', '--json').stdout).botLapS).toBeLessThan(20);
});

test('import scales, reverses and keeps heights, in a file that check reads back', () => {
  writeFileSync(join(dir, 'model.csv'), `x,y,z\n${OVAL.map(([x, y]) => [x / 10, y / 10, y / 100]).join('\n')}`);
  const written = track('import', 'model.csv', '--out', 'Big Oval.json', '--scale', '10', '--reverse', '--json');
  const expected = { name: 'big-oval', title: 'Big Oval', lengthM: expect.closeTo(1021, -0.5), climbM: 24 };
  expect(JSON.parse(written.stdout)).toMatchObject(expected);
  expect(JSON.parse(check('Big Oval.json', '--json').stdout)).toMatchObject(expected);
  expect(JSON.parse(readFileSync(join(dir, 'Big Oval.json'), 'utf8')).points[1][1]).toBeLessThan(0);
});

test('import never writes over a file that is not a track file', () => {
  writeFileSync(join(dir, 'line.json'), JSON.stringify(OVAL_LINE));
  expect(track('import', 'line.json', '--out', 'line.json')).toMatchObject({ status: 2, stdout: '' });
  expect(JSON.parse(readFileSync(join(dir, 'line.json'), 'utf8'))).toEqual(OVAL_LINE);
});

test.each([
  [['open.csv', '--json'], /^error: open\.csv: line 20: the circuit is open/],
  [['missing.csv'], /^error: missing\.csv: there is no such file/],
  [['oval.csv', '--svg', 'oval.csv'], /must name a file that ends in \.svg/],
  [['oval.csv', '--svg', 'no/such/folder.svg'], /cannot write the picture/],
])('%j exits with 2 and names the cause', (args, message) => {
  writeFileSync(join(dir, 'open.csv'), OVAL_CSV.split('\n').slice(0, 20).join('\n'));
  expect(check(...args)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringMatching(message) });
});
