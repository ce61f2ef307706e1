import type { ViewOptions } from '../racing/race-client.ts';
import type { Mode } from '../racing/rules/setup.ts';

export interface Arm {
  mode: Mode;
  /** How unreliable packets travel. A relayed one goes by UDP to the server and on from there. */
  path: 'udp' | 'ws' | 'relay';
  view: Omit<ViewOptions, 'smoothing'>;
  about: string;
}

const PREDICTED = { prediction: true, interpolation: false };
const INTERPOLATED = { prediction: true, interpolation: true };

export const ARMS = {
  server: { mode: 'server', path: 'udp', view: PREDICTED, about: 'every car predicted, over UDP' },
  'server-ws': { mode: 'server', path: 'ws', view: PREDICTED, about: 'every car predicted, over a WebSocket' },
  'server-hermite': {
    mode: 'server',
    path: 'udp',
    view: INTERPOLATED,
    about: 'own car predicted, opponents interpolated',
  },
  'server-thin': {
    mode: 'server',
    path: 'udp',
    view: { prediction: false, interpolation: true },
    about: 'own car as the server last said, opponents interpolated',
  },
  p2p: { mode: 'p2p', path: 'udp', view: INTERPOLATED, about: 'own car owned, opponents interpolated' },
  'p2p-predicted': { mode: 'p2p', path: 'udp', view: PREDICTED, about: 'own car owned, opponents dead-reckoned' },
  'p2p-relay': { mode: 'p2p', path: 'relay', view: PREDICTED, about: 'as p2p-predicted, through the server' },
} as const satisfies Record<string, Arm>;

export type ArmName = keyof typeof ARMS;
export const ARM_NAMES = Object.keys(ARMS) as ArmName[];
