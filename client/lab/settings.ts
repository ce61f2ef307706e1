// What an experiment is made of, and the link that holds it.
import { ARM_NAMES, type ArmName } from '../../shared/lab/arms.ts';
import { playerNames } from '../../shared/lab/group.ts';
import { impose, NETWORK_NAMES, type NetworkName, type Scenario, uniformScenario } from '../../shared/lab/scenario.ts';
import { MAX_INPUT_DELAY_MS } from '../../shared/lab/virtual-match.ts';
import { clamp } from '../../shared/math/scalar.ts';
import { BUILT_IN_TRACKS } from '../../shared/racing/track/circuits.ts';
import type { TrackSource } from '../../shared/racing/track/track.ts';

/** Enough for traffic, and few enough for a phone to simulate every player's machine twice. */
export const PLAYERS = 6;
/** Near the back of the grid, where there are rivals to look at. */
export const OWN_SLOT = 4;
/** Whose machine runs the authority under the `hosted` arm, as a slot. All links are alike, so any rival will do. */
export const HOST_SLOTS = { rival: 0, you: OWN_SLOT };
const HOSTS = Object.keys(HOST_SLOTS) as (keyof typeof HOST_SLOTS)[];
export const LAPS = 3;
export const MAX_SEED = 999_999;

/** The sliders. Each is named in a link as its flag is in `chicane compare`. */
export const NETWORK_SLIDERS = [
  { key: 'rttMs', flag: 'rtt', label: 'Server round trip', unit: 'ms', max: 500, step: 5 },
  { key: 'peerRttMs', flag: 'peer-rtt', label: 'Peer round trip', unit: 'ms', max: 500, step: 5 },
  { key: 'jitterMs', flag: 'jitter', label: 'Jitter, each way', unit: 'ms', max: 100, step: 1 },
  { key: 'lossPct', flag: 'loss', label: 'Loss, each way', unit: '%', max: 25, step: 0.5 },
] as const;

type NetworkFigures = Record<(typeof NETWORK_SLIDERS)[number]['key'], number>;
/** A value for the left pane, and one for the right. */
export type Pair<Value> = readonly [Value, Value];

export interface LabSettings {
  arms: Pair<ArmName>;
  network: NetworkName | NetworkFigures;
  inputDelayMs: number;
  host: keyof typeof HOST_SLOTS;
  track: string;
  seed: number;
}

export const DEFAULT_SETTINGS: LabSettings = {
  // Each mode as the game plays it.
  arms: ['server', 'p2p-predicted'],
  network: { rttMs: 100, peerRttMs: 100, jitterMs: 10, lossPct: 2 },
  inputDelayMs: 0,
  host: 'rival',
  track: BUILT_IN_TRACKS[0].name,
  seed: 1,
};

export function trackNamed(name: string): TrackSource {
  return BUILT_IN_TRACKS.find((track) => track.name === name) ?? BUILT_IN_TRACKS[0];
}

export function scenarioFor(network: LabSettings['network']): Scenario {
  if (typeof network === 'string') return uniformScenario(network, PLAYERS);
  return impose(uniformScenario(null, PLAYERS), network);
}

/** Where the sliders stand. For a named network, that is what its links add up to on the way to the server. */
export function figuresOf(network: LabSettings['network']): NetworkFigures {
  if (typeof network !== 'string') return network;
  const { players, between } = scenarioFor(network);
  const { up, down, server } = players[0];
  return {
    rttMs: up.delayMs + down.delayMs + 2 * server.delayMs,
    peerRttMs: 2 * (up.delayMs + between[0][1].delayMs + down.delayMs),
    jitterMs: up.jitterMs + server.jitterMs,
    lossPct: up.lossPct + server.lossPct,
  };
}

function networkFlags(network: LabSettings['network']): string[][] {
  return typeof network === 'string'
    ? [['network', network]]
    : NETWORK_SLIDERS.map(({ flag, key }) => [flag, `${network[key]}`]);
}

function flagsOf({ arms, network, inputDelayMs, track, seed }: LabSettings): string[][] {
  return [
    ['arms', arms.join()],
    ...networkFlags(network),
    ['input-delay', `${inputDelayMs}`],
    ['track', track],
    ['seed', `${seed}`],
  ];
}

/** No value needs escaping, so the link stays readable. */
export function toQuery(settings: LabSettings): string {
  const flags = [...flagsOf(settings), ['host', settings.host]];
  return `?${flags.map((flag) => flag.join('=')).join('&')}`;
}

/**
 * The command that measures the same arms on the same network, over whole races. It runs in a checkout, and where the
 * package is installed: in neither is `chicane` on the path.
 */
export function toCommand(settings: LabSettings): string {
  const flags = flagsOf(settings).map(([flag, value]) => `--${flag} ${value}`);
  const names = playerNames(Array.from({ length: PLAYERS }));
  // The command refuses a host unless an arm has one.
  if (settings.arms.includes('hosted')) flags.push(`--host "${names[HOST_SLOTS[settings.host]]}"`);
  return `npx --no-install chicane compare ${flags.join(' ')} --players ${PLAYERS} --laps ${LAPS}`;
}

/** A bad value does not affect the others. `problems` says what was done about each bad one. */
export function fromQuery(query: string): { settings: LabSettings; problems: string[] } {
  const params = new URLSearchParams(query);
  const problems: string[] = [];
  const oneOf = <Name extends string>(what: string, names: readonly Name[], text: string | null | undefined) => {
    const name = names.find((each) => each === text?.trim().toLowerCase());
    if (text && !name) problems.push(`There is no ${what} “${text}”: the choices are ${names.join(', ')}.`);
    return name;
  };
  const figure = (flag: string, max: number, decimals: number) => {
    const text = params.get(flag)?.trim();
    if (!text) return undefined;
    const given = Number(text);
    if (Number.isNaN(given)) {
      problems.push(`${flag} must be a number, so “${text}” was left out.`);
      return undefined;
    }
    const value = clamp(given, 0, max);
    if (value !== given) problems.push(`${flag} goes from 0 to ${max}, so ${text} became ${value}.`);
    return Number(value.toFixed(decimals));
  };

  const armNames = params.get('arms')?.split(',') ?? [];
  const arm = (side: number) => oneOf('arm', ARM_NAMES, armNames[side]) ?? DEFAULT_SETTINGS.arms[side];
  const arms = [arm(0), arm(1)] as const;
  if (armNames.length > 2) problems.push('The page has room for two arms, so the rest were left out.');

  let network = oneOf('network', NETWORK_NAMES, params.get('network')) ?? DEFAULT_SETTINGS.network;
  for (const { flag, key, max } of NETWORK_SLIDERS) {
    const value = figure(flag, max, 1);
    if (value === undefined) continue;
    // As on the command line, peers are as far apart as the server is until `peer-rtt` says otherwise.
    network = { ...figuresOf(network), [key]: value, ...(key === 'rttMs' && { peerRttMs: value }) };
  }

  const inputDelayMs = figure('input-delay', MAX_INPUT_DELAY_MS, 0) ?? DEFAULT_SETTINGS.inputDelayMs;
  const host = oneOf('host', HOSTS, params.get('host')) ?? DEFAULT_SETTINGS.host;
  const trackNames = BUILT_IN_TRACKS.map(({ name }) => name);
  const track = oneOf('track', trackNames, params.get('track')) ?? DEFAULT_SETTINGS.track;
  const seed = figure('seed', MAX_SEED, 0) ?? DEFAULT_SETTINGS.seed;
  return { settings: { arms, network, inputDelayMs, host, track, seed }, problems };
}
