import type { Session } from '../../../shared/connection/session.ts';
import type { Outcome } from '../../../shared/room/view.ts';
import { formatCount, formatPlace } from '../format.ts';
import { useGame } from '../game.ts';
import { describeStop } from '../reasons.ts';
import { describeLength, describeSession, SESSION_NAMES } from '../session-words.ts';
import { ScreenTitle } from '../widgets/screen-title.tsx';
import { ResultsTable } from './results-table.tsx';
import { StartBar } from './start-bar.tsx';
import { useSettled } from './use-settled.ts';
import './results.css';

interface Props {
  session: Session;
  outcome: Outcome;
  /** Null for one who watched. */
  slot: number | null;
  onClose: () => void;
}

function verdict({ results, stoppedBy, kind }: Outcome, slot: number | null): string {
  const own = results.find((result) => result.slot === slot);
  if (kind === 'qualifying' && own?.status === 'finished') return `You qualified ${formatPlace(own.position)}`;
  if (kind !== 'race' || own?.status !== 'finished') return `${SESSION_NAMES[kind]} ${stoppedBy ? 'stopped' : 'over'}`;
  return own.position === 1 ? 'You win!' : `You finished ${formatPlace(own.position)}`;
}

export function ResultsScreen({ session, outcome, slot, onClose }: Props) {
  const { joinFlow, server } = useGame();
  const settled = useSettled();
  const { track, rules, sessions } = session.lobby;
  const next = sessions.at(session.lobby.session);
  const nextLength =
    next?.kind === 'race' && sessions.length === 1 ? formatCount(next.laps, 'lap') : next && describeSession(next);
  const again = slot === null ? 'Join next race' : outcome.kind === 'race' ? 'Rematch' : 'Go again';
  const nextTitle = server?.tracks.find(({ name }) => name === track)?.title ?? track;
  return (
    <main class="results-screen">
      <div class="sheet">
        <header>
          <ScreenTitle>{verdict(outcome, slot)}</ScreenTitle>
          <p class="caption">
            {outcome.trackTitle} · {describeLength(outcome)}
          </p>
          <StopNote outcome={outcome} />
        </header>
        <div class="stack classification">
          <ResultsTable results={outcome.results} ownSlot={slot} ending={outcome} kind={outcome.kind} />
          <div inert={!settled}>
            <OutcomeNotes outcome={outcome} />
          </div>
        </div>
        <div class="way-on" inert={!settled}>
          <StartBar
            session={session}
            readyLabel={session.lobby.session > 0 ? 'Ready' : again}
            nextRace={next && `${nextTitle} · ${nextLength}${rules === 'arcade' ? ' · Arcade' : ''}`}
          >
            <button type="button" onClick={() => joinFlow.leave()}>
              Leave
            </button>
            <button type="button" onClick={onClose}>
              Lobby
            </button>
          </StartBar>
        </div>
      </div>
    </main>
  );
}

export function StopNote({ outcome: { stoppedBy, kind } }: { outcome: Outcome }) {
  return stoppedBy && <p class="stop-note warn">{describeStop(stoppedBy, kind)}</p>;
}

/** The links open in a tab of their own, so that the player keeps their seat. */
export function OutcomeNotes({
  outcome: { selfReported, raceId, hasReplay, waiting, started, measurement, kind },
}: {
  outcome: Outcome;
}) {
  return (
    <p class="outcome-notes">
      {selfReported && (
        <span class="hint">
          <span class="tag warn">Self-reported</span> The server did not see this race, so it is off the leaderboard.
        </span>
      )}
      {!started && <span class="hint">The race ended before the start, so it is not stored.</span>}
      {waiting && <span class="warn">This race is not stored yet. The server keeps trying.</span>}
      {kind !== 'trial' && started && !measurement && !waiting && raceId === null && (
        <span class="warn">The server could not store this race.</span>
      )}
      {raceId !== null && hasReplay && (
        <a href={`replay?id=${encodeURIComponent(raceId)}`} target="_blank" rel="noopener">
          Watch the replay
        </a>
      )}
      <a href="results" target="_blank" rel="noopener">
        All results
      </a>
    </p>
  );
}
