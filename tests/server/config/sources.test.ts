import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DEFAULT_SETTINGS } from '../../../server/config/settings.ts';
import { loadSettings } from '../../../server/config/sources.ts';
import { useScratchFolder } from '../../support/scratch.ts';

const scratch = useScratchFolder();

function write(name, content) {
  writeFileSync(join(scratch(), name), content);
  return join(scratch(), name);
}

const load = (envFile, flags = {}, variables = {}) => loadSettings(flags, variables, write('.env', envFile));

describe('.env', () => {
  test.each([
    ['=lights out ', 'lights out'],
    [' = "lights out" # Friday', 'lights out'],
    [': lights', 'lights'],
    ['=ab#cd', 'ab#cd'],
    ['=ab #cd', 'ab'],
    ["='a$b #c'", 'a$b #c'],
    ['=a$$b', 'a$b'],
    ['=5$', '5$'],
    ["=it's", "it's"],
    ['=a=b\\n', 'a=b\\n'],
    ['="a\\"b"', 'a"b'],
    ['="two\nlines"', 'two\nlines'],
    ['=', null],
  ])('CHICANE_PASSWORD%j gives what Compose gives', (rest, password) => {
    expect(load(`CHICANE_PASSWORD${rest}\nCHICANE_LAPS=5\n`).settings).toMatchObject({ password, laps: 5 });
  });

  const clean =
    'CHICANE_NAME=Café\n\n# CHICANE_LAPS=9\nTURN_PASSWORD=$x\nCHICANE_BOTS\nexport CHICANE_PASSWORD="a b"\n';
  test.each([
    ['UTF-8', clean],
    ['CRLF after a byte-order mark', `\ufeff${clean.replaceAll('\n', '\r\n')}`],
    ["PowerShell's UTF-16", Buffer.from(`\ufeff${clean}`, 'utf16le')],
  ])("reads the same from %s, and leaves other programs' entries alone", (_, content) => {
    expect(load(content).settings).toEqual({ ...DEFAULT_SETTINGS, name: 'Café', password: 'a b' });
  });

  test.each([
    ['\nCHICANE_PASWORD=hunter2', '.env line 2: CHICANE_PASWORD is not a setting. Did you mean CHICANE_PASSWORD?'],
    ['CHICANE_PASSWORD="hunter2\nCHICANE_NAME="a"', 'line 1 opens a quote that does not close'],
    ['CHICANE_PASSWORD=a$hunter2', 'line 1 holds a $'],
    ['CHICANE_PASSWORD hunter2', 'line 1 must be written as NAME=value'],
    ['set CHICANE_PASSWORD=hunter2', 'line 1 must be written as NAME=value'],
    ['"CHICANE_PASSWORD=hunter2"', 'line 1 must be written as NAME=value'],
    ['chicane_password=hunter2', 'in capitals: CHICANE_PASSWORD'],
  ])('%j is refused without quoting a secret', (content, message) => {
    expect(() => load(content)).toThrow(message);
    expect(() => load(content)).not.toThrow('hunter2');
  });

  test('may be missing, or a folder', () => {
    const path = join(scratch(), '.env');
    const nothing = { settings: DEFAULT_SETTINGS, files: [], unapplied: [] };
    expect(loadSettings({}, {}, path)).toEqual(nothing);
    mkdirSync(path);
    expect(loadSettings({}, {}, path)).toEqual(nothing);
  });
});

test('flags win over variables, over .env, over the file that it names, and each that loses is named', () => {
  const file = write('chicane.yaml', 'laps: 2\nbots: 2\nport: 3000\nrules: arcade');
  const { settings, files, unapplied } = load(
    `CHICANE_CONFIG='${file}'\nCHICANE_BOTS=3\nCHICANE_PASSWORD=old\nCHICANE_RULES=arcade`,
    { name: 'Flag' },
    { CHICANE_PASSWORD: 'new', CHICANE_NAME: 'Variable', CHICANE_PORT: '2567' },
  );
  expect(settings).toMatchObject({ laps: 2, bots: 3, password: 'new', name: 'Flag', port: 2567 });
  expect(files).toEqual([file, join(scratch(), '.env')]);
  expect(unapplied.map((sentence) => sentence.replaceAll(join(scratch(), '/'), ''))).toEqual([
    'chicane.yaml line 2: bots does not apply, since .env line 2: CHICANE_BOTS overrides it.',
    expect.stringMatching(/^chicane.yaml line 3: port does not apply, since CHICANE_PORT .* set it in \.env/),
    '.env line 3: CHICANE_PASSWORD does not apply, since CHICANE_PASSWORD overrides it.',
    'CHICANE_NAME does not apply, since --name overrides it.',
  ]);
});

test('a public port with no public host is named', () => {
  expect(load('CHICANE_PUBLIC_PORT=443').unapplied).toEqual([expect.stringContaining('CHICANE_PUBLIC_HOST is set')]);
});
