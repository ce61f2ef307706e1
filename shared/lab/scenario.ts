import type { Trace } from './bottleneck.ts';
import { type LinkSpec, PERFECT_LINK } from './link.ts';

/**
 * A whole network. A packet crosses its sender's access link, a path, and its receiver's access link; the server's
 * own access is perfect. Each direction of each path fails by itself.
 */
export interface Scenario {
  players: PlayerLinks[];
  /** The path between two players, by their indexes. */
  between: LinkSpec[][];
}

export interface PlayerLinks {
  up: LinkSpec;
  down: LinkSpec;
  /** The path to the server. */
  server: LinkSpec;
}

interface Preset {
  about: string;
  access: Partial<LinkSpec>;
  upKbps: number;
  downKbps: number;
  path: Partial<LinkSpec>;
}

const CABLE = { access: { delayMs: 6, jitterMs: 2, lossPct: 0.1 }, upKbps: 10_000, downKbps: 50_000 };
const DOMESTIC = { delayMs: 9, jitterMs: 1 };

export const NETWORKS = {
  lan: { about: 'one room', access: { delayMs: 0.5, jitterMs: 0.3 }, upKbps: 100_000, downKbps: 100_000, path: {} },
  broadband: { about: 'homes in one country', ...CABLE, path: DOMESTIC },
  lte: {
    about: 'phones in one country',
    access: { delayMs: 22, jitterMs: 10, lossPct: 1 },
    upKbps: 3000,
    downKbps: 10_000,
    path: DOMESTIC,
  },
  intercontinental: { about: 'homes an ocean apart', ...CABLE, path: { delayMs: 84, jitterMs: 3, lossPct: 0.5 } },
  awful: {
    about: 'crowded Wi-Fi, far away',
    access: { delayMs: 60, jitterMs: 40, lossPct: 5, burstMs: 120, duplicatePct: 1, reorderPct: 2 },
    upKbps: 500,
    downKbps: 1000,
    path: { delayMs: 40, jitterMs: 5 },
  },
  fibre: {
    about: 'wired to fibre, in one country',
    access: { delayMs: 2, jitterMs: 0.5 },
    upKbps: 100_000,
    downKbps: 300_000,
    path: DOMESTIC,
  },
  cable: {
    about: 'wired to a cable modem, in one country',
    access: { delayMs: 8, jitterMs: 3, lossPct: 0.1 },
    upKbps: 10_000,
    downKbps: 100_000,
    path: DOMESTIC,
  },
  wifi: {
    about: 'on Wi-Fi at home, in one country',
    access: { delayMs: 10, jitterMs: 6, lossPct: 1 },
    upKbps: 10_000,
    downKbps: 40_000,
    path: DOMESTIC,
  },
  '5g': {
    about: '5G phones in one country',
    access: { delayMs: 12, jitterMs: 5, lossPct: 0.3 },
    upKbps: 15_000,
    downKbps: 100_000,
    path: DOMESTIC,
  },
} satisfies Record<string, Preset>;

export type NetworkName = keyof typeof NETWORKS;

export const NETWORK_NAMES = Object.keys(NETWORKS) as NetworkName[];

/** The most that a flag or a file may ask for, end to end. */
export const MAX_RTT_MS = 2000;
export const MAX_JITTER_MS = 500;
export const MAX_LOSS_PCT = 50;
export const MAX_BURST_MS = 10_000;

export function accessLinks(name: NetworkName | null): PlayerLinks {
  const preset: Preset | null = name && NETWORKS[name];
  return {
    up: { ...PERFECT_LINK, ...preset?.access, kbps: preset?.upKbps ?? null },
    down: { ...PERFECT_LINK, ...preset?.access, kbps: preset?.downKbps ?? null },
    server: { ...PERFECT_LINK, ...preset?.path },
  };
}

const PATH_FIGURES = ['delayMs', 'jitterMs', 'lossPct', 'burstMs', 'duplicatePct', 'reorderPct'] as const;

/** Every sample of both, or of the one that was measured. */
function pooledSamples(a: readonly number[] | null, b: readonly number[] | null): readonly number[] | null {
  return a && b && a !== b ? [...a, ...b].sort((x, y) => x - y) : (a ?? b);
}

/** The path between two players is as long and as bad as their paths to the server are, on average. */
export function scenarioOf(players: PlayerLinks[]): Scenario {
  const between = players.map(({ server: a }) =>
    players.map(({ server: b }) => ({
      ...PERFECT_LINK,
      ...Object.fromEntries(PATH_FIGURES.map((key) => [key, (a[key] + b[key]) / 2])),
      jitterSamplesMs: pooledSamples(a.jitterSamplesMs, b.jitterSamplesMs),
    })),
  );
  return { players, between };
}

/** Every player on the same kind of link. With no name, it is perfect. */
export function uniformScenario(name: NetworkName | null, players: number): Scenario {
  return scenarioOf(Array.from({ length: players }, () => accessLinks(name)));
}

/** What a player's delays to the server and back add up to. */
export function serverRttMs({ up, down, server }: PlayerLinks): number {
  return up.delayMs + down.delayMs + 2 * server.delayMs;
}

/** The same between two players, by their indexes. */
export function directRttMs({ players, between }: Scenario, a: number, b: number): number {
  const oneWayMs = (from: number, to: number) =>
    players[from].up.delayMs + between[from][to].delayMs + players[to].down.delayMs;
  return oneWayMs(a, b) + oneWayMs(b, a);
}

/** End-to-end figures, which replace a scenario's own. */
export interface Conditions {
  rttMs?: number;
  /** `rttMs`, unless given. */
  peerRttMs?: number;
  jitterMs?: number;
  /** Unless `jitterMs` is given. */
  jitterSamplesMs?: readonly number[];
  lossPct?: number;
  traceUp?: Trace;
  traceDown?: Trace;
}

const NO_JITTER = { jitterMs: 0, jitterSamplesMs: null };

/**
 * Changes a scenario in place, even during a race. Delay, jitter and loss move from the access links to the paths, so
 * that a packet between two players meets them once, just as one to the server does.
 */
export function impose(scenario: Scenario, conditions: Conditions): Scenario {
  const { rttMs, peerRttMs = rttMs, jitterMs, jitterSamplesMs, lossPct, traceUp, traceDown } = conditions;
  const { players, between } = scenario;
  const access = players.flatMap(({ up, down }) => [up, down]);
  const paths = [...players.map(({ server }) => server), ...between.flat()];
  const moveToPaths = (figures: Partial<LinkSpec>, none: Partial<LinkSpec>) => {
    for (const link of access) Object.assign(link, none);
    for (const link of paths) Object.assign(link, none, figures);
  };
  if (jitterMs !== undefined) moveToPaths({ jitterMs }, NO_JITTER);
  else if (jitterSamplesMs) moveToPaths({ jitterSamplesMs }, NO_JITTER);
  if (lossPct !== undefined) moveToPaths({ lossPct }, { lossPct: 0 });
  for (const { up, down } of players) {
    if (traceUp) up.trace = traceUp;
    if (traceDown) down.trace = traceDown;
  }
  if (peerRttMs === undefined) return scenario;
  for (const player of players) {
    player.server.delayMs = (rttMs ?? serverRttMs(player)) / 2;
    player.up.delayMs = 0;
    player.down.delayMs = 0;
  }
  for (const path of between.flat()) path.delayMs = peerRttMs / 2;
  return scenario;
}
