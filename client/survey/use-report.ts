import { useEffect, useState } from 'preact/hooks';
import type { Report } from '../../shared/lab/comparison/report.ts';
import type { TrialResult } from '../../shared/lab/trial.ts';
import { racesOf } from '../../shared/survey/races.ts';
import type { SurveyPlan } from '../../shared/survey/scenario.ts';

/** Each worker compiles the simulation afresh, so more than this gain little on so few races. */
const MAX_WORKERS = 4;

interface Simulation {
  racesDone: number;
  report?: Report;
  failure?: Error;
}

/** Simulates the plan's races in workers. They stop when the caller is unmounted, so they never disturb a new run. */
export function useReport(plan: SurveyPlan): Simulation {
  const [simulation, setSimulation] = useState<Simulation>({ racesDone: 0 });
  useEffect(() => {
    const { trials, reportOf } = racesOf(plan);
    const queue = trials.entries();
    const results: TrialResult[] = [];
    let racesDone = 0;

    const runNext = (worker: Worker) => {
      const { value } = queue.next();
      if (!value) return worker.terminate();
      const [index, trial] = value;
      worker.onmessage = ({ data }: MessageEvent<TrialResult>) => {
        results[index] = data;
        racesDone++;
        setSimulation({ racesDone, report: racesDone === trials.length ? reportOf(results) : undefined });
        runNext(worker);
      };
      worker.postMessage(trial);
    };
    // One core is left to the page.
    const length = Math.min(Math.max(navigator.hardwareConcurrency - 1, 1), MAX_WORKERS);
    const workers = Array.from(
      { length },
      () => new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' }),
    );
    const stop = () => {
      for (const worker of workers) worker.terminate();
    };
    for (const worker of workers) {
      worker.onerror = ({ message }) => {
        stop();
        const failure = new Error(`The simulation stopped: ${message ?? 'it could not be loaded'}. Reload the page.`);
        setSimulation({ racesDone, failure });
      };
      runNext(worker);
    }
    return stop;
  }, [plan]);
  return simulation;
}
