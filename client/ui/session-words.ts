// Names and descriptions of sessions.
import type { SessionKind } from '../../shared/racing/rules/setup.ts';
import type { GridOrder, SessionPlan } from '../../shared/room/schedule.ts';
import { formatCount, formatDuration } from './format.ts';

export const SESSION_NAMES: Record<SessionKind, string> = {
  race: 'Race',
  practice: 'Practice',
  qualifying: 'Qualifying',
  trial: 'Time trial',
};

const GRID_WORDS: Record<GridOrder, string> = { arrival: '', result: '', reversed: ', reversed grid' };

/** `Qualifying, 5 min`, `Race, 3 laps`. */
export function describeSession(plan: SessionPlan): string {
  if (plan.kind === 'race') return `Race, ${formatCount(plan.laps, 'lap')}${GRID_WORDS[plan.grid ?? 'result']}`;
  return `${SESSION_NAMES[plan.kind]}, ${formatDuration(plan.seconds)}`;
}

/** What a result is of: `3 laps` for a race, and otherwise the kind of session. */
export function describeLength({ kind, laps }: { kind: SessionKind; laps: number }): string {
  return kind === 'race' ? formatCount(laps, 'lap') : SESSION_NAMES[kind];
}
