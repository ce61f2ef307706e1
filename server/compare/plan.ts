import { basename } from 'node:path';
import { ARM_NAMES, ARMS, type ArmName } from '../../shared/lab/arms.ts';
import { anonymousGroup, type Group } from '../../shared/lab/group.ts';
import { describePings, linkOfPings } from '../../shared/lab/inputs/ping-log.ts';
import { type Conditions, impose, NETWORKS, type NetworkName, uniformScenario } from '../../shared/lab/scenario.ts';
import { MAX_PEERS } from '../../shared/racing/rules/setup.ts';
import { UsageError } from '../terminal/usage.ts';
import { readPingLog, readScenarios, readTrace } from './input-files.ts';

/** As commander hands them over. */
export interface Flags {
  arms?: ArmName[];
  players?: number;
  seeds?: number;
  seed: number;
  track: string;
  laps: number;
  network?: NetworkName;
  scenario?: string[];
  ping?: string;
  rtt?: number;
  peerRtt?: number;
  jitter?: number;
  loss?: number;
  traceUp?: string;
  traceDown?: string;
  sweep?: number[];
  matchHours: number;
  live?: string;
  password?: string;
  json?: true;
  csv?: true;
  html?: string;
}

export interface Plan {
  arms: ArmName[];
  players: number;
  seeds: number[];
  /** In words. */
  network: string;
  /** One for each point of a sweep; none for a live run. */
  groups: Group[];
}

const DEFAULT_PLAYERS = 8;
const DEFAULT_CONDITIONS: Conditions = { rttMs: 100, jitterMs: 10, lossPct: 2 };
const LIVE_ARMS: ArmName[] = ['server', 'p2p-predicted'];

export function planOf(flags: Flags): Plan {
  const fromFiles = flags.scenario ? readScenarios(flags.scenario) : null;
  const players = fromFiles?.players.length ?? flags.players ?? DEFAULT_PLAYERS;
  const fits = (arm: ArmName) => !ARMS[arm].topology.isMesh || players <= MAX_PEERS;
  const arms = flags.arms ?? (flags.live ? LIVE_ARMS : ARM_NAMES).filter(fits);
  if (!arms.every(fits)) {
    throw new UsageError(
      `A peer-to-peer race has at most ${MAX_PEERS} players, not ${players}. Leave those arms out of --arms.`,
    );
  }
  const seeds = Array.from({ length: flags.seeds ?? (flags.live ? 1 : 2) }, (_, i) => flags.seed + i);
  if (flags.live) return { arms, players, seeds, network: `real sockets to ${flags.live}`, groups: [] };

  const defaults = fromFiles || flags.network || flags.ping ? {} : DEFAULT_CONDITIONS;
  const conditions = {
    rttMs: flags.sweep ? undefined : (flags.rtt ?? defaults.rttMs),
    peerRttMs: flags.peerRtt,
    jitterMs: flags.jitter ?? defaults.jitterMs,
    lossPct: flags.loss ?? defaults.lossPct,
    traceUp: flags.traceUp === undefined ? undefined : readTrace(flags.traceUp),
    traceDown: flags.traceDown === undefined ? undefined : readTrace(flags.traceDown),
  };
  const base = fromFiles ?? uniformGroup(flags, players);
  const groups = (flags.sweep ?? [conditions.rttMs]).map((rttMs) => imposedOn(base, { ...conditions, rttMs }));
  return { arms, players, seeds, network: describe(flags, conditions), groups };
}

function uniformGroup({ network, ping }: Flags, players: number): Group {
  const group = anonymousGroup(uniformScenario(network ?? null, players), network ? [network] : []);
  if (ping === undefined) return group;
  const log = readPingLog(ping);
  const { delayMs, jitterSamplesMs, lossPct } = linkOfPings(log);
  impose(group.candidates[0].scenario, { rttMs: 2 * delayMs, jitterSamplesMs, lossPct });
  return { ...group, notes: [describePings(basename(ping), log)] };
}

function imposedOn({ players, candidates, notes }: Group, conditions: Conditions): Group {
  const replacesDelays = conditions.rttMs !== undefined;
  if (replacesDelays && candidates.length > 1)
    throw new UsageError('--rtt and --sweep would put every candidate server equally far away. Give only one server.');
  return {
    players,
    candidates: candidates.map(({ server, file, scenario }) => ({
      server: replacesDelays ? null : server,
      file,
      scenario: impose(structuredClone(scenario), conditions),
    })),
    notes: replacesDelays ? [] : notes,
  };
}

function describe({ network, scenario = [], ping, sweep, traceUp, traceDown }: Flags, conditions: Conditions): string {
  const { rttMs, peerRttMs, jitterMs, lossPct } = conditions;
  const parts = [
    network && `${network} (${NETWORKS[network].about})`,
    ...scenario.map((path) => basename(path)),
    ping && basename(ping),
    sweep && `round trips of ${sweep.join(', ')} ms`,
    rttMs !== undefined && `${rttMs} ms round trip`,
    peerRttMs !== undefined && `${peerRttMs} ms between players`,
    jitterMs !== undefined && `±${jitterMs} ms jitter`,
    lossPct !== undefined && `${lossPct}% loss`,
    traceUp && `uplink ${basename(traceUp)}`,
    traceDown && `downlink ${basename(traceDown)}`,
  ];
  return parts.filter(Boolean).join(', ');
}
