import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { checkGameFile } from '../../server/compare/game-file.ts';
import { planOf } from '../../server/compare/plan.ts';
import { CHICANE, fileScopedFolder, ROOT, succeed } from '../support/processes.ts';

const HOCKEY = join(ROOT, 'examples/air-hockey.ts');
const folder = fileScopedFolder();

function gameFile(name, source) {
  writeFileSync(join(folder, name), `import hockey from '${pathToFileURL(HOCKEY)}';\n${source}`);
  return join(folder, name);
}

test('every arm that fits is run against the game’s own tolerance, and what it prints stays out of the report', async () => {
  const file = gameFile('noisy.mjs', "console.log('loading');\nexport default hockey;");
  const report = JSON.parse(await succeed([...CHICANE, 'compare', '--game', file, '--seeds', '1', '--json']));
  expect(report).toMatchObject({
    players: 2,
    game: { name: 'air hockey', toleranceM: 0.06 },
    recommended: { arm: 'rollback' },
  });
  expect(report.arms.map(({ arm }) => arm).join()).toBe('server,server-ws,server-hermite,server-thin,hosted,rollback');
  expect(report.notes).toContainEqual(
    expect.stringMatching(/^p2p, p2p-predicted and p2p-relay can't run, .* nobody owns body 2/),
  );
});

test.each([
  ['no-export.mjs', '', /has no default export/],
  ['number.mjs', 'export default 3;', /does not export a sound Game: it must be an object, but is number/],
  ['syntax.mjs', 'export default {', /failed to load: SyntaxError/],
  ['throws.mjs', "export default { ...hockey, step() { throw new Error('no ice'); } };", /at tick 0, threw: no ice/],
  ['exits.mjs', 'process.exit(0);', /ended the program/],
  [
    'random.mjs',
    'export default { ...hockey, step(state) { state[10] = Math.random(); } };',
    /is not deterministic: run twice from tick 0, step made body 2's x/,
  ],
])('%s is refused with its cause', (name, source, message) =>
  expect(checkGameFile(gameFile(name, source))).rejects.toThrow(message),
);

test('flags that do not fit the game or the arms are refused', async () => {
  const game = await checkGameFile(HOCKEY);
  expect(() => planOf({ players: 8 }, game)).toThrow('air hockey has 2 players, but --players asks for 8');
  expect(() => planOf({ arms: ['p2p'] }, game)).toThrow(/p2p can't run, since .* nobody owns body 2/);
  expect(() => planOf({ host: 'Nobody' }, game)).toThrow('--host names no player');
  expect(() => planOf({ arms: ['rollback'], live: 'http://localhost' })).toThrow('a live server has no such mode');
});
