// A link's state, in a player's words.
import type { LinkStatus } from '../../../shared/connection/session.ts';
import type { NetStats } from '../../../shared/racing/race-client.ts';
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

/** Says whose fault it is. Empty while all is well. */
export function describeTrouble(link: LinkStatus, trouble: NetStats['trouble'], entrants: readonly Entrant[]): string {
  if (link.reconnecting) return 'Connection to the server lost. Reconnecting…';
  switch (trouble?.cause) {
    case 'own-link':
      return 'Your connection is poor.';
    case 'own-device':
      return 'The game stalled on this device.';
    case 'server-load':
      return 'The server is overloaded.';
    case 'opponent':
      // The isolates keep a right-to-left name from turning the sentence around.
      return `\u2068${entrants[trouble.slot].name}\u2069 has a poor connection.`;
    default:
      return '';
  }
}
