import { useRef, useState } from 'preact/hooks';
import { CHAMPIONSHIP_LIMITS, type NewChampionship } from '../../../shared/room/championship/api.ts';
import { nextRound, RoundFields, SettingsFields, settingsIn, type Tracks } from './fields.tsx';
import { Form } from './form.tsx';

const DEFAULT_POINTS = [25, 18, 15, 12, 10, 8, 6, 4, 2, 1];

interface Props {
  tracks: Tracks;
  onCreate(championship: NewChampionship): Promise<unknown>;
}

export function NewChampionshipForm({ tracks, onCreate }: Props) {
  /** Keys keep each round's fields with it when an earlier round is removed. */
  const lastKey = useRef(0);
  const [rounds, setRounds] = useState(() => [{ key: 0, plan: nextRound([], tracks) }]);
  const plans = rounds.map(({ plan }) => plan);
  const submit = (form: FormData) => {
    const drivers = String(form.get('drivers'))
      .split('\n')
      .filter((line) => line.trim());
    return onCreate({ ...settingsIn(form), drivers, rounds: plans });
  };
  return (
    <Form submitLabel="Create the championship" onSubmit={submit}>
      <section class="panel">
        <h2>New championship</h2>
        <SettingsFields name="" points={DEFAULT_POINTS} />
        <label class="field">
          <span class="caption">Drivers, one on each line</span>
          <textarea name="drivers" rows={6} required />
        </label>
        <p class="hint">
          Up to {CHAMPIONSHIP_LIMITS.drivers}. Each gets a personal link, and signs up to nothing. You can change all of
          this later.
        </p>
      </section>
      {rounds.map(({ key, plan }, index) => (
        <section class="panel" key={key} aria-label={`Round ${index + 1}`}>
          <div class="bar">
            <h2>Round {index + 1}</h2>
            {rounds.length > 1 && (
              <button type="button" onClick={() => setRounds(rounds.toSpliced(index, 1))}>
                Remove
              </button>
            )}
          </div>
          <RoundFields round={plan} tracks={tracks} onChange={(plan) => setRounds(rounds.with(index, { key, plan }))} />
        </section>
      ))}
      {rounds.length < CHAMPIONSHIP_LIMITS.rounds && (
        <button
          type="button"
          onClick={() => setRounds([...rounds, { key: ++lastKey.current, plan: nextRound(plans, tracks) }])}
        >
          Add a round
        </button>
      )}
    </Form>
  );
}
