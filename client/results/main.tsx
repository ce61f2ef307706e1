import { render } from 'preact';
import { useState } from 'preact/hooks';
import type { ListedRace, ResultsPage, ServerInfo } from '../../shared/room/http-api.ts';
import { useApi } from '../site/api.ts';
import { Frame, Problem } from '../site/frame.tsx';
import { Select } from '../ui/widgets/fields.tsx';
import { BestLaps } from './best-laps.tsx';
import { Race } from './race.tsx';
import './results.css';

const RACES_A_PAGE = 10;

function Results() {
  const linkedId = new URLSearchParams(location.search).get('id');
  const { answer: server } = useApi<ServerInfo>('server');
  const [track, setTrack] = useState('');
  const filter = track ? `track=${encodeURIComponent(track)}` : '';
  const options = server?.tracks.map(({ name, title }) => [name, title] as const) ?? [];
  return (
    <Frame title="Results">
      {linkedId && <LinkedRace id={linkedId} />}
      <div class="columns">
        <section aria-labelledby="races">
          <h2 id="races" class="unseen">
            Races
          </h2>
          <div class="bar filters">
            <Select label="Races on" options={[['', 'All tracks'], ...options]} value={track} onChange={setTrack} />
            <a class="button" href={`api/results.csv?${filter}`}>
              Download CSV
            </a>
          </div>
          <Races key={track} filter={filter} openFirst={!linkedId} />
        </section>
        {server && <BestLaps key={track} tracks={options} first={track || server.defaults.track} />}
      </div>
    </Frame>
  );
}

function LinkedRace({ id }: { id: string }) {
  const { answer, error } = useApi<ListedRace>(`results/${encodeURIComponent(id)}`);
  return answer ? <Race race={answer} open /> : <Problem error={error} />;
}

/** One page of races, and on request the next page after it. */
function Races({ filter, before, openFirst }: { filter: string; before?: string; openFirst?: boolean }) {
  const [showsMore, setShowsMore] = useState(false);
  const { answer, error } = useApi<ResultsPage>(
    `results?limit=${RACES_A_PAGE}&${filter}${before ? `&before=${before}` : ''}`,
  );
  if (!answer) return error ? <Problem error={error} /> : <p class="muted">Loading…</p>;
  if (answer.results.length === 0) {
    return (
      <p class="panel muted">
        No race has been finished here yet. <a href="./">Be the first</a>.
      </p>
    );
  }
  return (
    <>
      {answer.results.map((race, index) => (
        <Race key={race.id} race={race} open={openFirst && index === 0} />
      ))}
      {answer.next && showsMore && <Races filter={filter} before={answer.next} />}
      {answer.next && !showsMore && (
        <button type="button" onClick={() => setShowsMore(true)}>
          Older races
        </button>
      )}
    </>
  );
}

render(<Results />, document.body);
