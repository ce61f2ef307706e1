// Real processes, each ended by its id when its test file is done.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { claimPort } from '../../server/addresses.ts';
import { makeScratchFolder, removeFolder } from './scratch.ts';

export const ROOT = fileURLToPath(new URL('../../', import.meta.url));
export const CHICANE = [process.execPath, `${ROOT}bin/chicane.js`];

const PATIENCE_MS = 60_000;
const started = [];
const folders = [];

afterAll(async () => {
  await Promise.all(started.map(({ stop }) => stop()));
  folders.forEach(removeFolder);
});

/** An empty folder that is removed when the test file is done, after its processes have ended. */
export function fileScopedFolder(): string {
  folders.push(makeScratchFolder());
  return folders.at(-1);
}

export const freePort = () => claimPort({ host: '127.0.0.1', port: 0 });

/** Retries `check` until it no longer throws, and returns what it gave. */
export async function eventually(check) {
  for (const giveUpAtMs = performance.now() + PATIENCE_MS; ; await sleep(50)) {
    try {
      return await check();
    } catch (error) {
      if (performance.now() > giveUpAtMs) throw error;
    }
  }
}

/** `stdout` and `stderr` grow as it runs. `exited` gives its status, or the signal that ended it. */
export function start([command, ...args], { env = {}, cwd = ROOT } = {}) {
  const child = spawn(command, args, { cwd, env: { ...process.env, ...env }, stdio: ['ignore', 'pipe', 'pipe'] });
  const exited = once(child, 'close').then(([status, signal]) => status ?? signal);
  const stop = (signal = 'SIGTERM') => {
    child.kill(signal);
    return exited;
  };
  const running = { child, stdout: '', stderr: '', exited, stop };
  for (const stream of ['stdout', 'stderr']) {
    child[stream].setEncoding('utf8').on('data', (text) => {
      running[stream] += text;
    });
  }
  started.push(running);
  return running;
}

export async function run(command, options) {
  const running = start(command, options);
  return { status: await running.exited, stdout: running.stdout, stderr: running.stderr };
}

/** Returns its standard output, and throws if it fails. */
export async function succeed(command, options) {
  const { status, stdout, stderr } = await run(command, options);
  if (status !== 0) throw new Error(`${command.join(' ')} ended with ${status}:\n${stdout}${stderr}`);
  return stdout;
}

export const onLoopback = () => ({
  CHICANE_HOST: '127.0.0.1',
  CHICANE_PORT: '0',
  CHICANE_UDP_PORT: '0',
  CHICANE_DATA_DIR: fileScopedFolder(),
});

/** `chicane serve` on loopback, once it is ready. It runs in an empty folder, away from the developer's own `.env`. */
export async function serve(variables = {}, { command = [...CHICANE, 'serve'], cwd = fileScopedFolder() } = {}) {
  const server = start(command, { env: { ...onLoopback(), ...variables }, cwd });
  const url = await eventually(() => server.child.exitCode ?? server.stdout.match(/On this machine +(\S+)\n/)[1]);
  if (typeof url !== 'string') throw new Error(`The server did not start:\n${server.stderr}`);
  const logged = () => server.stderr.match(/^\{.*\}$/gm).map((line) => JSON.parse(line));
  return Object.assign(server, { url, logged });
}
