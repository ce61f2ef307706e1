// What the page and its worker say to each other: one request for each frame, and one reply.
import type { Metrics } from '../../shared/lab/tally.ts';
import type { Input } from '../../shared/racing/sim/input.ts';
import type { PaneView } from './arm-runner.ts';
import type { LabSettings, Pair } from './settings.ts';

/** The meters are read this often, in virtual time. */
export const READING_MS = 250;
/** The figures under each race cover this long, so that they stand still enough to be read. */
export const STEADY_MS = 5000;

/** Sent whole with every request. The worker finds what has changed. */
export interface ExperimentOptions {
  settings: LabSettings;
  /** A change starts both races again. */
  restarts: number;
  /** Whether the visitor drives, in place of the bot. */
  driven: Pair<boolean>;
}

export interface StepRequest extends ExperimentOptions {
  /** How much virtual time to run. */
  stepMs: number;
  /** The visitor's controls, each for an equal share of the step. At least one. */
  inputs: readonly Input[];
}

export interface Reading {
  recent: Metrics;
  steady: Metrics;
}

/** Both are by pane. */
export interface StepReply {
  views: (PaneView | null)[];
  /** Null between readings. */
  readings: Reading[] | null;
}
