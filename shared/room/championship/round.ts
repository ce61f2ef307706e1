// A championship's round: what is planned for it, how far it has come, and when its next session is due.
import type { SessionPlan } from '../schedule.ts';

/** From one session's end to the next one's grid: time to read the results, and for the host to hold the round. */
export const SESSION_BREAK_MS = 20_000;
/** A start that nobody came for lapses after this, so that no driver can run a missed round alone days later. */
export const START_LAPSES_AFTER_MS = 3_600_000;

export interface RoundPlan {
  /** A track's name. */
  track: string;
  /** ISO 8601, in UTC. Null for a round that starts when the host says. */
  startsAt: string | null;
  sessions: SessionPlan[];
}

export interface RoundProgress {
  /** The index of the first session that has no result yet. */
  session: number;
  /** When that session is to start, if the host or the session before it has set a time. */
  dueAt: string | null;
  /** No session starts while it is set. */
  held: boolean;
  /** How often the host has restarted a session. A session that began under an earlier count does not count. */
  restarts: number;
}

/** Names the session that a stored race is the result of. */
export interface RoundSession extends Pick<RoundProgress, 'session' | 'restarts'> {
  code: string;
}

/** All that a round's room needs. It is stored, so any server can open the room at any time. */
export interface Round extends RoundPlan, RoundProgress {
  code: string;
  /** From 1. */
  number: number;
  championshipId: string;
  championshipName: string;
  /** The ids of those who may drive. */
  roster: string[];
  /** The names in the last race or qualifying, with its penalties applied, and without the disqualified. */
  gridOrder: string[];
}

/** In milliseconds since the epoch, as `nowMs` is. Null if only the host can start the next session. */
export function nextStartMs(round: RoundPlan & RoundProgress, nowMs: number): number | null {
  if (round.held || round.session >= round.sessions.length) return null;
  const times = [round.dueAt, round.session === 0 ? round.startsAt : null];
  return times.map((time) => Date.parse(time ?? '')).find((atMs) => nowMs - atMs < START_LAPSES_AFTER_MS) ?? null;
}

export function afterBreak(fromMs: number): string {
  return new Date(fromMs + SESSION_BREAK_MS).toISOString();
}
