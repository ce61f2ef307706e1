// The report of a comparison, as `--json` prints it. An arm is a netcode configuration under test.
import type { ArmName } from '../arms.ts';
import { type Metrics, RATE_METRICS, SPREAD_METRICS } from '../tally.ts';

/** What the verdict needs to know of a game. */
export interface GameTerms {
  name: string;
  /** The error in an opponent's drawn place that players would notice. */
  toleranceM: number;
  /** What a player controls, in the singular: `car`. */
  body: string;
}

export interface Range {
  min: number;
  max: number;
}

export interface PlayerInfo {
  name: string;
  place: string | null;
  /** In words. */
  link: string;
  /** To the row's server. Null if it could not be measured. */
  rttMs: number | null;
  /** To the farthest other player, by the direct path. Null where that is not known. */
  peerRttMs: number | null;
}

export type PlayerRow = PlayerInfo & Metrics;

/** One arm with one server, pooled over its seeds. */
export interface Row extends Metrics {
  arm: ArmName;
  /** `udp` or `ws` to a server; `direct` or `relayed` between players. A mix is joined by `+`. */
  path: string;
  /** The mean round trip to the server: as set in a simulation, and as found in a live run. */
  rttMs: number;
  /** The candidate server, where the arm uses one and it has a name. */
  server: string | null;
  /** The scenario file, where the arm uses no server and several files give different direct paths. */
  scenario: string | null;
  /** The player whose machine ran the authority, if one did. */
  host: string | null;
  /** Races that were given up before every player had the results. */
  unfinishedRaces: number;
  /** Times that a player's checksum differed from another machine's. */
  desyncs: number;
  /** The least and greatest that any one seed gave, by figure: `opponentErrorM.p99`, `frozenFramePct`. */
  spread: Record<string, Range>;
  /** In the scenario's order. */
  byPlayer: PlayerRow[];
}

export interface JudgedRow extends Row {
  /** Whether it is the best row of its point. */
  recommended: boolean;
  worstPlayer: string;
  /** Whether every race ended, no peers went out of step, and every player was within every limit. */
  goodEnough: boolean;
  serverGbPerMatchHour: number | null;
  serverGbPerMonth: number | null;
}

export type Recommendation = Pick<JudgedRow, 'arm' | 'server' | 'worstPlayer' | 'goodEnough'>;

export interface Report {
  source: 'simulated' | 'measured';
  /** In words. */
  network: string;
  /** Both are null for a game other than racing. */
  track: string | null;
  laps: number | null;
  players: number;
  seeds: number[];
  game: GameTerms;
  matchHoursPerMonth: number;
  /** In a sweep, every arm once for each round trip. */
  arms: JudgedRow[];
  /** The best row, even if it is not good enough. Null in a sweep, and where no screen showed an opponent. */
  recommended: Recommendation | null;
  sweep: { rttMs: number; recommended: Recommendation | null }[] | null;
  /** Sentences, with the recommendation first. A sweep has one for each round trip. */
  verdict: string[];
  /** What the figures assume. */
  notes: string[];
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

/** The rows of each point of a sweep, or of the one run. */
export function rowsByPoint({ arms, sweep }: Report): JudgedRow[][] {
  const size = arms.length / (sweep?.length ?? 1);
  return Array.from({ length: sweep?.length ?? 1 }, (_, index) => arms.slice(index * size, (index + 1) * size));
}

/** Tells a row from the others of its point. */
export function labelOf({ arm, server, scenario }: Row): string {
  const where = server ?? scenario;
  return where === null ? arm : `${arm} (${where})`;
}
