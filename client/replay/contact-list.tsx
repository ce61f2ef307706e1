import { useState } from 'preact/hooks';
import type { Entrant } from '../../shared/racing/rules/setup.ts';
import { formatPenalty, formatSpeed, formatTime, type SpeedUnit } from '../ui/format.ts';
import { Swatch } from '../ui/swatch.tsx';
import { Choice } from '../ui/widgets/fields.tsx';
import type { Incident } from './incidents.ts';

/** A long race has thousands of contacts. */
const ROWS_PER_PAGE = 100;

const FILTERS = [
  ['all', 'All'],
  ['cars', 'Car to car'],
  ['cuts', 'Cuts'],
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
  /** Only for a steward who is signed in. */
  onPenalise?(incident: Incident): void;
}

export function ContactList({ incidents, entrants, focus, current, units, onPick, onPenalise }: Props) {
  const [filter, setFilter] = useState<(typeof FILTERS)[number][0]>('all');
  const [rows, setRows] = useState(ROWS_PER_PAGE);
  const listed = incidents.filter(
    ({ type, slot, other }) =>
      ({ all: true, cars: other !== null, cuts: type !== 'contact', followed: slot === focus || other === focus })[
        filter
      ],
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
        Contacts and cuts <span class="muted">{listed.length}</span>
      </h2>
      <Choice label="Which contacts" options={FILTERS} value={filter} onChange={setFilter} />
      {listed.length === 0 && <p class="muted">{incidents.length === 0 ? 'A clean race.' : 'None of these.'}</p>}
      <ol>
        {listed.slice(0, rows).map((incident) => (
          <li key={incident}>
            <button type="button" aria-current={incident === current} onClick={() => onPick(incident)}>
              <time>{formatTime(incident.timeMs, 1)}</time>{' '}
              <span class="parties">
                {driver(incident.slot)} {incident.type === 'contact' && <span class="unseen">and</span>}{' '}
                {incident.other === null ? <span class="muted">{describeSolo(incident)}</span> : driver(incident.other)}
              </span>{' '}
              <Impact incident={incident} units={units} />
            </button>
            {onPenalise && (
              <button
                type="button"
                class="penalise"
                aria-label={`Give a penalty for the incident at ${formatTime(incident.timeMs, 1)}`}
                onClick={() => onPenalise(incident)}
              >
                Penalty
              </button>
            )}
          </li>
        ))}
        {listed.length > rows && (
          <li>
            <button type="button" class="more" onClick={() => setRows(rows + ROWS_PER_PAGE)}>
              Later contacts
            </button>
          </li>
        )}
      </ol>
    </section>
  );
}

/** What a car met, or did, on its own. */
function describeSolo(incident: Incident): string {
  if (incident.type === 'cut') return `gained ${(incident.gainedMs / 1000).toFixed(2)} s`;
  return incident.type === 'off' ? 'off the road' : 'the wall';
}

function Impact({ incident, units }: { incident: Incident; units: SpeedUnit }) {
  const [word, amount] =
    incident.type === 'contact'
      ? [incident.severity, `${formatSpeed(incident.joltMps, units).replace(/^0$/, '<1')} ${units}`]
      : ['Cut', incident.type === 'cut' ? `cost ${formatPenalty(incident.penaltyMs)}` : 'lap lost'];
  return (
    <span class="impact" data-severity={word}>
      <b>{word}</b> <small>{amount}</small>
    </span>
  );
}
