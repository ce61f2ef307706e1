import { render } from 'preact';
import { useEffect } from 'preact/hooks';
import type { Championship } from '../../shared/room/championship/api.ts';
import type { ServerInfo } from '../../shared/room/http-api.ts';
import { callApi, useApi } from '../site/api.ts';
import { Frame, Problem } from '../site/frame.tsx';
import { usePolled } from '../site/use-polled.ts';
import { ChampionshipLinks } from './links.tsx';
import { Round } from './round.tsx';
import { Standings } from './standings.tsx';

/** The page is left open on a race night. */
const REFRESH_EVERY_MS = 5000;

function ChampionshipPage({ id }: { id: string }) {
  const tracks = useApi<ServerInfo>('server').answer?.tracks ?? [];
  const { answer, error } = usePolled(
    () => callApi<Championship>(`championships/${encodeURIComponent(id)}`),
    REFRESH_EVERY_MS,
  );
  useEffect(() => {
    if (answer) document.title = `${answer.name} · Chicane`;
  }, [answer?.name]);
  if (!answer) return error ? <Problem error={error} /> : <p class="muted">Loading…</p>;
  return (
    <>
      <h2 class="championship-name">
        <bdi>{answer.name}</bdi>
      </h2>
      <Problem error={error} />
      <Standings championship={answer} />
      {answer.rounds.map((round, index) => (
        <Round
          key={round.code}
          round={round}
          number={index + 1}
          trackTitle={tracks.find(({ name }) => name === round.track)?.title ?? round.track}
        />
      ))}
    </>
  );
}

const id = new URLSearchParams(location.search).get('id');
render(
  <Frame title="Championship">
    {id ? <ChampionshipPage id={id} /> : <ChampionshipLinks whenNone="The host has not made a championship yet." />}
  </Frame>,
  document.body,
);
