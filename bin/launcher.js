// Gets a command running on Node 24, from any Node that can start this file.
import { spawn, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';

const NEEDED_MAJOR = 24;
const PARENT_POLL_MS = 250;

export const runningNodeWillDo = Number.parseInt(process.versions.node, 10) >= NEEDED_MAJOR;

/**
 * A checkout runs its TypeScript as it stands. An installed package, or the image, holds only the compiled copy.
 * @param {string} path from the package's root, with no extension
 */
export function moduleUrl(path) {
  const source = new URL(`../${path}.ts`, import.meta.url);
  return existsSync(source) ? source : new URL(`../dist/${path}.js`, import.meta.url);
}

/**
 * npm passes a signal on only to the shell that runs its script, and Debian's sh then dies and leaves its child running.
 * `exec` in the script would mend that, but Windows has none. So the loss of that shell counts as a SIGTERM.
 */
export function stopWithNpm() {
  const { npm_package_name: name, npm_lifecycle_event: script = '' } = process.env;
  if (name !== 'chicane' || !['start', 'dev', 'chicane'].includes(script)) return;
  const shell = process.ppid;
  const poll = setInterval(() => {
    if (process.ppid === shell) return;
    clearInterval(poll);
    process.kill(process.pid, 'SIGTERM');
  }, PARENT_POLL_MS).unref();
}

/**
 * @param {string} reason
 * @returns {never}
 */
function giveUp(reason) {
  console.error(`Chicane needs Node ${NEEDED_MAJOR} or later, and ${reason}: install it from https://nodejs.org.`);
  process.exit(1);
}

/** The path of a recent enough Node, installed into the user's cache on first use. */
function findNode() {
  if (runningNodeWillDo) return process.execPath;
  const cache = process.env.XDG_CACHE_HOME || join(homedir(), '.cache');
  const prefix = join(cache, 'chicane', `node-${NEEDED_MAJOR}`);
  const node = process.platform === 'win32' ? join(prefix, 'node.exe') : join(prefix, 'bin', 'node');
  if (existsSync(node)) return node;

  if (spawnSync('micromamba', ['--version']).error) giveUp(`this is ${process.version}`);
  console.error(`This is Node ${process.version}; installing conda-forge's Node ${NEEDED_MAJOR} into ${prefix}, once.`);
  const install = ['create', '--yes', '--quiet', '--prefix', prefix, '--override-channels', '--channel', 'conda-forge'];
  // Standard output is kept for the command's own result.
  spawnSync('micromamba', [...install, `nodejs=${NEEDED_MAJOR}`], { stdio: ['ignore', 2, 2] });
  return existsSync(node) ? node : giveUp('micromamba could not fetch it');
}

/**
 * Runs Node 24 as a child that gets this process's signals and gives it its exit status.
 * @param {string[]} args
 */
export function launch(args) {
  const node = findNode();
  const env = { ...process.env, PATH: `${dirname(node)}${delimiter}${process.env.PATH ?? ''}` };
  const child = spawn(node, args, { stdio: 'inherit', env });
  for (const signal of /** @type {const} */ (['SIGINT', 'SIGTERM', 'SIGHUP'])) {
    // Windows gives Ctrl-C to the child itself, and `kill` there would end it before it had stored its races.
    process.on(signal, () => process.platform === 'win32' || child.kill(signal));
  }
  child.on('error', (error) => giveUp(`${node} would not start (${error.message})`));
  child.on('exit', (status, signal) => {
    if (signal === null) process.exit(status);
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
  });
}
