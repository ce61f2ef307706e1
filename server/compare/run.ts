import { accessSync, constants, statSync, writeFileSync } from 'node:fs';
import { dirname, extname } from 'node:path';
import { ARMS, type ArmName } from '../../shared/lab/arms.ts';
import { explainRefusal } from '../bots/explain.ts';
import { findTrack } from '../terminal/find-track.ts';
import { progressBar } from '../terminal/progress-bar.ts';
import { UsageError } from '../terminal/usage.ts';
import { htmlReport } from './html-report.ts';
import { type Flags, nominalRttMs, type Plan, planOf } from './plan.ts';
import { groupsOf, type Report, type Row, rowOf } from './report.ts';
import { simulate } from './simulate.ts';
import { csvReport, textReport } from './text-report.ts';
import { briefVerdictOf, verdictOf } from './verdict.ts';

/** `chicane compare`. */
export async function compare(flags: Flags): Promise<void> {
  const plan = planOf(flags);
  if (flags.html !== undefined) checkWritable(flags.html);
  const arms = flags.live ? await measuredRows(plan, flags, flags.live) : await simulatedRows(plan, flags);
  const groups = groupsOf(arms);
  const verdict = groups.length === 1 ? verdictOf(arms) : groups.map(briefVerdictOf);
  const { network, players, seeds } = plan;
  const source = flags.live ? 'measured' : 'simulated';
  const report: Report = { source, network, track: flags.track, laps: flags.laps, players, seeds, arms, verdict };

  console.log(flags.json ? JSON.stringify(report, null, 2) : flags.csv ? csvReport(report) : textReport(report));
  if (flags.html === undefined) return;
  writeFileSync(flags.html, htmlReport(report));
  console.error(`Wrote ${flags.html}`);
}

/** Before the races, not after them. */
function checkWritable(path: string): void {
  // This also keeps a slip from writing over a scenario or a trace.
  if (!/^\.html?$/i.test(extname(path))) throw new UsageError(`--html must name a file that ends in .html: ${path}`);
  try {
    const existing = statSync(path, { throwIfNoEntry: false });
    if (existing?.isDirectory()) throw new Error('it is a folder');
    accessSync(existing ? path : dirname(path), constants.W_OK);
  } catch (error) {
    throw new UsageError(`--html can't write ${path}: ${(error as Error).message}.`);
  }
}

function simulatedPath(arm: ArmName): string {
  const { mode, path } = ARMS[arm];
  return mode === 'server' ? path : path === 'relay' ? 'relayed' : 'direct';
}

async function simulatedRows({ arms, seeds, scenarios }: Plan, flags: Flags): Promise<Row[]> {
  const track = findTrack(flags.track);
  const cells = scenarios.flatMap((scenario) => arms.map((arm) => ({ arm, scenario, track, laps: flags.laps })));
  const trials = cells.flatMap((cell) => seeds.map((seed) => ({ ...cell, seed })));
  const tallies = await simulate(trials, progressBar(trials.length, 'races').tick);
  return cells.map(({ arm, scenario }) => {
    const runs = tallies
      .splice(0, seeds.length)
      .map(({ tally }) => ({ tally, rttMs: nominalRttMs(scenario), paths: [simulatedPath(arm)] }));
    return rowOf(arm, runs);
  });
}

/** One race at a time, in real time, so that none loads another. */
async function measuredRows(
  { arms, seeds, players }: Plan,
  { track, laps, password }: Flags,
  url: string,
): Promise<Row[]> {
  const { measure } = await import('./live.ts');
  const { cleanup } = await import('node-datachannel');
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
      rows.push(rowOf(arm, runs));
    }
    return rows;
  } catch (error) {
    console.error();
    return await explainRefusal(error, options);
  } finally {
    cleanup();
  }
}
