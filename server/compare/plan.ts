import { basename } from 'node:path';
import { ARM_NAMES, ARMS, type ArmName } from '../../shared/lab/arms.ts';
import { listed } from '../../shared/lab/comparison/wording.ts';
import { anonymousGroup, type Group } from '../../shared/lab/group.ts';
import { describePings, linkOfPings } from '../../shared/lab/inputs/ping-log.ts';
import { type Conditions, impose, NETWORKS, type NetworkName, uniformScenario } from '../../shared/lab/scenario.ts';
import { MAX_PEERS } from '../../shared/racing/rules/setup.ts';
import { modeOf } from '../../shared/racing/topologies.ts';
import { UsageError } from '../terminal/usage.ts';
import type { GameFile } from './game-file.ts';
import { readPingLog, readScenarios, readTrace } from './input-files.ts';

/** As commander hands them over. */
export interface Flags {
  arms?: ArmName[];
  players?: number;
  seeds?: number;
  seed: number;
  track: string;
  laps?: number;
  game?: string;
  host?: string;
  inputDelay?: number;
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
  laps: number;
  /** In words. */
  network: string;
  /** One for each point of a sweep; none for a live run. */
  groups: Group[];
  /** The index of the player who was asked to host. */
  host?: number;
  /** A sentence for each arm that was left out. */
  omissions: string[];
}

const DEFAULT_PLAYERS = 8;
const DEFAULT_CONDITIONS: Conditions = { rttMs: 100, jitterMs: 10, lossPct: 2 };
const LIVE_ARMS: ArmName[] = ['server', 'p2p-predicted'];

export function planOf(flags: Flags, game: GameFile | null = null): Plan {
  const fromFiles = flags.scenario ? readScenarios(flags.scenario) : null;
  const players = fromFiles?.players.length ?? flags.players ?? game?.players ?? DEFAULT_PLAYERS;
  if (game && players !== game.players) {
    throw new UsageError(
      `${game.name} has ${game.players} players, but ${fromFiles ? 'the scenario has' : '--players asks for'} ${players}.`,
    );
  }
  const { arms, omissions } = chooseArms(flags, players, game);
  const { seeds, laps } = sizeOf(flags);
  if (flags.live)
    return { arms, players, seeds, laps, network: `real sockets to ${flags.live}`, groups: [], omissions };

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
  return {
    arms,
    players,
    seeds,
    laps,
    network: describe(flags, conditions),
    groups,
    host: hostOf(flags, base, arms),
    omissions,
  };
}

/** Eight cars on every arm are slow to race, so unless a flag says what to race, or how much, the run is short. */
function sizeOf({ arms, players, scenario, game, live, seeds, seed, laps }: Flags): Pick<Plan, 'seeds' | 'laps'> {
  const isShort = [arms, players, scenario, game, live, seeds, laps].every((flag) => flag === undefined);
  const count = seeds ?? (isShort || live ? 1 : 2);
  return { seeds: Array.from({ length: count }, (_, i) => seed + i), laps: laps ?? (isShort ? 1 : 2) };
}

/** The arms that were asked for, or else all that fit. */
function chooseArms(flags: Flags, players: number, game: GameFile | null): Pick<Plan, 'arms' | 'omissions'> {
  const whyNot = (arm: ArmName): string | undefined => {
    const { topology, path } = ARMS[arm];
    if (flags.live && (path === 'hosted' || !modeOf(topology))) return 'a live server has no such mode';
    if (topology.isMesh && players > MAX_PEERS)
      return `a peer-to-peer match has at most ${MAX_PEERS} players, not ${players}`;
    return game?.misfits[arm];
  };
  const wanted = flags.arms ?? (flags.live ? LIVE_ARMS : ARM_NAMES);
  const reasons = [...new Set(wanted.flatMap((arm) => whyNot(arm) ?? []))];
  const omissions = reasons.map(
    (reason) => `${listed(wanted.filter((arm) => whyNot(arm) === reason))} can't run, since ${reason}.`,
  );
  if (flags.arms && omissions.length > 0)
    throw new UsageError(`${omissions.join(' ')} Leave those arms out of --arms.`);
  return { arms: wanted.filter((arm) => !whyNot(arm)), omissions };
}

function hostOf({ host }: Flags, { players }: Group, arms: readonly ArmName[]): number | undefined {
  if (host === undefined) return undefined;
  if (!arms.includes('hosted')) throw new UsageError('--host is for the hosted arm. Add that to --arms.');
  const names = players.map(({ name }) => name);
  const index = names.includes(host)
    ? names.indexOf(host)
    : names.findIndex((name) => name.toLowerCase() === host.toLowerCase());
  if (index < 0) throw new UsageError(`--host names no player. The players are ${listed(names)}.`);
  return index;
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

function describe(
  { network, scenario = [], ping, sweep, inputDelay, traceUp, traceDown }: Flags,
  conditions: Conditions,
): string {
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
    inputDelay && `${inputDelay} ms input delay`,
    traceUp && `uplink ${basename(traceUp)}`,
    traceDown && `downlink ${basename(traceDown)}`,
  ];
  return parts.filter(Boolean).join(', ');
}
