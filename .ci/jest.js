// `node .ci/jest.js SCRIPT [ARGS]` runs an npm script of tests. A stalled machine can spoil a test on real sockets or in a browser, so
// such a file is run once more, alone, and named. Any other failure is a bug, and gets no second run.
// With DEFERRED_FILE set, second runs wait for `node .ci/jest.js --deferred`, when nothing else is running.
import { spawnSync } from 'node:child_process';
import { appendFileSync, existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';

const { DEFERRED_FILE, SECOND_RUNS_FILE } = process.env;

/** A test file that opens sockets or a browser imports one of these, or starts a server as a process. */
const REAL_TIME =
  /from '(node:(net|dgram|http)|playwright-core|.*\/(support\/(server|visitors|chromium|game|package)|udp-listener|node-platform)\.ts)'|\b(startRooms|serve)\(|'unshare'/;

const npmRun = (script, ...args) =>
  spawnSync('npm', ['run', '-s', script, '--', ...args], { stdio: 'inherit' }).status === 0;

/** Null if all passed. Empty if jest failed without naming a file. */
function failedFiles([script, ...args]) {
  const folder = mkdtempSync(join(tmpdir(), 'chicane-'));
  const report = join(folder, 'report.json');
  try {
    if (npmRun(script, '--json', `--outputFile=${report}`, ...args)) return null;
    const files = existsSync(report) ? JSON.parse(readFileSync(report, 'utf8')).testResults : [];
    return files.filter(({ status }) => status === 'failed');
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function passesAlone({ file, tests }) {
  if (!npmRun('jest', '--runTestsByPath', file)) {
    console.log(`FAILED twice: ${file}`);
    return false;
  }
  const note = `Passed only on a second run: ${file}\n${tests.map((test) => `  ${test}\n`).join('')}`;
  process.stdout.write(note);
  if (SECOND_RUNS_FILE) appendFileSync(SECOND_RUNS_FILE, note);
  return true;
}

/** False if the failure is final. */
function giveSecondRun({ name, assertionResults }) {
  const file = relative('.', name);
  if (!REAL_TIME.test(readFileSync(name, 'utf8'))) {
    console.log(`FAILED, with no second run, as it uses no real socket or browser: ${file}`);
    return false;
  }
  const tests = assertionResults.filter(({ status }) => status === 'failed').map(({ fullName }) => fullName);
  if (!DEFERRED_FILE) return passesAlone({ file, tests });
  appendFileSync(DEFERRED_FILE, `${JSON.stringify({ file, tests })}\n`);
  return true;
}

function verdicts(args) {
  if (args[0] === '--deferred') {
    const lines = readFileSync(DEFERRED_FILE, 'utf8').split('\n').filter(Boolean);
    return lines.map((line) => passesAlone(JSON.parse(line)));
  }
  const failed = failedFiles(args);
  return failed === null ? [] : [failed.length > 0, ...failed.map(giveSecondRun)];
}

if (verdicts(process.argv.slice(2)).includes(false)) process.exitCode = 1;
