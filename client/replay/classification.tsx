import { isDisqualified } from '../../shared/racing/rules/penalties.ts';
import type { Result } from '../../shared/racing/rules/scoreboard.ts';
import type { SessionKind } from '../../shared/racing/rules/setup.ts';
import type { ListedRace } from '../../shared/room/http-api.ts';
import { Problem } from '../site/frame.tsx';
import { PenaltyText } from '../site/penalty.tsx';
import { ResultsTable } from '../ui/room/results-table.tsx';
import type { Stewarding } from './use-stewarding.ts';

/** The stored race's entries, each with its slot in the replay. They are matched by place, as a driver may be renamed. */
export function classifiedResults(asRaced: readonly Result[], race: ListedRace | null) {
  return (race?.entries ?? []).map((entry) => ({
    ...entry,
    slot: asRaced[(entry.asRaced ?? entry).position - 1].slot,
    disqualified: isDisqualified(entry),
  }));
}

interface Props {
  /** As the replay has them. */
  results: readonly Result[];
  kind: SessionKind;
  focus: number;
  stewarding: Stewarding;
  onPenalise(): void;
}

/** The results with the stewards' penalties. Without a stored race, they are as raced. */
export function Classification({ results, kind, focus, stewarding, onPenalise }: Props) {
  const { race, isSignedIn, busy } = stewarding;
  const classified = classifiedResults(results, race);
  const penalties = classified.flatMap(({ name, penalties }) => penalties.map((penalty) => ({ name, penalty })));
  return (
    <section class="panel final" aria-label="Results">
      <div class="bar">
        <h2>{race ? 'Results' : 'Results as raced'}</h2>
        {race && (
          <button type="button" onClick={onPenalise}>
            {isSignedIn ? 'Give a penalty' : 'Sign in as steward'}
          </button>
        )}
      </div>
      <ResultsTable results={race ? classified : results} ownSlot={focus} kind={kind} />
      {penalties.length > 0 && <h3>Penalties</h3>}
      {penalties.map(({ name, penalty }) => (
        <div class="bar decision" key={penalty.id}>
          <p>
            <bdi>{name}</bdi>: <PenaltyText penalty={penalty} />
          </p>
          {isSignedIn && (
            <button
              type="button"
              aria-label={`Withdraw the penalty of ${name}`}
              disabled={busy}
              onClick={() => confirm(`Withdraw this penalty of ${name}?`) && stewarding.withdraw(penalty.id)}
            >
              Withdraw
            </button>
          )}
        </div>
      ))}
      <Problem error={stewarding.error} />
    </section>
  );
}
