import { cpSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { copyOfSource, INSTALL_LIMIT_MS, installAndRace } from '../support/package.ts';
import { ROOT, succeed } from '../support/processes.ts';

test(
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
