import type { ArmName } from '../../shared/lab/arms.ts';
import {
  type Metrics,
  metricsOf,
  poolTallies,
  RATE_METRICS,
  SPREAD_METRICS,
  type Tally,
} from '../../shared/lab/tally.ts';

/** One race, simulated or measured. */
export interface Run {
  tally: Tally;
  rttMs: number;
  paths: string[];
}

export interface Range {
  min: number;
  max: number;
}

export interface Row extends Metrics {
  arm: ArmName;
  /** `udp` or `ws` to a server; `direct` or `relayed` between peers. A mix is joined by `+`. */
  path: string;
  /** The mean round trip to the server: as set in a simulation, and as found in a live run. */
  rttMs: number;
  /** The least and greatest that any one seed gave, by figure: `opponentErrorM.p99`, `frozenFramePct`. */
  spread: Record<string, Range>;
}

export interface Report {
  source: 'simulated' | 'measured';
  network: string;
  track: string;
  laps: number;
  players: number;
  seeds: number[];
  /** In a sweep, every arm once for each round trip. */
  arms: Row[];
  verdict: string[];
}

export const FIGURES = [
  ...SPREAD_METRICS.flatMap((metric) => (['p50', 'p95', 'p99'] as const).map((rank) => `${metric}.${rank}` as const)),
  ...RATE_METRICS,
];
export type Figure = (typeof FIGURES)[number];

export function figureOf(metrics: Metrics, figure: Figure): number | null {
  const [metric, rank] = figure.split('.') as [Exclude<keyof Metrics, 'contacts'>, 'p50' | 'p95' | 'p99'];
  const value = metrics[metric];
  return typeof value === 'number' || value === null ? value : value[rank];
}

/** Pools every sample of an arm's runs. */
export function rowOf(arm: ArmName, runs: readonly Run[]): Row {
  const bySeed = runs.map(({ tally }) => metricsOf(tally));
  const spread: Row['spread'] = {};
  for (const figure of FIGURES) {
    const values = bySeed.map((metrics) => figureOf(metrics, figure)).filter((value) => value !== null);
    if (values.length > 0) spread[figure] = { min: Math.min(...values), max: Math.max(...values) };
  }
  return {
    arm,
    path: [...new Set(runs.flatMap(({ paths }) => paths))].sort().join('+'),
    rttMs: Number((runs.reduce((sum, { rttMs }) => sum + rttMs, 0) / runs.length).toFixed(1)),
    ...metricsOf(poolTallies(runs.map(({ tally }) => tally))),
    spread,
  };
}

/** The rows of each point of a sweep, or of the one run. */
export function groupsOf(rows: readonly Row[]): Row[][] {
  const size = new Set(rows.map(({ arm }) => arm)).size;
  return Array.from({ length: rows.length / size }, (_, index) => rows.slice(index * size, (index + 1) * size));
}
