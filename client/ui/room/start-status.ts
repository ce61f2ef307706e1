import type { Lobby } from '../../../shared/connection/lobby.ts';

/** What the next race is waiting for. */
export function startStatus({ phase, members, me, ownerId, startsInS }: Lobby, reconnecting: boolean): string {
  if (reconnecting) return 'Connection lost. Reconnecting…';
  if (phase === 'countdown' || phase === 'racing') return 'A race is on.';
  if (me.spectating) return 'You are watching. Get ready to join the next race.';
  if (startsInS !== null) return `Next race in ${startsInS} s`;
  const drivers = members.filter((member) => !member.spectating);
  if (drivers.length === 1 && me.id === ownerId) return 'Invite your friends, or start alone.';
  return `${drivers.filter((member) => member.ready).length} of ${drivers.length} ready`;
}
