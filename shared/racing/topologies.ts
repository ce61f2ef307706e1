import { CLIENT_SERVER, PEER_TO_PEER, type Topology } from '../engine/topologies/topology.ts';
import { MODES, type Mode } from './rules/setup.ts';

/** How a room of each mode runs its races. */
export const TOPOLOGIES: Record<Mode, Topology> = { server: CLIENT_SERVER, p2p: PEER_TO_PEER };

/** Undefined for a topology that only the lab runs. */
export const modeOf = (topology: Topology): Mode | undefined => MODES.find((mode) => TOPOLOGIES[mode] === topology);
