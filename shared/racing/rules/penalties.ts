// Penalties that a steward gives after a session, and the classification that follows from them.
import { toMicrosecond } from './scoreboard.ts';

export const MAX_PENALTY_MS = 3_600_000;
export const MAX_REASON_LENGTH = 200;
export const MAX_PENALTIES_PER_RESULT = 200;

export type Sanction = { addMs: number; disqualify?: never } | { disqualify: true; addMs?: never };

export type Penalty = Sanction & {
  id: string;
  reason: string;
  /** The race time of the incident, if the steward named one. */
  atMs: number | null;
  /** ISO 8601, in UTC. */
  givenAt: string;
};

export interface Placing {
  position: number;
  timeMs: number | null;
}

export interface Penalised extends Placing {
  /** Oldest first. */
  penalties: Penalty[];
  /** The result before any steward's penalty. It is there only if someone in the session has one. */
  asRaced?: Placing;
}

export function isDisqualified({ penalties }: Pick<Penalised, 'penalties'>): boolean {
  return penalties.some(({ disqualify }) => disqualify);
}

export function addedMs({ penalties }: Pick<Penalised, 'penalties'>): number {
  return penalties.reduce((sum, { addMs = 0 }) => sum + addMs, 0);
}

/**
 * Applies each entry's penalties to a result as it was raced. Cars with a time rank by that time and their penalties,
 * then come those with none, and last the disqualified. Wherever that leaves a tie, the order as raced stands.
 */
export function classify<Entry extends Penalised>(asRaced: readonly Entry[]): Entry[] {
  if (asRaced.every(({ penalties }) => penalties.length === 0)) return [...asRaced];
  const rankMs = ({ timeMs }: Placing) => timeMs ?? Number.MAX_VALUE;
  return asRaced
    .map((entry) => {
      const { position, timeMs } = entry;
      return {
        ...entry,
        timeMs: timeMs === null ? null : toMicrosecond(timeMs + addedMs(entry)),
        asRaced: { position, timeMs },
      };
    })
    .sort(
      (a, b) =>
        Number(isDisqualified(a)) - Number(isDisqualified(b)) || rankMs(a) - rankMs(b) || a.position - b.position,
    )
    .map((entry, index) => ({ ...entry, position: index + 1 }));
}
