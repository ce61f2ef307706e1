import { render } from 'preact';
import { useState } from 'preact/hooks';
import { SESSION_KINDS } from '../../shared/racing/rules/setup.ts';
import type { Board, ListedRace, ResultsPage, ServerInfo } from '../../shared/room/http-api.ts';
import { ChampionshipLinks } from '../championship/links.tsx';
import { useApi } from '../site/api.ts';
import { Frame, Problem } from '../site/frame.tsx';
import { useQuery } from '../site/query.ts';
import { SESSION_NAMES } from '../ui/session-words.ts';
import { Select } from '../ui/widgets/fields.tsx';
import { BestLaps } from './best-laps.tsx';
import { circuitsOf, shownBoard } from './boards.ts';
import { Race } from './race.tsx';
import './results.css';

const RACES_A_PAGE = 10;
/** So that no link makes the page fetch every race. */
const MOST_PAGES_RESTORED = 20;

function Results() {
  const [query, changeQuery] = useQuery();
  const { answer: server, error: serverError } = useApi<ServerInfo>('server');
  const { answer: listed, error: boardsError } = useApi<{ boards: Board[] }>('leaderboards');
  const [linkedId, track] = [query.get('id'), query.get('track') ?? ''];
  const kind = SESSION_KINDS.find((known) => known === query.get('kind')) ?? 'race';
  const filter = String(new URLSearchParams({ ...(track && { track }), ...(kind !== 'race' && { kind }) }));
  const circuits = server ? circuitsOf(server, listed?.boards ?? []) : [];
  // Races are filtered by the track's name, which its earlier layouts share, and which the server may not know.
  const labels = new Map([['', 'All tracks']]);
  for (const circuit of [...circuits, { track, label: track }]) {
    if (!labels.has(circuit.track)) labels.set(circuit.track, circuit.label);
  }
  const pages = Math.min(Number(query.get('pages')) || 1, MOST_PAGES_RESTORED);
  return (
    <Frame title="Results">
      {linkedId && <LinkedRace id={linkedId} />}
      <ChampionshipLinks />
      <div class="columns">
        <section aria-labelledby="races">
          <h2 id="races" class="unseen">
            Races
          </h2>
          <div class="bar filters">
            <Select
              label="Races on"
              options={[...labels]}
              value={track}
              onChange={(track) => changeQuery({ track, board: null, rules: null, pages: null })}
            />
            <Select
              label="Sessions"
              options={SESSION_KINDS.map((kind) => [kind, SESSION_NAMES[kind]])}
              value={kind}
              onChange={(kind) => changeQuery({ kind: kind === 'race' ? null : kind, pages: null })}
            />
            <a class="button" href={`api/results.csv?${filter}`}>
              Download CSV
            </a>
          </div>
          <Races
            key={filter}
            filter={filter}
            page={1}
            restoredPages={pages}
            openFirst={!linkedId}
            onPage={(page) => changeQuery({ pages: String(page) })}
          />
        </section>
        {server && listed && (
          <BestLaps circuits={circuits} {...shownBoard(server, listed.boards, query)} onChange={changeQuery} />
        )}
        <Problem error={serverError ?? boardsError} />
      </div>
    </Frame>
  );
}

function LinkedRace({ id }: { id: string }) {
  const { answer, error } = useApi<ListedRace>(`results/${encodeURIComponent(id)}`);
  return answer ? <Race race={answer} open /> : <Problem error={error} />;
}

interface RacesProps {
  filter: string;
  /** From 1. */
  page: number;
  /** How many were open when the visitor left the page. */
  restoredPages: number;
  before?: string;
  openFirst?: boolean;
  onPage(page: number): void;
}

/** One page of races, and on request the next page after it. */
function Races({ filter, page, restoredPages, before, openFirst, onPage }: RacesProps) {
  const [showsMore, setShowsMore] = useState(page < restoredPages);
  const showMore = () => {
    setShowsMore(true);
    onPage(page + 1);
  };
  const { answer, error } = useApi<ResultsPage>(
    `results?limit=${RACES_A_PAGE}&${filter}${before ? `&before=${before}` : ''}`,
  );
  if (!answer) return error ? <Problem error={error} /> : <p class="muted">Loading…</p>;
  if (answer.results.length === 0) {
    const asked = new URLSearchParams(filter);
    return (
      <p class="panel muted">
        No {asked.has('kind') ? 'such session' : 'race'} has been finished{' '}
        {asked.has('track') ? 'on this track' : 'here'} yet. <a href="./">Be the first</a>.
      </p>
    );
  }
  return (
    <>
      {answer.results.map((race, index) => (
        <Race key={race.id} race={race} open={openFirst && index === 0} />
      ))}
      {answer.next && showsMore && (
        <Races {...{ filter, restoredPages, onPage }} page={page + 1} before={answer.next} />
      )}
      {answer.next && !showsMore && (
        <button type="button" onClick={showMore}>
          Older races
        </button>
      )}
    </>
  );
}

render(<Results />, document.body);
