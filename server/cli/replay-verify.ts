import type { Replay } from '../../shared/racing/replay/format.ts';
import { decodeReplay, ReplayError } from '../../shared/racing/replay/reader.ts';
import { type Verdict, verifyReplay } from '../../shared/racing/replay/replay-check.ts';
import { PHYSICS_VERSION } from '../../shared/racing/sim/version.ts';
import { readInput } from '../terminal/input-file.ts';
import { textTable } from '../terminal/text-table.ts';
import { UsageError } from '../terminal/usage.ts';

/** Far more than 99 laps of the longest circuit take. */
const MAX_REPLAY_BYTES = 256 * 1024 * 1024;

function explain(verdict: Verdict, { ticks, physicsVersion }: Replay): string {
  if (verdict.outcome === 'confirmed')
    return `Confirmed: ${ticks} ticks simulated again give the same race, bit for bit.`;
  if (verdict.outcome === 'differs')
    return `Not confirmed: simulated again, the race differs in ${verdict.parts.join(', ')}.`;
  const versions = `it was raced under physics version ${physicsVersion}, and this is version ${PHYSICS_VERSION}`;
  return `Not checked: ${versions}. It can still be watched, or verified by the release that stored it.`;
}

export function verifyFile(file: string, { json }: { json?: boolean }): void {
  try {
    const replay = decodeReplay(readInput(file, MAX_REPLAY_BYTES));
    const verdict = verifyReplay(replay);
    const { physicsVersion, ticks, results } = replay;
    const verified = verdict.outcome === 'confirmed';
    const rows = results.map(({ position, name, timeMs, status }) => [
      String(position),
      name,
      timeMs === null ? status : `${(timeMs / 1000).toFixed(3)} s`,
    ]);
    if (json) console.log(JSON.stringify({ verified, ...verdict, physicsVersion, ticks, results }));
    else console.log(`${textTable([['Place', 'Name', 'Time'], ...rows])}\n\n${explain(verdict, replay)}`);
    if (!verified) process.exitCode = 1;
  } catch (error) {
    throw error instanceof ReplayError ? new UsageError(`${file}: ${error.message}`) : error;
  }
}
