// The tests start hundreds of processes and threads, and each would otherwise strip and compile its source anew.
process.env.NODE_COMPILE_CACHE ??= `${import.meta.dirname}/node_modules/.cache/node`;

const common = {
  transform: { '\\.tsx?$': '<rootDir>/tests/support/transform.js' },
  extensionsToTreatAsEsm: ['.ts', '.tsx'],
  setupFiles: ['<rootDir>/tests/support/setup.js'],
  roots: ['<rootDir>/tests'],
};
const testsIn = (folders) => folders.map((folder) => `<rootDir>/tests/${folder}/**/*.test.ts`);
const suite = (displayName, ...folders) => ({ ...common, displayName, testMatch: testsIn(folders) });

export default {
  testTimeout: 120_000,
  maxWorkers: 1,
  globalTeardown: '<rootDir>/tests/support/teardown.js',
  openHandlesTimeout: 0,
  projects: [
    // These two need nothing but `npm ci`. The first runs in virtual time and needs no sandbox, so its files share
    // one copy of the simulation, which is compiled once.
    { displayName: 'virtual', runner: 'jest-light-runner', testMatch: testsIn(['shared', 'client']) },
    suite('sockets', 'server', 'project', 'released'),
    // Nor does this: the `chicane` command as a process, and whole sessions in real time.
    suite('e2e', 'e2e'),
    // Needs Chromium.
    suite('browser', 'browser'),
    // Needs root, Redis, nginx, other JavaScript engines, or data from outside the project.
    suite('system', 'system'),
  ],
};
