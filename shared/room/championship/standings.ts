// A championship's table, computed from its races as they are classified.
import { isDisqualified } from '../../racing/rules/penalties.ts';
import type { RaceEntry } from '../http-api.ts';

export interface Competitor {
  driverId: string;
  name: string;
}

export interface Standing extends Competitor {
  /** From 1. Drivers whom countback can't separate share one. */
  position: number;
  points: number;
  /** Null for a round in which the driver has run no race. */
  pointsByRound: (number | null)[];
  /** How many wins, second places and so on, up to the lowest place that anyone has had. */
  finishes: number[];
}

export type ScoredEntry = Pick<RaceEntry, 'driverId' | 'name' | 'position' | 'status' | 'penalties'>;

/** A car scores if it finished, or was still running when the race ended, and is not disqualified. */
function isClassified(entry: ScoredEntry): boolean {
  return (entry.status === 'finished' || entry.status === 'timeout') && !isDisqualified(entry);
}

function pointsFor(entry: ScoredEntry, table: readonly number[]): number {
  return isClassified(entry) ? (table[entry.position - 1] ?? 0) : 0;
}

/** Points may be fractions, whose sums must still compare as equal. */
const total = (points: number[]) => Math.round(1000 * points.reduce((sum, some) => sum + some, 0)) / 1000;

/** Negative if `a` is ahead: on points, then by countback on wins, second places and so on. */
function compare(a: Omit<Standing, 'position'>, b: Omit<Standing, 'position'>): number {
  return b.points - a.points || (a.finishes.map((count, place) => b.finishes[place] - count).find(Boolean) ?? 0);
}

/**
 * Leader first. `rounds` holds each round's race entries, of all its races together.
 * A driver who has left the roster keeps their points.
 */
export function standingsOf(
  roster: readonly Competitor[],
  rounds: readonly (readonly ScoredEntry[])[],
  table: readonly number[],
): Standing[] {
  const entries = rounds.flat();
  const names = new Map([...roster, ...entries].map(({ driverId, name }) => [driverId, name]));
  const places = Math.max(0, ...entries.filter(isClassified).map(({ position }) => position));
  const rows = [...names].flatMap(([driverId, name]) => {
    if (driverId === null) return [];
    const own = rounds.map((round) => round.filter((entry) => entry.driverId === driverId));
    const scored = own.map((round) => total(round.map((entry) => pointsFor(entry, table))));
    const finishes = Array<number>(places).fill(0);
    for (const { position } of own.flat().filter(isClassified)) finishes[position - 1]++;
    const pointsByRound = scored.map((points, round) => (own[round].length > 0 ? points : null));
    return [{ driverId, name, points: total(scored), pointsByRound, finishes }];
  });
  return rows
    .sort(compare)
    .map((row) => ({ position: rows.findIndex((other) => compare(other, row) === 0) + 1, ...row }));
}
