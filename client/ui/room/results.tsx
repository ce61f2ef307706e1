import type { Session } from '../../../shared/connection/session.ts';
import type { RaceClient } from '../../../shared/racing/race-client.ts';
import type { ListedRace } from '../../../shared/room/http-api.ts';
import type { Outcome } from '../../../shared/room/view.ts';
import { useApi } from '../../site/api.ts';
import { formatCount, formatPlace } from '../format.ts';
import { useGame } from '../game.ts';
import { ScreenTitle } from '../widgets/screen-title.tsx';
import { ResultsTable } from './results-table.tsx';
import { StartBar } from './start-bar.tsx';
import './results.css';

interface Props {
  session: Session;
  race: RaceClient;
  outcome: Outcome;
  onClose: () => void;
}

function verdict({ results }: Outcome, slot: number | null): string {
  const own = results.find((result) => result.slot === slot);
  if (own?.status !== 'finished') return 'Race over';
  return own.position === 1 ? 'You win!' : `You finished ${formatPlace(own.position)}`;
}

export function ResultsScreen({ session, race: { slot, setup }, outcome, onClose }: Props) {
  const { visit } = useGame();
  return (
    <main class="results-screen">
      <div class="sheet">
        <header>
          <ScreenTitle>{verdict(outcome, slot)}</ScreenTitle>
          <p class="caption">
            {outcome.trackTitle} · {formatCount(setup.laps, 'lap')}
          </p>
        </header>
        <div class="stack classification">
          <ResultsTable results={outcome.results} ownSlot={slot} />
          <OutcomeNotes outcome={outcome} />
        </div>
        <StartBar session={session} readyLabel={slot === null ? 'Join next race' : 'Rematch'}>
          <button type="button" onClick={() => visit.leave()}>
            Leave
          </button>
          <button type="button" onClick={onClose}>
            Lobby
          </button>
        </StartBar>
      </div>
    </main>
  );
}

/** The links open in a tab of their own, so that the player keeps their seat. */
export function OutcomeNotes({ outcome: { selfReported, raceId, started } }: { outcome: Outcome }) {
  return (
    <p class="outcome-notes">
      {selfReported && (
        <span class="hint">
          <span class="tag warn">Self-reported</span> The server did not see this race, so it is off the leaderboard.
        </span>
      )}
      {!started && <span class="hint">The race ended before the start, so it is not stored.</span>}
      {started && raceId === null && <span class="warn">The server could not store this race.</span>}
      {raceId !== null && !selfReported && <ReplayLink raceId={raceId} />}
      <a href="results" target="_blank" rel="noopener">
        All results
      </a>
    </p>
  );
}

/** A host may keep no replays, and one may fail to be written, so the link waits for the server to say that it has it. */
function ReplayLink({ raceId }: { raceId: string }) {
  const id = encodeURIComponent(raceId);
  if (!useApi<ListedRace>(`results/${id}`).answer?.hasReplay) return null;
  return (
    <a href={`replay?id=${id}`} target="_blank" rel="noopener">
      Watch the replay
    </a>
  );
}
