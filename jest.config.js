// The tests start hundreds of processes and threads, and each would otherwise strip and compile its source anew.
process.env.NODE_COMPILE_CACHE ??= `${import.meta.dirname}/node_modules/.cache/node`;

const common = {
  transform: { '\\.tsx?$': '<rootDir>/tests/support/transform.js' },
  extensionsToTreatAsEsm: ['.ts', '.tsx'],
  setupFiles: ['<rootDir>/tests/support/setup.js'],
  roots: ['<rootDir>/tests'],
};
const suite = (displayName, ...folders) => ({
  ...common,
  displayName,
  testMatch: folders.map((folder) => `<rootDir>/tests/${folder}/**/*.test.ts`),
});

export default {
  testTimeout: 120_000,
  maxWorkers: 1,
  globalTeardown: '<rootDir>/tests/support/teardown.js',
  openHandlesTimeout: 0,
  projects: [
    // Needs nothing but `npm ci`.
    suite('core', 'shared', 'server', 'client', 'project', 'released'),
    // Needs Chromium.
    suite('browser', 'browser'),
    // Needs root, Redis, nginx, other JavaScript engines, or data from outside the project.
    suite('system', 'system'),
  ],
};
