// A room as its members see it. All of it is plain data.

import type { Result } from '../racing/rules/scoreboard.ts';
import { MAX_PEERS, type Mode, type Rules, type SessionKind } from '../racing/rules/setup.ts';
import { MAX_CARS } from '../racing/sim/state.ts';
import type { Ending } from './ending.ts';

export type Phase = 'lobby' | 'countdown' | 'racing' | 'results';

export { MAX_NAME_LENGTH } from '../racing/rules/setup.ts';

export const GRID_PLACES: Record<Mode, number> = { server: MAX_CARS, p2p: MAX_PEERS };

/** A watching peer costs every driver as much upload as an opponent, so a mesh has no extra seats. */
export const ROOM_SEATS: Record<Mode, number> = { server: MAX_CARS + 8, p2p: MAX_PEERS };

/** What a room's owner may change between races. A peer-to-peer room has classic rules and no bots. */
export interface RaceChoice {
  /** A track's name. */
  track: string;
  laps: number;
  rules: Rules;
  /** Bots fill the grid up to this many cars. */
  bots: number;
}

/** What players choose about themselves. */
export interface Profile {
  name: string;
  /** An index into `COLOURS`. A colour that is taken gives way to a free one. */
  colour: number;
  /** Stays off the grid. Set for whoever was idle in a race, and cleared by getting ready. */
  spectating: boolean;
}

export interface Member extends Profile {
  id: string;
  /** Absent for a guest, and until a newcomer's first result is stored. */
  driverId?: string;
  ready: boolean;
  /** False while a seat is kept for someone who has dropped. */
  connected: boolean;
  /** In the race that is on, or whose results are up. Null for one who watches. */
  slot: number | null;
}

/** What has become of a race in the server's store. */
export interface RaceStorage {
  /** Names the stored race and its replay. Null unless it is stored. */
  raceId: string | null;
  hasReplay: boolean;
  /** The database has not taken the race yet. The server keeps trying, and sends the outcome again when it is done. */
  waiting: boolean;
}

/** How a race ended. */
export interface Outcome extends Ending, RaceStorage {
  heat: number;
  kind: SessionKind;
  /** False for a race that ended in its countdown. It is not stored, and has no `raceId`. */
  started: boolean;
  /** Raced only by the bots of `chicane compare --live`, and so not stored. */
  measurement: boolean;
  trackTitle: string;
  laps: number;
  /** Told by the peers; the server did not see the race. */
  selfReported: boolean;
  results: Result[];
}
