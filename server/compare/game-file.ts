// `--game FILE`: a developer's own game. Its code runs only in workers, so that it can neither hang nor spoil the report.
import { once } from 'node:events';
import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { ArmName } from '../../shared/lab/arms.ts';
import type { GameTerms } from '../../shared/lab/comparison/report.ts';
import { UsageError } from '../terminal/usage.ts';
import { startWorker } from './workers.ts';

/** The check plays a minute of the game twice, which a step that is fit for a server does in a second or two. */
const CHECK_LIMIT_S = 30;

export interface GameSummary extends GameTerms {
  players: number;
  /** Why an arm does not fit, as a clause that follows "since". */
  misfits: Partial<Record<ArmName, string>>;
}

export interface GameFile extends GameSummary {
  path: string;
  url: string;
}

export type GameCheck = { summary: GameSummary } | { fault: string };

/** Throws a `UsageError` unless the file's default export is a sound and deterministic `Game`. */
export async function checkGameFile(path: string): Promise<GameFile> {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile())
    throw new UsageError(`${path} can't be read: there is no such file.`);
  const url = pathToFileURL(resolve(path)).href;
  const worker = startWorker('check-worker', url);
  const signal = AbortSignal.timeout(CHECK_LIMIT_S * 1000);
  try {
    const check = await Promise.race([
      once(worker, 'message', { signal }).then(([message]): GameCheck => message),
      once(worker, 'exit', { signal }).then(
        (): GameCheck => ({ fault: 'ended the program before it could be checked' }),
      ),
    ]).catch(
      (error: Error): GameCheck => ({
        fault: signal.aborted
          ? `did not get through its check in ${CHECK_LIMIT_S} s. It may hold an endless loop`
          : `threw: ${error.message}`,
      }),
    );
    if ('fault' in check) throw new UsageError(`${path} ${check.fault}.`);
    return { ...check.summary, path, url };
  } finally {
    await worker.terminate();
  }
}
