// The package as a user gets it, installed outside the checkout. Needs the npm registry.
import { cpSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileScopedFolder, ROOT, serve, succeed } from './processes.ts';

export const INSTALL_LIMIT_MS = 600_000;

/** The working tree without what git ignores, so that packing doesn't rebuild the checkout's own dist. */
export async function copyOfSource() {
  const copy = fileScopedFolder();
  const files = await succeed(['git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard']);
  for (const file of files.split('\0').filter((file) => file && existsSync(join(ROOT, file)))) {
    cpSync(join(ROOT, file), join(copy, file));
  }
  return copy;
}

export async function installAndRace(...spec) {
  const cwd = join(fileScopedFolder(), 'a project');
  mkdirSync(cwd);
  writeFileSync(join(cwd, 'package.json'), '{"type": "module"}');
  await succeed(['npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', ...spec], { cwd });

  const chicane = join(cwd, 'node_modules/.bin/chicane');
  const server = await serve({}, { command: [chicane, 'serve'], cwd });
  const page = await (await fetch(server.url)).text();
  const script = await fetch(new URL(page.match(/<script[^>]* src="([^"]+)"/)[1], server.url));
  expect([script.status, script.headers.get('content-type')]).toEqual([200, 'text/javascript; charset=utf-8']);
  await script.bytes();

  const race = ['--url', server.url, '--count', '2', '--laps', '1', '--track', 'sprint', '--json'];
  const { players } = JSON.parse(await succeed([chicane, 'bots', ...race], { cwd }));
  expect(players).toMatchObject(Array(2).fill({ finished: true, transport: 'udp' }));
  expect(await server.stop()).toBe(0);
  return cwd;
}
