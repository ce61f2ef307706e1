import { useState } from 'preact/hooks';
import type { Entrant } from '../../shared/racing/rules/setup.ts';
import { formatSpeed, formatTime, type SpeedUnit } from '../ui/format.ts';
import { Swatch } from '../ui/swatch.tsx';
import { Choice } from '../ui/widgets/fields.tsx';
import type { Incident } from './incidents.ts';

/** A long race has thousands. */
const ROWS_A_PAGE = 100;

const FILTERS = [
  ['all', 'All'],
  ['cars', 'Car to car'],
  ['followed', 'This car'],
] as const;

interface Props {
  incidents: readonly Incident[];
  entrants: readonly Entrant[];
  /** The slot of the followed car. */
  focus: number;
  /** The one that is being played, if any. */
  current: Incident | undefined;
  units: SpeedUnit;
  onPick(incident: Incident): void;
}

export function ContactList({ incidents, entrants, focus, current, units, onPick }: Props) {
  const [filter, setFilter] = useState<(typeof FILTERS)[number][0]>('all');
  const [rows, setRows] = useState(ROWS_A_PAGE);
  const listed = incidents.filter(
    ({ slot, other }) => ({ all: true, cars: other !== null, followed: slot === focus || other === focus })[filter],
  );
  const driver = (slot: number) => (
    <span>
      <Swatch colour={entrants[slot].colour} />
      <bdi>{entrants[slot].name}</bdi>
    </span>
  );
  return (
    <section class="panel contacts" aria-label="Contacts">
      <h2>
        Contacts <span class="muted">{listed.length}</span>
      </h2>
      <Choice label="Which contacts" options={FILTERS} value={filter} onChange={setFilter} />
      {listed.length === 0 && <p class="muted">{incidents.length === 0 ? 'A clean race.' : 'None of these.'}</p>}
      <ol>
        {listed.slice(0, rows).map((incident) => (
          <li key={incident}>
            <button type="button" aria-current={incident === current} onClick={() => onPick(incident)}>
              <time>{formatTime(incident.timeMs, 1)}</time>{' '}
              <span class="parties">
                {driver(incident.slot)} <span class="unseen">and</span>{' '}
                {incident.other === null ? <span class="muted">the wall</span> : driver(incident.other)}
              </span>{' '}
              <span class="impact" data-severity={incident.severity}>
                <b>{incident.severity}</b>{' '}
                <small>
                  {formatSpeed(incident.joltMps, units).replace(/^0$/, '<1')} {units}
                </small>
              </span>
            </button>
          </li>
        ))}
        {listed.length > rows && (
          <li>
            <button type="button" class="more" onClick={() => setRows(rows + ROWS_A_PAGE)}>
              Later contacts
            </button>
          </li>
        )}
      </ol>
    </section>
  );
}
