// Taking a lap off a leaderboard, and removing a result.
import { useState } from 'preact/hooks';
import { SESSION_KINDS, type SessionKind } from '../../shared/racing/rules/setup.ts';
import type { BestLap, Board, Leaderboard, ListedRace, ResultsPage } from '../../shared/room/http-api.ts';
import { useApi } from '../site/api.ts';
import { Problem } from '../site/frame.tsx';
import { formatDateTime, formatTime } from '../ui/format.ts';
import { describeLength, SESSION_NAMES } from '../ui/session-words.ts';
import { Select } from '../ui/widgets/fields.tsx';
import type { Act } from './room.tsx';
import './moderation.css';

const LAPS_SHOWN = 100;
const RESULTS_PER_PAGE = 10;

interface ListProps {
  /** Counts the removals. A list puts it in its URL's fragment, so that `useApi` fetches again after each. */
  removals: number;
  busy: boolean;
  remove(path: string, question: string): void;
}

export function Removals({ busy, act }: { busy: boolean; act: Act }) {
  const [isOpen, setOpen] = useState(false);
  const [removals, setRemovals] = useState(0);
  const remove = async (path: string, question: string) => {
    if (!confirm(`${question} This can't be undone.`)) return;
    await act(path, 'DELETE');
    setRemovals((count) => count + 1);
  };
  return (
    <details class="panel removals" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <h2>Remove a lap or a result</h2>
      </summary>
      {isOpen && (
        <div class="lists">
          <Boards {...{ removals, busy, remove }} />
          <Results {...{ removals, busy, remove }} />
        </div>
      )}
    </details>
  );
}

function Boards(props: ListProps) {
  const { answer, error } = useApi<{ boards: Board[] }>('leaderboards');
  const [chosen, setChosen] = useState<Board>();
  const board = chosen ?? answer?.boards[0];
  const labelOf = ({ trackTitle, rules, removed }: Board) =>
    `${trackTitle}, ${rules}${removed ? ' (no longer raced)' : ''}`;
  return (
    <section aria-label="Best laps">
      <Problem error={error} />
      {answer && !board && <p class="muted">No lap is on a leaderboard.</p>}
      {answer && board && (
        <>
          <Select
            label="Best laps on"
            options={answer.boards.map((at) => [at, labelOf(at)])}
            value={board}
            onChange={setChosen}
          />
          <Laps board={board} {...props} />
        </>
      )}
    </section>
  );
}

function Laps({ board: { track, rules, layout }, removals, busy, remove }: ListProps & { board: Board }) {
  const query = new URLSearchParams({ rules, layout, limit: `${LAPS_SHOWN}` });
  const { answer, error } = useApi<Leaderboard>(`leaderboards/${encodeURIComponent(track)}?${query}#${removals}`);
  const removeLap = ({ name, timeMs, raceId }: BestLap) =>
    remove(
      `results/${raceId}/best-lap?${new URLSearchParams({ name })}`,
      `Take ${name}'s ${formatTime(timeMs)} off the board? Their next best lap takes its place.`,
    );
  return (
    <>
      <Problem error={error} />
      {answer?.bestLaps.length === 0 && <p class="muted">No lap is left on this leaderboard.</p>}
      {answer?.bestLaps.map((lap) => (
        <div class="moderated" key={lap.raceId + lap.name}>
          <p>
            <a href={`results?id=${lap.raceId}`}>{formatTime(lap.timeMs)}</a> <bdi>{lap.name}</bdi>
          </p>
          <button
            type="button"
            class="bad"
            aria-label={`Remove the lap of ${lap.name}`}
            disabled={busy}
            onClick={() => removeLap(lap)}
          >
            Remove
          </button>
        </div>
      ))}
    </>
  );
}

function Results({ removals, busy, remove }: ListProps) {
  const [kind, setKind] = useState<SessionKind>('race');
  const [before, setBefore] = useState<string | null>(null);
  const query = new URLSearchParams({ kind, limit: `${RESULTS_PER_PAGE}`, ...(before && { before }) });
  const { answer, error } = useApi<ResultsPage>(`results?${query}#${removals}`);
  const removeRace = ({ id, trackTitle, finishedAt }: ListedRace) =>
    remove(
      `results/${id}`,
      `Remove the result at ${trackTitle} of ${formatDateTime(finishedAt)}, with its laps, replay and any championship points?`,
    );
  const chooseKind = (next: SessionKind) => {
    setKind(next);
    setBefore(null);
  };
  return (
    <section aria-label="Results">
      <Select
        label="Results of"
        options={SESSION_KINDS.map((at) => [at, SESSION_NAMES[at]])}
        value={kind}
        onChange={chooseKind}
      />
      <Problem error={error} />
      {answer?.results.length === 0 && <p class="muted">There is no such result.</p>}
      {answer?.results.map((race) => (
        <div class="moderated" key={race.id}>
          <p>
            <a href={`results?id=${race.id}`}>{race.trackTitle}</a> · {describeLength(race)}
            <small class="muted">
              {formatDateTime(race.finishedAt)} · first: <bdi>{race.entries[0]?.name}</bdi>
            </small>
          </p>
          <button
            type="button"
            class="bad"
            aria-label={`Remove the result at ${race.trackTitle}`}
            disabled={busy}
            onClick={() => removeRace(race)}
          >
            Remove
          </button>
        </div>
      ))}
      <div class="actions">
        {before && (
          <button type="button" onClick={() => setBefore(null)}>
            Newest
          </button>
        )}
        {answer?.next && (
          <button type="button" onClick={() => setBefore(answer.next)}>
            Older
          </button>
        )}
      </div>
    </section>
  );
}
