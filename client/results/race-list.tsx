import type { ComponentChildren } from 'preact';
import { SESSION_KINDS } from '../../shared/racing/rules/setup.ts';
import type { useQuery } from '../site/query.ts';
import { SESSION_NAMES } from '../ui/session-words.ts';
import { Select } from '../ui/widgets/fields.tsx';
import { Races } from './races.tsx';

/** So that no link makes the page fetch every race. */
const MAX_PAGES_RESTORED = 20;

interface Props {
  address: ReturnType<typeof useQuery>;
  /** What the API is to filter by, beside the kind of session. */
  only: Record<string, string>;
  openFirst: boolean;
  /** Further filters. */
  children?: ComponentChildren;
}

/** Stored results, under their filters. The kind of session and the number of open pages are kept in the address. */
export function RaceList({ address: [query, changeQuery], only, openFirst, children }: Props) {
  const kind = SESSION_KINDS.find((known) => known === query.get('kind')) ?? 'race';
  const filter = String(new URLSearchParams({ ...only, ...(kind !== 'race' && { kind }) }));
  return (
    <section aria-labelledby="races">
      <h2 id="races" class="unseen">
        Races
      </h2>
      <div class="bar filters">
        {children}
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
        restoredPages={Math.min(Number(query.get('pages')) || 1, MAX_PAGES_RESTORED)}
        openFirst={openFirst}
        onPage={(page) => changeQuery({ pages: String(page) })}
      />
    </section>
  );
}
