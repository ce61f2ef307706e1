import type { Server } from '../engine/endpoint.ts';
import { CLIENT_SERVER, PEER_TO_PEER, type Topology } from '../engine/topologies/topology.ts';
import { RaceCoordinator } from './peer/referee.ts';
import { RaceAuthority, type RaceAuthorityOptions } from './race-authority.ts';
import type { Scoreboard } from './rules/scoreboard.ts';
import { MODES, type Mode, type RaceSetup } from './rules/setup.ts';

/** The server's end of a race, whether or not it simulates the cars. */
export interface RaceServer extends Server {
  readonly board: Scoreboard;
  /** Slots from first place to last. */
  order(): number[];
  /** Ends the race with the results so far. */
  end(): void;
}

/** How a race is run in each mode. */
export const RACE_MODES: Record<
  Mode,
  { topology: Topology; createServer(setup: RaceSetup, options: RaceAuthorityOptions): RaceServer }
> = {
  server: { topology: CLIENT_SERVER, createServer: (setup, options) => new RaceAuthority(setup, options) },
  p2p: { topology: PEER_TO_PEER, createServer: (setup, { nowMs }) => new RaceCoordinator(setup, nowMs) },
};

/** Undefined for a topology that only the lab runs. */
export const modeOf = (topology: Topology): Mode | undefined =>
  MODES.find((mode) => RACE_MODES[mode].topology === topology);
