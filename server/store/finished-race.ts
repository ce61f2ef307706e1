import type { Result } from '../../shared/racing/rules/scoreboard.ts';
import type { Mode, RaceSetup } from '../../shared/racing/rules/setup.ts';

/** A race as its room hands it to the store. */
export interface FinishedRace {
  /** The room's code. It is never published, as it lets anyone into a private room. */
  room: string;
  mode: Mode;
  setup: RaceSetup;
  results: Result[];
  /** Null for a peer-to-peer race, which the server did not simulate. */
  replay: Uint8Array | null;
}

/** Returns the race's id once it is safely on disk, or null if it could not be stored. Never throws. */
export type SaveRace = (race: FinishedRace) => string | null;
