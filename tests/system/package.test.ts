// The package as a user gets it, installed outside the checkout. Needs the npm registry.
import { cpSync, existsSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { lastingFolder, ROOT, serve, succeed } from '../support/processes.ts';

const INSTALL_LIMIT_MS = 600_000;

/** The working tree without what git ignores, so that packing doesn't rebuild the checkout's own dist. */
async function copyOfSource() {
  const copy = lastingFolder();
  const files = await succeed(['git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard']);
  for (const file of files.split('\0').filter((file) => file && existsSync(join(ROOT, file)))) {
    cpSync(join(ROOT, file), join(copy, file));
  }
  return copy;
}

async function installAndRace(...spec) {
  const cwd = join(lastingFolder(), 'a project');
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

test.concurrent(
  'the tarball holds what runs, the manual and the examples; it serves a race, and the examples compile against its types and run',
  async () => {
    const source = await copyOfSource();
    symlinkSync(join(ROOT, 'node_modules'), join(source, 'node_modules'));
    const [{ filename, files }] = JSON.parse(await succeed(['npm', 'pack', '--json', '--silent'], { cwd: source }));
    const expected =
      /^(package\.json|README\.md|LICENSE|docs\/.*|examples\/.*\.ts|bin\/.*\.js|dist\/client\/.*|dist\/.*\.(js|d\.ts))$/;
    expect(files.map(({ path }) => path).filter((path) => !expected.test(path))).toEqual([]);

    const cwd = await installAndRace(join(source, filename));
    cpSync(join(cwd, 'node_modules/chicane/examples'), cwd, { recursive: true });
    writeFileSync(join(cwd, 'misuse.ts'), "import { hermite } from 'chicane/net';\n// @ts-expect-error\nhermite('0');");
    const options = ['--noEmit', '--strict', '--module', 'nodenext', '--target', 'es2023'];
    const sources = ['smooth-opponent.ts', 'embedded-server.ts', 'misuse.ts', 'air-hockey.ts'];
    await succeed([join(ROOT, 'node_modules/.bin/tsc'), ...options, ...sources], { cwd });
    expect(await succeed([process.execPath, sources[0]], { cwd })).toMatch(/^Drawn at most 0\.0\d\d m/);
    expect(await succeed([process.execPath, sources[1]], { cwd })).toContain('"status":"ok"');
    expect(await succeed([process.execPath, 'air-hockey-online.ts'], { cwd })).toMatch(
      /Player 1 sees \d+-\d+, with the puck at/,
    );
    const compare = [
      'compare',
      '--game',
      'node_modules/chicane/examples/air-hockey.ts',
      '--arms',
      'rollback',
      '--json',
    ];
    const report = JSON.parse(await succeed([join(cwd, 'node_modules/.bin/chicane'), ...compare], { cwd }));
    expect(report.recommended.arm).toBe('rollback');
  },
  INSTALL_LIMIT_MS,
);

test.concurrent(
  'installed from a git URL, it builds itself and serves a race',
  async () => {
    const cwd = await copyOfSource();
    const git = ['git', '-c', 'user.name=Test', '-c', 'user.email=test@example.invalid', '-c', 'commit.gpgsign=false'];
    for (const step of [['init'], ['add', '.'], ['commit', '-m', 'Source']]) await succeed([...git, ...step], { cwd });
    await installAndRace('--allow-git=root', `git+file://${cwd}`);
  },
  INSTALL_LIMIT_MS,
);
