import type { Lobby } from '../../../shared/connection/lobby.ts';
import { SESSION_NAMES } from '../session-words.ts';

/** What the next race is waiting for. */
export function startStatus(lobby: Lobby, reconnecting: boolean): string {
  const { phase, members, me, ownerId, startsInS } = lobby;
  const kind = lobby.sessions.at(lobby.session)?.kind;
  if (reconnecting) return 'Connection lost. Reconnecting…';
  if (!kind) return 'The last session is over.';
  if (phase === 'countdown' || phase === 'racing')
    return kind === 'race' ? 'A race is on.' : `${SESSION_NAMES[kind]} is on.`;
  if (me.spectating) return 'You are watching. Get ready to join the next race.';
  if (startsInS !== null)
    return `${lobby.sessions.length > 1 || kind !== 'race' ? SESSION_NAMES[kind] : 'Next race'} in ${startsInS} s`;
  const drivers = members.filter((member) => !member.spectating);
  if (drivers.length === 1 && me.id === ownerId) return 'Invite your friends, or start alone.';
  return `${drivers.filter((member) => member.ready).length} of ${drivers.length} ready`;
}
