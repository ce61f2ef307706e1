import type { ViewOptions } from '../racing/race-client.ts';
import type { Mode } from '../racing/rules/setup.ts';

/** What a team chooses between. The arms that share an approach differ only in their tuning. */
export interface Approach {
  /** As a sentence names it. */
  name: string;
  /** Whether its packets pass through a server, so that it runs once for each candidate server. */
  needsServer: boolean;
  /** What choosing it costs that no figure shows, worded to follow "but". */
  caveat: string | null;
}

const SELF_REPORTED = 'players report their own results, so they must be trusted';
const DEDICATED: Approach = { name: 'a dedicated server', needsServer: true, caveat: null };
const DIRECT: Approach = { name: 'direct peer-to-peer', needsServer: false, caveat: SELF_REPORTED };
const RELAYED: Approach = { name: 'relayed peer-to-peer', needsServer: true, caveat: SELF_REPORTED };

/** A netcode configuration under test. */
export interface Arm {
  approach: Approach;
  mode: Mode;
  /** How unreliable packets travel. A relayed one goes by UDP to the server and on from there. */
  path: 'udp' | 'ws' | 'relay';
  view: Omit<ViewOptions, 'smoothing'>;
  about: string;
}

const PREDICTED = { prediction: true, interpolation: false };
const INTERPOLATED = { prediction: true, interpolation: true };

export const ARMS = {
  server: { approach: DEDICATED, mode: 'server', path: 'udp', view: PREDICTED, about: 'every car predicted, over UDP' },
  'server-ws': {
    approach: DEDICATED,
    mode: 'server',
    path: 'ws',
    view: PREDICTED,
    about: 'every car predicted, over a WebSocket',
  },
  'server-hermite': {
    approach: DEDICATED,
    mode: 'server',
    path: 'udp',
    view: INTERPOLATED,
    about: 'own car predicted, opponents interpolated',
  },
  'server-thin': {
    approach: DEDICATED,
    mode: 'server',
    path: 'udp',
    view: { prediction: false, interpolation: true },
    about: 'own car as the server last said, opponents interpolated',
  },
  p2p: {
    approach: DIRECT,
    mode: 'p2p',
    path: 'udp',
    view: INTERPOLATED,
    about: 'own car owned, opponents interpolated',
  },
  'p2p-predicted': {
    approach: DIRECT,
    mode: 'p2p',
    path: 'udp',
    view: PREDICTED,
    about: 'own car owned, opponents dead-reckoned',
  },
  'p2p-relay': {
    approach: RELAYED,
    mode: 'p2p',
    path: 'relay',
    view: PREDICTED,
    about: 'as p2p-predicted, through the server',
  },
} as const satisfies Record<string, Arm>;

export type ArmName = keyof typeof ARMS;
export const ARM_NAMES = Object.keys(ARMS) as ArmName[];
