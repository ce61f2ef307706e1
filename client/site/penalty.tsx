import type { Penalty } from '../../shared/racing/rules/penalties.ts';
import { formatPenalty, formatTime } from '../ui/format.ts';

/** A steward's penalty and its reason, as a phrase. */
export function PenaltyText({ penalty: { addMs, reason, atMs } }: { penalty: Penalty }) {
  return (
    <>
      <b class={addMs ? 'warn' : 'bad'}>{addMs ? formatPenalty(addMs) : 'Disqualified'}</b> <bdi>{reason}</bdi>
      {atMs !== null && <span class="muted"> (at {formatTime(atMs, 1)})</span>}
    </>
  );
}
