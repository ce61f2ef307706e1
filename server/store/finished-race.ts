import type { ReplayDraft } from '../../shared/racing/replay/draft.ts';
import type { Ghost } from '../../shared/racing/replay/ghost.ts';
import type { Result } from '../../shared/racing/rules/scoreboard.ts';
import type { Mode, RaceSetup } from '../../shared/racing/rules/setup.ts';
import type { RoundSession } from '../../shared/room/championship/round.ts';

/** A player who came with a key. */
export interface KeyHolder {
  keyHash: string;
  /** Absent while the key is nobody's. */
  driverId?: string;
}

/** A race as its room hands it to the store. */
export interface FinishedRace {
  mode: Mode;
  setup: RaceSetup;
  results: Result[];
  /** By slot. */
  keyHolders?: Record<number, KeyHolder>;
  /** The championship's session that it counts for. */
  round?: RoundSession;
  /** By slot, each player's best lap. Those that reach a leaderboard are kept. */
  ghosts?: Record<number, Ghost>;
  /** The room's owner switched off the track limits under which the server's leaderboards are set. */
  unranked?: boolean;
  /**
   * A draft, whose buffers the store takes over, or a replay that is encoded already.
   * Null for a peer-to-peer race, which the server did not simulate.
   */
  replay: ReplayDraft | Uint8Array | null;
}

/** All that is kept of a race but its replay. */
export interface StampedRace extends Omit<FinishedRace, 'replay'> {
  id: string;
  finishedAt: string;
  physics: number;
}

export interface StoredRace {
  id: string;
  hasReplay: boolean;
}

/**
 * Resolves once the race would survive a crash, or with null if it never will be stored. Never rejects.
 * `onWaiting` is called first, once, if the database refuses the race for now or is slow to take it.
 * A race that still waits when the server stops is stored at the next start, and its promise stays pending.
 */
export type SaveRace = (race: FinishedRace, onWaiting?: () => void) => Promise<StoredRace | null>;
