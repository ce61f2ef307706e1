import { useState } from 'preact/hooks';
import type { ResultsPage } from '../../shared/room/http-api.ts';
import { useApi } from '../site/api.ts';
import { Problem } from '../site/frame.tsx';
import { Race } from './race.tsx';

const RACES_PER_PAGE = 10;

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
export function Races({ filter, page, restoredPages, before, openFirst, onPage }: RacesProps) {
  const [showsMore, setShowsMore] = useState(page < restoredPages);
  const showMore = () => {
    setShowsMore(true);
    onPage(page + 1);
  };
  const { answer, error } = useApi<ResultsPage>(
    `results?limit=${RACES_PER_PAGE}&${filter}${before ? `&before=${before}` : ''}`,
  );
  if (!answer) return error ? <Problem error={error} /> : <p class="muted">Loading…</p>;
  if (answer.results.length === 0) {
    const asked = new URLSearchParams(filter);
    if (asked.has('driver')) return <p class="panel muted">This driver has no such result yet.</p>;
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
