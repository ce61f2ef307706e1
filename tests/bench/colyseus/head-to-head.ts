// The same race on Chicane and on stock Colyseus, over real sockets. docs/performance.md gives the method.
import { execFileSync, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { textTable } from '../../../server/terminal/text-table.ts';
import { written } from '../../../shared/lab/comparison/wording.ts';

/** About a lap. */
const WINDOW_MS = 17_000;
/** Of 120. Under this, the bots were short of CPU. */
const LEAST_FRAMES_PER_S = 100;

function race(side, windowMs) {
  const command = ['-n', process.execPath, join(import.meta.dirname, 'race.ts'), side, String(windowMs)];
  const printed = execFileSync('unshare', command, { encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] });
  return JSON.parse(printed);
}

/** A row for each rate of loss. Null where the delay line can't be made. */
export function measureHeadToHead(windowMs = WINDOW_MS) {
  if (spawnSync('unshare', ['-n', 'sh', '-c', 'ip link && socat -V && test -w /dev/net/tun']).status !== 0) {
    console.error('The race against stock Colyseus is left out: it needs Linux, root, ip, socat and /dev/net/tun.');
    return null;
  }
  const [ours, baseline] = [race('ours', windowMs), race('baseline', windowMs)];
  if ([...ours, ...baseline].some(({ framesPerS }) => framesPerS < LEAST_FRAMES_PER_S))
    console.error(
      'warning: this machine is too busy to run the bots, so the race against Colyseus is not to be trusted',
    );
  return ours.map(({ lossPct }, index) => ({ lossPct, ours: ours[index], baseline: baseline[index] }));
}

const FIGURES = {
  'opponentErrorM p50': (side) => side.opponentErrorM?.p50,
  'opponentErrorM p99': (side) => side.opponentErrorM?.p99,
  'correctionM p99': (side) => side.correctionM?.p99,
  largeCorrectionsPerMinute: (side) => side.largeCorrectionsPerMinute,
  upBytesPerS: (side) => side.upBytesPerS,
  downBytesPerS: (side) => side.downBytesPerS,
  cpuMsPerPlayerS: (side) => side.cpuMsPerPlayerS,
  botCpuMsPerS: (side) => side.botCpuMsPerS,
  meanSpeedMps: (side) => side.meanSpeedMps,
  framesPerS: (side) => side.framesPerS,
};

export function headToHeadTable(rows) {
  const sides = rows.flatMap(({ ours, baseline }) => [ours, baseline]);
  const head = rows.flatMap(({ lossPct }) => [`ours, ${lossPct}% loss`, 'Colyseus']);
  const lines = Object.entries(FIGURES).map(([name, read]) => [
    name,
    ...sides.map((side) => written(read(side) ?? null)),
  ]);
  return textTable([['', ...head], ...lines], 1);
}
