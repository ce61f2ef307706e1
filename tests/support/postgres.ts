// A real PostgreSQL on a loopback port, which is ended when its test file is done. Only for tests/system.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, readdirSync } from 'node:fs';
import pg from 'pg';
import { eventually, freePort } from './processes.ts';
import { makeScratchFolder, removeFolder } from './scratch.ts';

const DEBIAN_FOLDER = '/usr/lib/postgresql';
/** PostgreSQL refuses to run as root. */
const NOBODY = { uid: 65534, gid: 65534 };
const SETTINGS = ['listen_addresses=127.0.0.1', 'unix_socket_directories=', 'shared_buffers=16MB', 'fsync=off'];

const debianBin = () => `${DEBIAN_FOLDER}/${Math.max(...readdirSync(DEBIAN_FOLDER).map(Number))}/bin`;
/** `POSTGRES_BIN` names the folder of another build. */
const program = (name) => `${process.env.POSTGRES_BIN ?? debianBin()}/${name}`;

/** Runs one statement on a connection of its own, and gives its rows. */
export async function query(url, text) {
  const client = new pg.Client(url).on('error', () => {});
  await client.connect();
  return (await client.query(text).finally(() => client.end())).rows;
}

/**
 * Call it at the top of a test file. `newDatabase()` gives the URL of an empty database, for `databaseUrl`.
 * `stop()` and `start()` keep the port and the data; the stop is as abrupt as a crash.
 */
export function usePostgres() {
  const user = process.getuid() === 0 ? NOBODY : null;
  let folder;
  let port;
  let running;
  let databases = 0;
  const urlOf = (name) => `postgres://chicane:not-for-the-log@127.0.0.1:${port}/${name}`;

  async function start() {
    const settings = [...SETTINGS, `port=${port}`].flatMap((setting) => ['-c', setting]);
    const child = spawn(program('postgres'), ['-D', folder, ...settings], { ...user, cwd: folder, stdio: 'ignore' });
    running = { child, exited: once(child, 'exit') };
    await eventually(() => query(urlOf('postgres'), 'SELECT 1'));
  }

  async function stop() {
    running?.child.kill('SIGQUIT');
    await running?.exited;
  }

  async function newDatabase() {
    const name = `test_${++databases}`;
    await query(urlOf('postgres'), `CREATE DATABASE ${name}`);
    return urlOf(name);
  }

  beforeAll(async () => {
    folder = makeScratchFolder();
    if (user) chownSync(folder, user.uid, user.gid);
    const options = ['--username=chicane', '--auth=trust', '--encoding=UTF8', '--no-locale', '--no-sync'];
    execFileSync(program('initdb'), [...options, folder], { ...user, cwd: folder });
    port = await freePort();
    await start();
  });
  afterAll(async () => {
    await stop();
    removeFolder(folder);
  });
  return { newDatabase, start, stop };
}
