// The JSON of the championships' routes, and their limits, as docs/championships.md describes them.
import type { Penalty } from '../../racing/rules/penalties.ts';
import type { SessionPlan } from '../schedule.ts';
import { GRID_PLACES } from '../view.ts';
import type { RoundPlan } from './round.ts';
import type { Competitor, Standing } from './standings.ts';

export const CHAMPIONSHIP_LIMITS = {
  nameLength: 60,
  /** Everyone on the roster has a place on the grid. */
  drivers: GRID_PLACES.server,
  rounds: 40,
  sessionsPerRound: 6,
  pointsPerPlace: 1000,
};

export interface ChampionshipSettings {
  name: string;
  /** For first place in a race, then second, and so on. */
  points: number[];
}

export interface NewChampionship extends ChampionshipSettings {
  /** Names. */
  drivers: string[];
  rounds: RoundPlan[];
}

/** The server keeps only a key's hash, so this is the one time that it can be shown. */
export interface EnrolledDriver extends Competitor {
  key: string;
}

export interface CreatedChampionship {
  id: string;
  drivers: EnrolledDriver[];
  rounds: { code: string }[];
}

export interface ChampionshipListing {
  id: string;
  name: string;
}

export type ChampionshipSession = SessionPlan & {
  /** Null until it has been run, and if the host has removed its result. */
  raceId: string | null;
  penalties: (Penalty & { name: string })[];
};

export interface ChampionshipRound extends RoundPlan {
  code: string;
  sessions: ChampionshipSession[];
  /** How many of the sessions have been run. */
  sessionsRun: number;
  held: boolean;
  /** When the next session is due. Null if it waits for the host, or none is left. */
  dueAt: string | null;
}

export interface Championship extends ChampionshipListing, ChampionshipSettings {
  /** The roster. */
  drivers: Competitor[];
  standings: Standing[];
  rounds: ChampionshipRound[];
}
