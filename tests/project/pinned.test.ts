// server/colyseus relies on private parts of these packages, so a new version must be a decision, made with the tests.
import { readFileSync } from 'node:fs';

const { dependencies, peerDependencies } = JSON.parse(readFileSync(new URL('../../package.json', import.meta.url)));
const adapted = Object.entries({ ...dependencies, ...peerDependencies }).filter(([name]) =>
  /^(@colyseus\/|ioredis$)/.test(name),
);

test.each(adapted)('%s is pinned to one version', (_name, version) => {
  expect(version).toMatch(/^\d+\.\d+\.\d+$/);
});
