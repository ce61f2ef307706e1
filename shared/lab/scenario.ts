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

export const NETWORKS = {
  lan: { about: 'one room', access: { delayMs: 0.5, jitterMs: 0.3 }, upKbps: 100_000, downKbps: 100_000, path: {} },
  broadband: { about: 'homes in one country', ...CABLE, path: { delayMs: 9, jitterMs: 1 } },
  lte: {
    about: 'phones in one country',
    access: { delayMs: 22, jitterMs: 10, lossPct: 1 },
    upKbps: 3000,
    downKbps: 10_000,
    path: { delayMs: 9, jitterMs: 1 },
  },
  intercontinental: { about: 'homes an ocean apart', ...CABLE, path: { delayMs: 84, jitterMs: 3, lossPct: 0.5 } },
  awful: {
    about: 'crowded Wi-Fi, far away',
    access: { delayMs: 60, jitterMs: 40, lossPct: 5, burstMs: 120, duplicatePct: 1, reorderPct: 2 },
    upKbps: 500,
    downKbps: 1000,
    path: { delayMs: 40, jitterMs: 5 },
  },
} satisfies Record<string, Preset>;

export type NetworkName = keyof typeof NETWORKS;

export function accessLinks(name: NetworkName | null): PlayerLinks {
  const preset: Preset | null = name && NETWORKS[name];
  return {
    up: { ...PERFECT_LINK, ...preset?.access, kbps: preset?.upKbps ?? null },
    down: { ...PERFECT_LINK, ...preset?.access, kbps: preset?.downKbps ?? null },
    server: { ...PERFECT_LINK, ...preset?.path },
  };
}

const PATH_FIGURES = ['delayMs', 'jitterMs', 'lossPct', 'burstMs', 'duplicatePct', 'reorderPct'] as const;

/** The path between two players is as long and as bad as their paths to the server are, on average. */
export function scenarioOf(players: PlayerLinks[]): Scenario {
  const between = players.map(({ server: a }) =>
    players.map(({ server: b }) => ({
      ...PERFECT_LINK,
      ...Object.fromEntries(PATH_FIGURES.map((key) => [key, (a[key] + b[key]) / 2])),
    })),
  );
  return { players, between };
}

/** Every player on the same kind of link. With no name, it is perfect. */
export function uniformScenario(name: NetworkName | null, players: number): Scenario {
  return scenarioOf(Array.from({ length: players }, () => accessLinks(name)));
}

/** End-to-end figures, which replace a scenario's own. */
export interface Conditions {
  rttMs?: number;
  /** `rttMs`, unless given. */
  peerRttMs?: number;
  jitterMs?: number;
  lossPct?: number;
  traceUp?: readonly number[];
  traceDown?: readonly number[];
}

/**
 * Changes a scenario in place, even during a race. Delay, jitter and loss move from the access links to the paths, so
 * that a packet between two players meets them once, just as one to the server does.
 */
export function impose(scenario: Scenario, conditions: Conditions): Scenario {
  const { rttMs, peerRttMs = rttMs, jitterMs, lossPct, traceUp, traceDown } = conditions;
  const { players, between } = scenario;
  const access = players.flatMap(({ up, down }) => [up, down]);
  const paths = [...players.map(({ server }) => server), ...between.flat()];
  if (jitterMs !== undefined)
    for (const link of [...access, ...paths]) link.jitterMs = paths.includes(link) ? jitterMs : 0;
  if (lossPct !== undefined)
    for (const link of [...access, ...paths]) link.lossPct = paths.includes(link) ? lossPct : 0;
  for (const { up, down } of players) {
    if (traceUp) up.trace = traceUp;
    if (traceDown) down.trace = traceDown;
  }
  if (peerRttMs === undefined) return scenario;
  for (const { up, down, server } of players) {
    const ownRttMs = rttMs ?? up.delayMs + down.delayMs + 2 * server.delayMs;
    // A link can't be quicker than instant, so one with no delay for its jitter to take from would add some.
    for (const link of [up, down]) link.delayMs = Math.min(link.delayMs, link.jitterMs, ownRttMs / 4, peerRttMs / 4);
    server.delayMs = (ownRttMs - up.delayMs - down.delayMs) / 2;
  }
  for (const [from, row] of between.entries()) {
    for (const [to, path] of row.entries()) {
      path.delayMs = peerRttMs / 2 - players[from].up.delayMs - players[to].down.delayMs;
    }
  }
  return scenario;
}
