// Needs Chromium, SpiderMonkey (`js102`) and JavaScriptCore (`jsc`).
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { launchChromium } from '../browser/support/chromium.ts';
import { fingerprint } from '../support/fingerprint.ts';

const dir = mkdtempSync(join(tmpdir(), 'chicane-engines-'));
const CALL = 'JSON.stringify(races.fingerprint())';
const onNode = fingerprint();
let bundle;

beforeAll(() => {
  const lib = { entry: resolve('tests/support/fingerprint.ts'), name: 'races', formats: ['iife'], fileName: 'races' };
  const config = { configFile: false, root: dir, logLevel: 'error', build: { lib, outDir: dir, target: 'es2022' } };
  // Bundled and minified as the game is, outside jest's module sandbox.
  const build = `import { build } from 'vite'; await build(${JSON.stringify(config)});`;
  execFileSync(process.execPath, ['--input-type=module', '--eval', build]);
  bundle = readFileSync(join(dir, 'races.iife.js'), 'utf8');
});
afterAll(() => rmSync(dir, { recursive: true }));

test.each(['js102', 'jsc'])('%s gives the same bits as Node', (shell) => {
  writeFileSync(join(dir, 'run.js'), `${bundle};print(${CALL});`);
  expect(JSON.parse(execFileSync(shell, [join(dir, 'run.js')], { encoding: 'utf8' }))).toEqual(onNode);
});

test('Chromium gives the same bits as Node', async () => {
  const browser = await launchChromium();
  try {
    const page = await browser.newPage();
    await page.addScriptTag({ content: bundle });
    expect(JSON.parse(await page.evaluate(CALL))).toEqual(onNode);
  } finally {
    await browser.close();
  }
});
