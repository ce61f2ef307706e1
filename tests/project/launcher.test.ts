// The launcher's choices, made by this Node while it claims to be version 20.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { useScratchFolder } from '../support/scratch.ts';

const scratch = useScratchFolder();
const LAUNCHER = fileURLToPath(new URL('../../bin/node24.js', import.meta.url));
const AS_NODE_20 = ['--import', 'data:text/javascript,Object.defineProperty(process.versions,"node",{value:"20.0.0"})'];

function launchFromNode20(script) {
  const env = { PATH: scratch(), XDG_CACHE_HOME: scratch() };
  return spawnSync(process.execPath, [...AS_NODE_20, LAUNCHER, '-p', script], { env, encoding: 'utf8' });
}

/** It "installs" the running Node, and notes each call. */
function provideMicromamba() {
  const script = `#!${process.execPath}
    const fs = require('node:fs');
    const args = process.argv.slice(2);
    if (args[0] === 'create') {
      const bin = args[args.indexOf('--prefix') + 1] + '/bin';
      fs.appendFileSync(__dirname + '/calls', args.join(' ') + '\\n');
      fs.mkdirSync(bin, { recursive: true });
      fs.symlinkSync(process.execPath, bin + '/node');
      console.log('Transaction finished');
    }`;
  writeFileSync(join(scratch(), 'micromamba'), script, { mode: 0o755 });
}

test('an old Node with no micromamba says in one line what to install', () => {
  const { status, stdout, stderr } = launchFromNode20('1');
  expect({ status, stdout }).toEqual({ status: 1, stdout: '' });
  expect(stderr).toMatch(/^Chicane needs Node 24 or later.*nodejs\.org\.\n$/);
});

test('with micromamba it installs Node 24 once, says so, and keeps standard output clean', () => {
  provideMicromamba();
  const [first, second] = [launchFromNode20('6 * 7'), launchFromNode20('6 * 7')];
  expect(first).toMatchObject({ status: 0, stdout: '42\n', stderr: expect.stringContaining("conda-forge's Node 24") });
  expect(second).toMatchObject({ status: 0, stdout: '42\n', stderr: '' });
  expect(readFileSync(join(scratch(), 'calls'), 'utf8')).toMatch(/^create .*--channel conda-forge nodejs=24\n$/);
});

test.each([
  ['the exit status', 'process.on("SIGTERM", () => process.exit(7))', [7, null]],
  ['a death by signal', '', [null, 'SIGTERM']],
])('it passes a signal down, and %s back', async (_, handler, expected) => {
  const script = `${handler}; console.log('up'); setTimeout(() => {}, 60_000)`;
  const launcher = spawn(process.execPath, [LAUNCHER, '-e', script]);
  await once(launcher.stdout, 'data');
  launcher.kill('SIGTERM');
  expect(await once(launcher, 'close')).toEqual(expected);
});
