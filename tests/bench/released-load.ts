// The first release's server under its own light players, for a baseline from the same run.
import { execFileSync, spawnSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { cleanup } from 'node-datachannel';
import { makeScratchFolder, removeFolder } from '../support/scratch.ts';
import { underLoad } from './load.ts';

export const RELEASE = '4f0cd65';
const ROOT = join(import.meta.dirname, '../..');

/** The options are those of `underLoad`, less the inputs. Null where git lacks the commit. */
export function releasedUnderLoad(options) {
  const folder = makeScratchFolder();
  const archive = join(folder, 'release.tar');
  try {
    if (spawnSync('git', ['archive', '--output', archive, RELEASE], { cwd: ROOT }).status !== 0) {
      console.error(`The CPU of commit ${RELEASE} is left out: git does not have it here.`);
      return null;
    }
    execFileSync('tar', ['-xf', archive, '-C', folder]);
    symlinkSync(join(ROOT, 'node_modules'), join(folder, 'node_modules'));
    // In a process of its own, since the WebRTC library's settings hold for a whole process.
    const command = [import.meta.filename, folder, JSON.stringify(options)];
    return JSON.parse(execFileSync(process.execPath, command, { stdio: ['ignore', 'pipe', 'inherit'] }));
  } finally {
    removeFolder(folder);
  }
}

if (import.meta.main) {
  const [folder, options] = process.argv.slice(2);
  const load = (file) => import(pathToFileURL(join(folder, 'tests/bench', file)).href);
  const release = { ...(await load('server-process.ts')), ...(await load('light-players.ts')) };
  console.log(JSON.stringify(await underLoad(release, { ...JSON.parse(options), inputs: release.recordInputs() })));
  cleanup();
}
