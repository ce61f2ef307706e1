// After a change to the settings: UPDATE_DOCS=1 npm test -- settings-doc
import { readFileSync, writeFileSync } from 'node:fs';
import { SETTING_GROUPS, SETTINGS, variableOf } from '../../server/config/settings.ts';

const root = new URL('../../', import.meta.url);
const read = (path) => readFileSync(new URL(path, root), 'utf8');
const VARIABLES = ['CHICANE_CONFIG', ...Object.keys(SETTINGS).map(variableOf)];
const TABLES = /(?<=<!-- Generated from server\/config\/settings\.ts[^\n]*\n).*(?=<!-- End of the generated part)/s;

function tables() {
  const groups = Object.entries(SETTING_GROUPS).map(([group, settings]) => {
    const rows = Object.entries(settings).map(([key, { help, kind, default: byDefault }]) => {
      const shown = String(byDefault ?? '');
      return `| \`${key}\`<br>\`${variableOf(key)}\` | ${shown && `\`${shown}\``} | ${help} | ${kind.expects} |\n`;
    });
    return `\n## ${group}\n\n| key, variable | default | meaning | value |\n|---|---|---|---|\n${rows.join('')}`;
  });
  return `${groups.join('')}\n`;
}

test('docs/settings.md holds the table that the server checks against', () => {
  if (process.env.UPDATE_DOCS) {
    writeFileSync(new URL('docs/settings.md', root), read('docs/settings.md').replace(TABLES, tables));
  }
  // The formatter lines the columns up.
  const unpadded = (text) => text.replace(/ *\| */g, '|').replace(/-{3,}/g, '---');
  expect(unpadded(read('docs/settings.md').match(TABLES)[0])).toBe(unpadded(tables()));
});

test('docker-compose.yml passes every setting on from the shell', () => {
  const generated = /(?<=x-settings: &settings\n)(?: {2}\w+:\n)*/;
  const lines = VARIABLES.map((variable) => `  ${variable}:\n`).join('');
  if (process.env.UPDATE_DOCS) {
    writeFileSync(new URL('docker-compose.yml', root), read('docker-compose.yml').replace(generated, lines));
  }
  expect(read('docker-compose.yml').match(generated)[0]).toBe(lines);
});

test.each([
  'docs/hosting.md',
  'docs/cluster.md',
  'docs/limits.md',
  'docs/api.md',
  'docker-compose.yml',
  ...['checks', 'setup-checks', 'udp-checks'].map((name) => `client/doctor/${name}.ts`),
])('%s names only settings that exist', (path) => {
  const named = read(path).match(/CHICANE_[A-Z_]+/g);
  expect(named.filter((variable) => !VARIABLES.includes(variable))).toEqual([]);
});
