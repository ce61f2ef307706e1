import { basename } from 'node:path';
import { ARM_NAMES, ARMS, type ArmName } from '../../shared/lab/arms.ts';
import {
  type Conditions,
  impose,
  NETWORKS,
  type NetworkName,
  type Scenario,
  uniformScenario,
} from '../../shared/lab/scenario.ts';
import { MAX_PEERS } from '../../shared/racing/rules/setup.ts';
import { UsageError } from '../terminal/usage.ts';
import { readScenario } from './scenario-file.ts';
import { readTrace } from './trace-file.ts';

/** As commander hands them over. */
export interface Flags {
  arms?: ArmName[];
  players?: number;
  seeds?: number;
  seed: number;
  track: string;
  laps: number;
  network?: NetworkName;
  scenario?: string;
  rtt?: number;
  peerRtt?: number;
  jitter?: number;
  loss?: number;
  traceUp?: string;
  traceDown?: string;
  sweep?: number[];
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
  scenarios: Scenario[];
}

const DEFAULT_PLAYERS = 8;
const DEFAULT_CONDITIONS: Conditions = { rttMs: 100, jitterMs: 10, lossPct: 2 };
const LIVE_ARMS: ArmName[] = ['server', 'p2p-predicted'];

export function planOf(flags: Flags): Plan {
  const fromFile = flags.scenario === undefined ? null : readScenario(flags.scenario);
  const players = fromFile?.players.length ?? flags.players ?? DEFAULT_PLAYERS;
  const fits = (arm: ArmName) => ARMS[arm].mode === 'server' || players <= MAX_PEERS;
  const arms = flags.arms ?? (flags.live ? LIVE_ARMS : ARM_NAMES).filter(fits);
  if (!arms.every(fits)) {
    throw new UsageError(
      `A peer-to-peer race has at most ${MAX_PEERS} players, not ${players}. Leave those arms out of --arms.`,
    );
  }
  const seeds = Array.from({ length: flags.seeds ?? (flags.live ? 1 : 2) }, (_, i) => flags.seed + i);
  if (flags.live) return { arms, players, seeds, network: `real sockets to ${flags.live}`, scenarios: [] };

  const defaults = fromFile || flags.network ? {} : DEFAULT_CONDITIONS;
  const conditions = {
    rttMs: flags.sweep ? undefined : (flags.rtt ?? defaults.rttMs),
    peerRttMs: flags.peerRtt,
    jitterMs: flags.jitter ?? defaults.jitterMs,
    lossPct: flags.loss ?? defaults.lossPct,
    traceUp: flags.traceUp === undefined ? undefined : readTrace(flags.traceUp),
    traceDown: flags.traceDown === undefined ? undefined : readTrace(flags.traceDown),
  };
  const base = fromFile ?? uniformScenario(flags.network ?? null, players);
  const scenarios = (flags.sweep ?? [conditions.rttMs]).map((rttMs) =>
    impose(structuredClone(base), { ...conditions, rttMs }),
  );
  return { arms, players, seeds, network: describe(flags, conditions), scenarios };
}

function describe({ network, scenario, sweep, traceUp, traceDown }: Flags, conditions: Conditions): string {
  const { rttMs, peerRttMs, jitterMs, lossPct } = conditions;
  const parts = [
    network && `${network} (${NETWORKS[network].about})`,
    scenario && basename(scenario),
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

/** The mean round trip to the server that a scenario's delays add up to. */
export function nominalRttMs({ players }: Scenario): number {
  const totalMs = players.reduce(
    (sum, { up, down, server }) => sum + up.delayMs + down.delayMs + 2 * server.delayMs,
    0,
  );
  return Number((totalMs / players.length).toFixed(1));
}
