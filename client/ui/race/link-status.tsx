import { useEffect, useState } from 'preact/hooks';
import type { Session } from '../../../shared/connection/session.ts';
import type { RaceClient } from '../../../shared/racing/race-client.ts';
import { describeAddedTrouble, describePath, describeTrouble, formatPing } from './link-words.ts';
import './race.css';

/** Long enough to read twice. The race menu and the network panel say it for as long as it holds. */
const NO_UDP_SHOWN_MS = 10_000;

export interface LinkProps {
  session: Session;
  race: RaceClient;
}

/** Ping, loss and transport, on the button that opens the network panel. */
export function LinkFigures({ session: { link, addedTrouble }, race, onClick }: LinkProps & { onClick: () => void }) {
  const { rttMs, lossPct, trouble, peers } = race.stats(performance.now());
  // Among peers, the slowest is the one that is felt.
  const peerRttsMs = peers.flatMap((peer) => peer.rttMs ?? []);
  const pingMs = peerRttsMs.length > 0 ? Math.max(...peerRttsMs) : (rttMs ?? link.serverRttMs);
  const fallback = link.peers.length === 0 && link.transport === 'ws';
  const added = describeAddedTrouble(addedTrouble) !== '';
  const poor = link.reconnecting || (trouble?.cause === 'own-link' && !added);
  const tone = poor ? 'bad' : fallback || added ? 'warn' : 'good';
  return (
    <button type="button" class="link-figures" title="Network panel (N)" onClick={onClick}>
      <span class={tone}>{describePath(link)}</span> <span>{formatPing(pingMs)}</span>{' '}
      <span>{Math.round(lossPct)}% loss</span>
    </button>
  );
}

/** Whose link is poor, or why UDP is not in use. */
export function LinkAlert({ session: { link, addedTrouble }, race, started }: LinkProps & { started: boolean }) {
  const noUdp = link.noUdp?.cause === 'connecting' ? undefined : link.noUdp?.message;
  const [read, setRead] = useState<string>();
  useEffect(() => {
    const timer = setTimeout(() => setRead(noUdp), NO_UDP_SHOWN_MS);
    return () => clearTimeout(timer);
  }, [noUdp]);
  // Every page stalls while it builds the track, and looks like a poor link until it has.
  const trouble = describeTrouble(
    link,
    started ? race.stats(performance.now()).trouble : null,
    race.board.entrants,
    addedTrouble,
  );
  return (
    <div class="link-alert" role="status">
      {trouble && <p>{trouble}</p>}
      {noUdp && noUdp !== read && !link.reconnecting && <p>{noUdp}</p>}
    </div>
  );
}
