// Which races a comparison runs, and how their results pool into rows.
import { ARMS, type ArmName } from '../arms.ts';
import { meanKbps } from '../bottleneck.ts';
import type { Group, Player } from '../group.ts';
import { earliestMs, type LinkSpec } from '../link.ts';
import { directRttMs, type PlayerLinks, type Scenario, serverRttMs } from '../scenario.ts';
import { metricsOf, poolTallies } from '../tally.ts';
import type { TrialResult } from '../trial.ts';
import { FIGURES, figureOf, type PlayerInfo, type Row } from './report.ts';
import { written } from './wording.ts';

/** What a row is about, before any race is run. */
export interface Subject extends Pick<Row, 'arm' | 'path' | 'server' | 'scenario'> {
  players: PlayerInfo[];
}

export interface PlannedTrial {
  arm: ArmName;
  scenario: Scenario;
  seed: number;
}

export interface ComparisonPlan {
  /** To be run in any order, on any thread. */
  trials: PlannedTrial[];
  /** Takes a result for each trial, in the order of `trials`. */
  rowsOf(results: readonly TrialResult[]): Row[];
}

/** An arm that needs a server runs once for each candidate, and any other once for each set of direct paths. */
export function planComparison(group: Group, arms: readonly ArmName[], seeds: readonly number[]): ComparisonPlan {
  const { candidates } = group;
  const cells = arms.flatMap((arm) => {
    const { needsServer } = ARMS[arm].approach;
    return candidates
      .filter(({ file }, index) => needsServer || candidates.findIndex((other) => other.file === file) === index)
      .map(({ server, file, scenario }) => {
        const players = group.players.map((player, index) => playerInfo(player, index, scenario));
        const where = needsServer ? { server, scenario: null } : { server: null, scenario: file };
        return { scenario, subject: { arm, path: intendedPath(arm), ...where, players } };
      });
  });
  return {
    trials: cells.flatMap(({ subject, scenario }) => seeds.map((seed) => ({ arm: subject.arm, scenario, seed }))),
    rowsOf: (results) =>
      cells.map(({ subject }, index) =>
        rowOf(subject, results.slice(index * seeds.length, (index + 1) * seeds.length)),
      ),
  };
}

export function intendedPath(arm: ArmName): string {
  const { approach, path } = ARMS[arm];
  if (!approach.needsServer) return 'direct';
  return path === 'relay' ? 'relayed' : path;
}

/** Pools every sample of a row's races. */
export function rowOf({ players, ...subject }: Subject, results: readonly TrialResult[]): Row {
  const bySeed = results.map(({ tally }) => metricsOf(tally));
  const spread: Row['spread'] = {};
  for (const figure of FIGURES) {
    const values = bySeed.map((metrics) => figureOf(metrics, figure)).filter((value) => value !== null);
    if (values.length > 0) spread[figure] = { min: Math.min(...values), max: Math.max(...values) };
  }
  const tripsMs = players.map(({ rttMs }) => rttMs).filter((rttMs) => rttMs !== null);
  const [{ host }] = results;
  return {
    ...subject,
    rttMs: toTenths(tripsMs.reduce((sum, rttMs) => sum + rttMs, 0) / Math.max(tripsMs.length, 1)),
    host: host === null ? null : players[host].name,
    unfinishedRaces: results.filter(({ ended }) => !ended).length,
    desyncs: results.reduce((sum, { desyncs }) => sum + desyncs, 0),
    ...metricsOf(poolTallies(results.map(({ tally }) => tally))),
    spread,
    byPlayer: players.map((player, index) => ({
      ...player,
      ...metricsOf(poolTallies(results.map(({ byPlayer }) => byPlayer[index]))),
    })),
  };
}

export const toTenths = (value: number): number => Number(value.toFixed(1));

function playerInfo({ name, place, sources }: Player, index: number, scenario: Scenario): PlayerInfo {
  const links = scenario.players[index];
  const others = [...scenario.players.keys()].filter((other) => other !== index);
  return {
    name,
    place,
    link: [...sources, ...describeLinks(links)].join(', '),
    rttMs: toTenths(serverRttMs(links)),
    peerRttMs:
      others.length > 0 ? toTenths(Math.max(...others.map((other) => directRttMs(scenario, index, other)))) : null,
  };
}

/** What a packet meets on its way to the server, and from it: once if they are alike. */
function describeLinks({ up, down, server }: PlayerLinks): string[] {
  const eachWay = (figure: (link: LinkSpec) => string) => [...new Set([up, down].map(figure))].join(' / ');
  const mbps = ({ kbps, trace }: LinkSpec) =>
    trace ? written(meanKbps(trace) / 1000) : kbps === null ? 'any' : written(kbps / 1000);
  const isMeasured = [up, down, server].some(({ jitterSamplesMs }) => jitterSamplesMs);
  return [
    isMeasured ? 'measured jitter' : `±${eachWay((link) => written(earliestMs(link) + earliestMs(server)))} ms`,
    `${eachWay(({ lossPct }) => written(lossPct + server.lossPct - (lossPct * server.lossPct) / 100))}% loss`,
    ...(eachWay(mbps) === 'any' ? [] : [`${eachWay(mbps)} Mbit/s`]),
  ];
}
