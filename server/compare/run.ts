import { accessSync, constants, statSync, writeFileSync } from 'node:fs';
import { dirname, extname } from 'node:path';
import { makeReport } from '../../shared/lab/comparison/make-report.ts';
import { planComparison } from '../../shared/lab/comparison/plan.ts';
import type { Row } from '../../shared/lab/comparison/report.ts';
import { InputError } from '../../shared/lab/inputs/input-error.ts';
import { RACING_TERMS } from '../../shared/racing/lab/terms.ts';
import { explainRefusal } from '../bots/explain.ts';
import { findTrack } from '../terminal/find-track.ts';
import { progressBar } from '../terminal/progress-bar.ts';
import { UsageError } from '../terminal/usage.ts';
import { csvReport } from './csv-report.ts';
import { checkGameFile, type GameFile } from './game-file.ts';
import { htmlReport } from './html-report.ts';
import { type Flags, type Plan, planOf } from './plan.ts';
import { simulate } from './simulate.ts';
import { textReport } from './text-report.ts';

const LIVE_NOTE = 'The bots share one process, so on a busy machine its delays count against every arm.';
const DIRECT_NOTE =
  'The bots share one machine, so a direct path between them crosses no network. Real players would do worse on it.';

/** `chicane compare`. */
export async function compare(flags: Flags): Promise<void> {
  const game = flags.game === undefined ? null : await checkGameFile(flags.game);
  const plan = checkedPlan(flags, game);
  if (flags.html !== undefined) checkWritable(flags.html);
  const points = flags.live ? [await measuredRows(plan, flags, flags.live)] : await simulatedRows(plan, flags, game);
  const liveNotes = points[0].some(({ path }) => path.includes('direct')) ? [LIVE_NOTE, DIRECT_NOTE] : [LIVE_NOTE];
  const report = makeReport(
    {
      source: flags.live ? 'measured' : 'simulated',
      network: plan.network,
      track: game ? null : flags.track,
      laps: game ? null : plan.laps,
      seeds: plan.seeds,
      game: game ? { name: game.name, toleranceM: game.toleranceM, body: game.body } : RACING_TERMS,
      matchHoursPerMonth: flags.matchHours,
      notes: [...plan.omissions, ...(flags.live ? liveNotes : plan.groups[0].notes)],
    },
    points,
  );

  console.log(flags.json ? JSON.stringify(report, null, 2) : flags.csv ? csvReport(report) : textReport(report));
  if (flags.html === undefined) return;
  writeFileSync(flags.html, htmlReport(report));
  console.error(`Wrote ${flags.html}`);
}

function checkedPlan(flags: Flags, game: GameFile | null): Plan {
  try {
    return planOf(flags, game);
  } catch (error) {
    throw error instanceof InputError ? new UsageError(error.message) : error;
  }
}

/** Called before the races, so that a bad path does not waste them. */
function checkWritable(path: string): void {
  // This also keeps a mistyped flag from writing over a scenario or a trace.
  if (!/^\.html?$/i.test(extname(path))) throw new UsageError(`--html must name a file that ends in .html: ${path}`);
  try {
    const existing = statSync(path, { throwIfNoEntry: false });
    if (existing?.isDirectory()) throw new Error('it is a folder');
    accessSync(existing ? path : dirname(path), constants.W_OK);
  } catch (error) {
    throw new UsageError(`--html can't write ${path}: ${(error as Error).message}.`);
  }
}

/** The rows of each point of a sweep, or of the one run. */
async function simulatedRows(
  { arms, seeds, laps, groups, host }: Plan,
  flags: Flags,
  game: GameFile | null,
): Promise<Row[][]> {
  const race = {
    host,
    inputDelayMs: flags.inputDelay,
    ...(!game && { track: findTrack(flags.track), laps }),
  };
  const plans = groups.map((group) => planComparison(group, arms, seeds));
  const trials = plans.flatMap((plan) => plan.trials.map((trial) => ({ ...trial, ...race })));
  const results = await simulate(
    trials,
    game?.url ?? null,
    progressBar(trials.length, game ? 'matches' : 'races').tick,
  ).catch((error: Error) => {
    throw game ? new UsageError(`${game.path} threw during a match: ${error.message}`) : error;
  });
  return plans.map((plan) => plan.rowsOf(results.splice(0, plan.trials.length)));
}

/** One race at a time, in real time, so that none loads another. */
async function measuredRows(
  { arms, seeds, laps, players }: Plan,
  { track, password }: Flags,
  url: string,
): Promise<Row[]> {
  const { measure, measuredRow } = await import('./live.ts');
  const { shutDownRtc } = await import('../transport/native-rtc.ts');
  const options = { url, count: players, track, laps, password };
  const progress = progressBar(arms.length * seeds.length, 'races in real time');
  const rows = [];
  try {
    for (const arm of arms) {
      const runs = [];
      for (const seed of seeds) {
        runs.push(await measure(arm, { ...options, seed: seed * players }));
        progress.tick();
      }
      rows.push(measuredRow(arm, runs));
    }
    return rows;
  } catch (error) {
    console.error();
    return await explainRefusal(error, options);
  } finally {
    shutDownRtc();
  }
}
