import { useState } from 'preact/hooks';
import type {
  ChampionshipListing,
  CreatedChampionship,
  NewChampionship,
} from '../../../shared/room/championship/api.ts';
import type { ServerInfo } from '../../../shared/room/http-api.ts';
import { useApi } from '../../site/api.ts';
import { Problem } from '../../site/frame.tsx';
import { useQuery } from '../../site/query.ts';
import { usePolled } from '../../site/use-polled.ts';
import type { Call } from './controls.ts';
import { ManageChampionship } from './manage.tsx';
import { NewChampionshipForm } from './new-championship.tsx';
import './championships.css';

const LIST_REFRESH_MS = 10_000;
const NEW = 'new';

/** The dashboard's links to each championship, and to the form for a new one. */
export function ChampionshipList({ call }: { call: Call }) {
  const { answer, error } = usePolled(
    () => call<{ championships: ChampionshipListing[] }>('championships'),
    LIST_REFRESH_MS,
  );
  return (
    <section class="panel" aria-label="Championships">
      <div class="bar">
        <h2>Championships</h2>
        <a class="button" href={`admin?championship=${NEW}`}>
          New championship
        </a>
      </div>
      {error && !answer && <p class="muted">{error.message}</p>}
      {answer?.championships.length === 0 && (
        <p class="muted">Run a league: a roster, scheduled rounds and a points table.</p>
      )}
      {answer?.championships.map(({ id, name }) => (
        <a class="championship-name listed" key={id} href={`admin?championship=${id}`}>
          <bdi>{name}</bdi>
        </a>
      ))}
    </section>
  );
}

/** The championship that the page's address names, or the form for a new one. */
export function ChampionshipScreen({ call }: { call: Call }) {
  const [query, changeQuery] = useQuery();
  const { answer: server, error } = useApi<ServerInfo>('server');
  const [created, setCreated] = useState<CreatedChampionship>();
  const id = query.get('championship') ?? NEW;
  const create = async (championship: NewChampionship) => {
    const made = await call<CreatedChampionship>('championships', 'POST', championship);
    setCreated(made);
    changeQuery({ championship: made.id });
    scrollTo(0, 0);
  };
  return (
    <>
      <a href="admin">← Rooms and championships</a>
      <Problem error={error} />
      {server && id === NEW && <NewChampionshipForm tracks={server.tracks} onCreate={create} />}
      {server && id !== NEW && (
        <ManageChampionship
          id={id}
          call={call}
          enrolled={created?.drivers ?? []}
          tracks={server.tracks}
          onRemoved={() => location.assign('admin')}
        />
      )}
    </>
  );
}
