import { render } from 'preact';
import type { Board, ListedRace, ServerInfo } from '../../shared/room/http-api.ts';
import { ChampionshipLinks } from '../championship/links.tsx';
import { useApi } from '../site/api.ts';
import { Frame, Problem } from '../site/frame.tsx';
import { useQuery } from '../site/query.ts';
import { Select } from '../ui/widgets/fields.tsx';
import { BestLaps } from './best-laps.tsx';
import { circuitsOf, shownBoard } from './boards.ts';
import { Race } from './race.tsx';
import { RaceList } from './race-list.tsx';
import './results.css';

function Results() {
  const [query, changeQuery] = useQuery();
  const { answer: server, error: serverError } = useApi<ServerInfo>('server');
  const { answer: listed, error: boardsError } = useApi<{ boards: Board[] }>('leaderboards');
  const [linkedId, track] = [query.get('id'), query.get('track') ?? ''];
  const circuits = server ? circuitsOf(server, listed?.boards ?? []) : [];
  // Races are filtered by the track's name, which its earlier layouts share, and which the server may not know.
  const labels = new Map([['', 'All tracks']]);
  for (const circuit of [...circuits, { track, label: track }]) {
    if (!labels.has(circuit.track)) labels.set(circuit.track, circuit.label);
  }
  return (
    <Frame title="Results">
      {linkedId && <LinkedRace id={linkedId} />}
      <ChampionshipLinks />
      <div class="columns">
        <RaceList address={[query, changeQuery]} only={track ? { track } : {}} openFirst={!linkedId}>
          <Select
            label="Races on"
            options={[...labels]}
            value={track}
            onChange={(track) => changeQuery({ track, board: null, rules: null, pages: null })}
          />
        </RaceList>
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

render(<Results />, document.body);
