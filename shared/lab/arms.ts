import type { ViewOptions } from '../engine/endpoint.ts';
import { CLIENT_SERVER, PEER_TO_PEER, ROLLBACK, type Topology } from '../engine/topologies/topology.ts';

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
const HOSTED: Approach = {
  name: 'a player’s machine as host',
  needsServer: false,
  caveat: 'the host must be trusted, and the match ends if they leave',
};
const INPUTS_ONLY: Approach = {
  name: 'rollback between peers',
  needsServer: false,
  caveat: 'the game must be deterministic on every machine, and one player’s outage stops everyone',
};

/** A netcode configuration under test. */
export interface Arm {
  approach: Approach;
  topology: Topology;
  /**
   * How unreliable packets travel. A relayed one goes by UDP to the server and on from there. A hosted arm's server
   * runs on one player's machine, behind that player's own access link.
   */
  path: 'udp' | 'ws' | 'relay' | 'hosted';
  view: Pick<ViewOptions, 'prediction' | 'interpolation'>;
  about: string;
}

const PREDICTED = { prediction: true, interpolation: false };
const INTERPOLATED = { prediction: true, interpolation: true };
const THIN = { prediction: false, interpolation: true };

const arm = (approach: Approach, topology: Topology, path: Arm['path'], view: Arm['view'], about: string): Arm => ({
  approach,
  topology,
  path,
  view,
  about,
});

export const ARMS = {
  server: arm(DEDICATED, CLIENT_SERVER, 'udp', PREDICTED, 'everything predicted, over UDP'),
  'server-ws': arm(DEDICATED, CLIENT_SERVER, 'ws', PREDICTED, 'everything predicted, over a WebSocket'),
  'server-hermite': arm(DEDICATED, CLIENT_SERVER, 'udp', INTERPOLATED, 'self predicted, others interpolated'),
  'server-thin': arm(DEDICATED, CLIENT_SERVER, 'udp', THIN, 'self as the server last said, others interpolated'),
  hosted: arm(HOSTED, CLIENT_SERVER, 'hosted', PREDICTED, 'as server, run on one player’s machine'),
  p2p: arm(DIRECT, PEER_TO_PEER, 'udp', INTERPOLATED, 'self simulated, others interpolated'),
  'p2p-predicted': arm(DIRECT, PEER_TO_PEER, 'udp', PREDICTED, 'self simulated, others dead-reckoned'),
  'p2p-relay': arm(RELAYED, PEER_TO_PEER, 'relay', PREDICTED, 'as p2p-predicted, through the server'),
  rollback: arm(INPUTS_ONLY, ROLLBACK, 'udp', PREDICTED, 'peers exchange inputs, and predict everything'),
};

export type ArmName = keyof typeof ARMS;
export const ARM_NAMES = Object.keys(ARMS) as ArmName[];
