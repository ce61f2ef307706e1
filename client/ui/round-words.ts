// Text for a championship's rounds.
import type { ChampionshipRound } from '../../shared/room/championship/api.ts';

const MOMENT = new Intl.DateTimeFormat(undefined, {
  weekday: 'short',
  day: 'numeric',
  month: 'short',
  hour: 'numeric',
  minute: '2-digit',
  timeZoneName: 'short',
});

/** In the reader's own time zone, which it names. */
export function formatMoment(iso: string): string {
  return MOMENT.format(new Date(iso));
}

export function isOver({ sessions, sessionsRun }: ChampionshipRound): boolean {
  return sessionsRun >= sessions.length;
}

export function describeRound(round: ChampionshipRound): string {
  const { sessions, sessionsRun, held, dueAt, startsAt } = round;
  if (isOver(round)) return 'Finished';
  if (held) return 'On hold until the host goes on';
  if (sessionsRun > 0) return `${sessionsRun} of ${sessions.length} sessions run`;
  if (dueAt) return `${Date.parse(dueAt) > Date.now() ? 'Starts' : 'Due since'} ${formatMoment(dueAt)}`;
  return startsAt
    ? `Was due ${formatMoment(startsAt)}, and now starts when the host says`
    : 'Starts when the host says';
}

export function championshipLink(id: string): string {
  return `championship?id=${encodeURIComponent(id)}`;
}
