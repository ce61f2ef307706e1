// A checkout on Windows: its scripts are run by cmd.exe, and git there turns LF into CRLF unless told not to.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileScopedFolder, ROOT, succeed } from '../support/processes.ts';

// `validate` needs Linux's network namespaces.
const { validate: _, ...scripts } = JSON.parse(readFileSync(join(ROOT, 'package.json'))).scripts;

test.each(Object.entries(scripts))('the script %s means the same to cmd.exe as to sh', (_name, script) => {
  for (const command of script.split(' && ')) expect(command).toMatch(/^(node|npm|tsc|biome) [\w ./:=-]+$/);
});

test('with core.autocrlf, git leaves what goes into the image, and the released samples, as they are', async () => {
  const [repository, copy] = [fileScopedFolder(), fileScopedFolder()];
  const git = ['git', '-c', 'core.autocrlf=true', `--git-dir=${repository}`, `--work-tree=${ROOT}`];
  const paths = ['bin', 'docker', '.ci', 'tests/released'];
  await succeed(['git', 'init', '--bare', repository]);
  await succeed([...git, 'add', '.gitattributes', ...paths]);
  await succeed([...git, 'checkout-index', '--all', `--prefix=${copy}/`]);
  const contents = (root) =>
    paths
      .flatMap((path) => readdirSync(join(root, path), { recursive: true, withFileTypes: true }))
      .filter((entry) => entry.isFile())
      .map(({ parentPath, name }) => [name, readFileSync(join(parentPath, name), 'latin1')]);
  expect(contents(copy).sort()).toEqual(contents(ROOT).sort());
});
