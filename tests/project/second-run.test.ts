import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileScopedFolder, ROOT, run } from '../support/processes.ts';

// In two pieces, so that this file is not itself taken for one that opens sockets.
const ON_SOCKETS = `// from 'node:${'net'}'`;

/** Runs a project of one test file, whose test fails the first `failures` times. */
async function runInCi(header, failures, defers) {
  const cwd = fileScopedFolder();
  const jest = `node "${join(ROOT, 'node_modules/jest/bin/jest.js')}" -i`;
  writeFileSync(join(cwd, 'package.json'), JSON.stringify({ scripts: { jest }, jest: { transform: {} } }));
  writeFileSync(
    join(cwd, 'a.test.js'),
    `${header}
    const fs = require('node:fs');
    test('the race', () => {
      fs.appendFileSync('runs', '.');
      expect(fs.statSync('runs').size).toBeGreaterThan(${failures});
    });`,
  );
  const env = { SECOND_RUNS_FILE: join(cwd, 'second-runs'), DEFERRED_FILE: defers ? join(cwd, 'deferred') : '' };
  writeFileSync(env.SECOND_RUNS_FILE, '');
  const ci = async (argument) =>
    (await run([process.execPath, join(ROOT, '.ci/jest.js'), argument], { cwd, env })).status;
  const status = (await ci('jest')) || (defers ? await ci('--deferred') : 0);
  const read = (name) => readFileSync(join(cwd, name), 'utf8');
  return { status, runs: read('runs').length, named: read('second-runs') };
}

test.concurrent.each([
  ['on sockets that fails once passes, and is named', ON_SOCKETS, 1, 0, 2, false],
  ['on sockets that fails again in its deferred run fails', ON_SOCKETS, 2, 1, 2, true],
  ['in virtual time that fails once fails', '', 1, 1, 1, true],
])('in CI, a file %s', async (_, header, failures, status, runs, defers) => {
  const named = status === 0 ? 'Passed only on a second run: a.test.js\n  the race\n' : '';
  expect(await runInCi(header, failures, defers)).toEqual({ status, runs, named });
});
