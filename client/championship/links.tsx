import type { ChampionshipListing } from '../../shared/room/championship/api.ts';
import { useApi } from '../site/api.ts';
import { Problem } from '../site/frame.tsx';
import { championshipLink } from '../ui/round-words.ts';
import './championship.css';

/** The server's championships. Where there are none it shows `whenNone`, or nothing. */
export function ChampionshipLinks({ whenNone }: { whenNone?: string }) {
  const { answer, error } = useApi<{ championships: ChampionshipListing[] }>('championships');
  if (!answer?.championships.length) {
    if (!whenNone) return null;
    return answer ? <p class="panel muted">{whenNone}</p> : <Problem error={error} />;
  }
  return (
    <section class="panel" aria-label="Championships">
      <h2>Championships</h2>
      <ul class="championship-links">
        {answer.championships.map(({ id, name }) => (
          <li key={id}>
            <a href={championshipLink(id)}>
              <bdi>{name}</bdi>
            </a>
          </li>
        ))}
      </ul>
    </section>
  );
}
