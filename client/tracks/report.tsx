import { climbM } from '../../shared/racing/track/relief.ts';
import type { Track } from '../../shared/racing/track/track.ts';
import { formatLength, formatTime } from '../ui/format.ts';
import type { Position } from './draft.ts';
import type { Finding } from './inspect.ts';

interface Props {
  track: Track | null;
  findings: readonly Finding[];
  /** Whether the findings are for the road that is shown. */
  isCurrent: boolean;
  /** Null while there is no time for this road. */
  botLapS: number | null;
  onSelect(at: Position): void;
}

/** The verdict on the draft, its figures, and the words for each mark on the map. */
export function Report({ track, findings, isCurrent, botLapS, onSelect }: Props) {
  const hasFault = findings.some(({ kind }) => kind === 'fault');
  const [tone, verdict] = hasFault ? ['bad', "Can't be raced yet"] : ['good', 'Can be raced'];
  return (
    <section class="panel report" aria-label="Report">
      <h3 aria-live="polite" class={isCurrent ? tone : 'muted'}>
        {isCurrent ? verdict : 'Checking…'}
      </h3>
      <dl>
        <Figure name="Length" value={track && formatLength(track.lengthM)} />
        <Figure name="Climb" value={track && `${Math.round(climbM(track.source.points))} m`} />
        <Figure name="Bot's lap" value={botLapS === null ? null : formatTime(1000 * botLapS)} />
      </dl>
      {findings.map(({ kind, text, at }, index) => (
        <div key={index} class={`finding ${kind}`}>
          <p>{text}</p>
          {at && (
            <button type="button" onClick={() => onSelect(at)}>
              Select
            </button>
          )}
        </div>
      ))}
    </section>
  );
}

function Figure({ name, value }: { name: string; value: string | null }) {
  return (
    <div>
      <dt class="caption">{name}</dt>
      <dd>{value ?? '–'}</dd>
    </div>
  );
}
