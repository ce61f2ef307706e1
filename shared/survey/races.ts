import { DEFAULT_MATCH_HOURS, makeReport } from '../lab/comparison/make-report.ts';
import { planComparison } from '../lab/comparison/plan.ts';
import type { Report } from '../lab/comparison/report.ts';
import { parseScenario } from '../lab/inputs/scenario-text.ts';
import type { TrialResult } from '../lab/trial.ts';
import { RACING_TERMS } from '../racing/lab/terms.ts';
import type { RaceTrial } from '../racing/lab/virtual-race.ts';
import { BUILT_IN_TRACKS } from '../racing/track/circuits.ts';
import { SCENARIO_FILE, SURVEY_LAPS, SURVEY_TRACK, type SurveyPlan } from './scenario.ts';

export interface SurveyRaces {
  trials: RaceTrial[];
  /** Takes a result for each trial, in their order. */
  reportOf(results: readonly TrialResult[]): Report;
}

/** The races are planned from the file's own text, so the file gives what the page showed. */
export function racesOf({ scenario, arms, seeds, omissions }: SurveyPlan): SurveyRaces {
  const [track] = BUILT_IN_TRACKS.filter(({ name }) => name === SURVEY_TRACK);
  const { trials, rowsOf } = planComparison(parseScenario(scenario, SCENARIO_FILE), arms, seeds);
  const context = {
    source: 'simulated' as const,
    network: SCENARIO_FILE,
    track: SURVEY_TRACK,
    laps: SURVEY_LAPS,
    seeds,
    game: RACING_TERMS,
    matchHoursPerMonth: DEFAULT_MATCH_HOURS,
    notes: omissions,
  };
  return {
    trials: trials.map((trial) => ({ ...trial, track, laps: SURVEY_LAPS })),
    reportOf: (results) => makeReport(context, [rowsOf(results)]),
  };
}
