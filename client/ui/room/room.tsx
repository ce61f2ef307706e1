import { useEffect, useState } from 'preact/hooks';
import { isTrial } from '../../../shared/connection/lobby.ts';
import type { Session } from '../../../shared/connection/session.ts';
import { kindOfSession } from '../../../shared/racing/rules/setup.ts';
import { useGame } from '../game.ts';
import { Backdrop } from '../menu/backdrop.tsx';
import { RaceScreen } from '../race/race-screen.tsx';
import { SESSION_NAMES } from '../session-words.ts';
import { Dialog } from '../widgets/dialog.tsx';
import { LobbyScreen } from './lobby.tsx';
import { ResultsScreen } from './results.tsx';

/** Shows the lobby, the race or its results, as the room moves through them. */
export function Room({ session }: { session: Session }) {
  const { joinFlow } = useGame();
  /** The heat whose results the player has dismissed. */
  const [dismissedHeat, setDismissedHeat] = useState<number | null>(null);
  const { lobby, race } = session;
  // A page that loads or reconnects in the results phase has no client for that race, but still shows the results.
  const resultsHeat = lobby.phase === 'results' ? lobby.outcome?.heat : undefined;
  const heat = Math.max(race?.setup.heat ?? 0, resultsHeat ?? 0);
  const shownRace = race?.setup.heat === heat ? race : null;
  const outcome = lobby.outcome?.heat === heat ? lobby.outcome : null;
  // Someone who waits in another tab sees the race begin.
  const doing = race && !outcome ? `${SESSION_NAMES[kindOfSession(race.setup)]} on` : `Room ${lobby.code}`;
  useEffect(() => {
    const { title } = document;
    document.title = `${doing} · ${title}`;
    return () => {
      document.title = title;
    };
  }, [doing]);
  return (
    <>
      {heat > 0 && heat !== dismissedHeat ? (
        <>
          {shownRace ? (
            <RaceScreen key={heat} session={session} race={shownRace} over={outcome !== null} />
          ) : (
            <Backdrop />
          )}
          {outcome && (
            <ResultsScreen
              session={session}
              outcome={outcome}
              slot={shownRace ? shownRace.slot : lobby.me.slot}
              onClose={() => setDismissedHeat(outcome.heat)}
            />
          )}
        </>
      ) : isTrial(lobby) && !lobby.outcome ? (
        <Backdrop />
      ) : (
        <LobbyScreen session={session} />
      )}
      {lobby.mode === 'p2p' && joinFlow.peerRoute === null && <PeerNotice />}
    </>
  );
}

function PeerNotice() {
  const { joinFlow } = useGame();
  return (
    <Dialog title="Peer-to-peer room" urgent onClose={() => joinFlow.choosePeerRoute('relayed')}>
      <p>
        Browsers in this room connect straight to each other, so <b>the other players can see your IP address</b>, and
        you theirs. Yours has not been shared.
      </p>
      <p class="muted">You can keep it hidden by racing through the server, which may add delay.</p>
      <div class="actions">
        <button type="button" class="primary" onClick={() => joinFlow.choosePeerRoute('direct')}>
          Connect directly
        </button>
        <button type="button" onClick={() => joinFlow.choosePeerRoute('relayed')}>
          Hide my address
        </button>
      </div>
    </Dialog>
  );
}
