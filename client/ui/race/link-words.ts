// A link's state, in a player's words.
import type { AddedTrouble } from '../../../shared/connection/impairment.ts';
import type { LinkStatus } from '../../../shared/connection/session.ts';
import type { NetStats } from '../../../shared/engine/endpoint.ts';
import type { Entrant } from '../../../shared/racing/rules/setup.ts';

export function formatPing(rttMs: number | null): string {
  return `${rttMs === null ? '–' : Math.round(rttMs)} ms`;
}

/** `UDP` or `WebSocket`; among peers, how many are reached each way. */
export function describePath({ transport, peers }: LinkStatus): string {
  if (peers.length === 0) return transport === 'udp' ? 'UDP' : 'WebSocket';
  const relayed = peers.filter(({ path }) => path === 'relayed').length;
  if (relayed === 0) return 'P2P direct';
  return relayed === peers.length ? 'P2P relayed' : `P2P, ${relayed} relayed`;
}

/** Empty unless the player has added lag or loss in the network panel. */
export function describeAddedTrouble({ lagMs, lossPct }: AddedTrouble): string {
  const added = [lagMs > 0 && `${lagMs} ms of lag`, lossPct > 0 && `${lossPct}% loss`].filter(Boolean);
  return added.length > 0 ? `You have added ${added.join(' and ')} in the network panel.` : '';
}

/** Names the cause of the trouble. Empty while all is well. */
export function describeTrouble(
  link: LinkStatus,
  trouble: NetStats['trouble'],
  entrants: readonly Entrant[],
  added: AddedTrouble = { lagMs: 0, lossPct: 0 },
): string {
  if (link.reconnecting) return 'Connection to the server lost. Reconnecting…';
  // What the player added makes their own link, and each peer's, measure as poor.
  const addedNote = describeAddedTrouble(added);
  if (addedNote && (!trouble || trouble.cause === 'own-link' || trouble.cause === 'opponent')) return addedNote;
  switch (trouble?.cause) {
    case 'own-link':
      return 'Your connection is poor.';
    case 'own-device':
      return 'The game stalled on this device.';
    case 'server-load':
      return 'The server is overloaded.';
    case 'opponent':
      // The isolates keep a right-to-left name from turning the sentence around.
      return `\u2068${entrants[trouble.player].name}\u2069 has a poor connection.`;
    default:
      return '';
  }
}
