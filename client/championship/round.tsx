import { useState } from 'preact/hooks';
import type { ChampionshipRound, ChampionshipSession } from '../../shared/room/championship/api.ts';
import type { ListedRace } from '../../shared/room/http-api.ts';
import { Race } from '../results/race.tsx';
import { useApi } from '../site/api.ts';
import { Problem } from '../site/frame.tsx';
import { PenaltyText } from '../site/penalty.tsx';
import { describeRound, isOver } from '../ui/round-words.ts';
import { describeSession } from '../ui/session-words.ts';
import '../results/results.css';

interface Props {
  round: ChampionshipRound;
  number: number;
  trackTitle: string;
}

export function Round({ round, number, trackTitle }: Props) {
  return (
    <section class="panel round" aria-label={`Round ${number}`}>
      <div class="bar">
        <div>
          <h2>
            <span class="muted">Round {number}</span> <bdi>{trackTitle}</bdi>
          </h2>
          <p class="muted">{describeRound(round)}</p>
        </div>
        {!isOver(round) && (
          <a class="button primary" href={`./?room=${round.code}`}>
            Join or watch
          </a>
        )}
      </div>
      {round.sessions.map((session, index) => (
        <Session key={index} session={session} isRun={index < round.sessionsRun} />
      ))}
    </section>
  );
}

function Session({ session, isRun }: { session: ChampionshipSession; isRun: boolean }) {
  const [isOpen, setOpen] = useState(false);
  const { raceId, penalties } = session;
  return (
    <div class="session">
      <div class="bar">
        <p>{describeSession(session)}</p>
        {raceId && (
          <button type="button" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
            {isOpen ? 'Hide' : 'Result'}
          </button>
        )}
        {isRun && !raceId && <p class="muted">The host removed its result.</p>}
      </div>
      {isOpen && raceId ? (
        <Result key={penalties.map(({ id }) => id).join()} id={raceId} />
      ) : (
        penalties.map((penalty) => (
          <p class="decided" key={penalty.id}>
            <bdi>{penalty.name}</bdi>: <PenaltyText penalty={penalty} />
          </p>
        ))
      )}
    </div>
  );
}

function Result({ id }: { id: string }) {
  const { answer, error } = useApi<ListedRace>(`results/${id}`);
  return answer ? <Race race={answer} open /> : <Problem error={error} />;
}
