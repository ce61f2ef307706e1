// Needs Chromium, SpiderMonkey (`js102`) and JavaScriptCore (`jsc`).
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bundle } from '../browser/render/bundle.ts';
import { launchChromium } from '../browser/support/chromium.ts';
import { fingerprint } from '../support/fingerprint.ts';
import { fileScopedFolder } from '../support/processes.ts';

const dir = fileScopedFolder();
const CALL = 'JSON.stringify(races.fingerprint())';
const onNode = fingerprint();
// Bundled and minified as the game is.
const script = bundle('tests/support/fingerprint.ts', 'races', 'es2022');

test.each(['js102', 'jsc'])('%s gives the same bits as Node', (shell) => {
  writeFileSync(join(dir, 'run.js'), `${script};print(${CALL});`);
  expect(JSON.parse(execFileSync(shell, [join(dir, 'run.js')], { encoding: 'utf8' }))).toEqual(onNode);
});

test('Chromium gives the same bits as Node', async () => {
  const browser = await launchChromium();
  try {
    const page = await browser.newPage();
    await page.addScriptTag({ content: script });
    expect(JSON.parse(await page.evaluate(CALL))).toEqual(onNode);
  } finally {
    await browser.close();
  }
});
