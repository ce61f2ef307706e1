import type { Lobby } from '../../../shared/connection/lobby.ts';
import type { RoundView } from '../../../shared/room/championship/round-control.ts';
import { formatMoment } from '../round-words.ts';
import { SESSION_NAMES } from '../session-words.ts';

/** What the next race is waiting for. */
export function startStatus(lobby: Lobby, reconnecting: boolean): string {
  const { phase, members, me, ownerId, startsInS } = lobby;
  const kind = lobby.sessions.at(lobby.session)?.kind;
  if (reconnecting) return 'Connection lost. Reconnecting…';
  if (!kind) return 'The last session is over.';
  if (phase === 'countdown' || phase === 'racing')
    return kind === 'race' ? 'A race is on.' : `${SESSION_NAMES[kind]} is on.`;
  if (lobby.round && startsInS === null)
    return roundStatus(
      lobby.round,
      SESSION_NAMES[kind],
      members.some((member) => !member.spectating),
    );
  if (me.spectating && !lobby.round) return 'You are watching. Get ready to join the next race.';
  if (startsInS !== null)
    return `${lobby.sessions.length > 1 || kind !== 'race' ? SESSION_NAMES[kind] : 'Next race'} in ${startsInS} s`;
  const drivers = members.filter((member) => !member.spectating);
  if (drivers.length === 1 && me.id === ownerId) return 'Invite your friends, or start alone.';
  return `${drivers.filter((member) => member.ready).length} of ${drivers.length} ready`;
}

function roundStatus({ held, dueAt }: RoundView, session: string, hasDrivers: boolean): string {
  if (held) return 'The host is holding the round.';
  if (!dueAt) return `${session} starts when the host says.`;
  if (!hasDrivers && Date.parse(dueAt) < Date.now()) return `${session} is waiting for its drivers.`;
  return `${session} starts ${formatMoment(dueAt)}.`;
}
