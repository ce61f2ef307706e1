// Why a car did not finish, and why a race stopped, in a player's words.
import type { Retirement } from '../../shared/racing/rules/events.ts';
import type { Result } from '../../shared/racing/rules/scoreboard.ts';
import type { SessionKind } from '../../shared/racing/rules/setup.ts';
import type { Departure, Ending, StopReason } from '../../shared/room/ending.ts';

/** All that a status says by itself: `disconnected` also covers leaving, and `timeout` a race that was stopped. */
export const RETIREMENT_WORDS: Record<Retirement, string> = {
  surrendered: 'Gave up',
  disconnected: 'Out',
  idle: 'Idle',
  timeout: 'Unfinished',
};

const DEPARTURE_WORDS: Record<Departure, string> = { left: 'Left', removed: 'Removed' };

const STOP_WORDS: Record<StopReason, string> = {
  host: 'The host ended the race.',
  'shut-down': 'The server was shut down.',
  'no-players': 'No player was left in the race.',
  skipped: 'Only bots were left, and a player skipped to the results.',
};

const TIMED_STOP_WORDS: Partial<Record<StopReason, string>> = {
  host: 'The host ended the session.',
  'no-players': 'No player was left in the room.',
  skipped: 'No player was on the track, and one skipped to the results.',
};

/** Null for a car that finished or is racing. A stored race has no `ending`. */
export function describeRetirement({ status, slot, lapsMs }: Result, ending?: Ending): string | null {
  if (status === 'racing' || status === 'finished') return null;
  if (ending && status === 'timeout') return ending.stoppedBy ? `On lap ${lapsMs.length + 1}` : 'Out of time';
  if (ending && status === 'disconnected') {
    const departure = ending.departures[slot];
    return departure ? DEPARTURE_WORDS[departure] : 'Lost connection';
  }
  return RETIREMENT_WORDS[status];
}

export function describeStop(reason: StopReason, kind: SessionKind = 'race'): string {
  const words = (kind !== 'race' && TIMED_STOP_WORDS[reason]) || STOP_WORDS[reason];
  return `${words} These are the standings as they stood.`;
}
