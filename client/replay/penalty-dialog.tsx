import { useState } from 'preact/hooks';
import { MAX_PENALTY_MS, MAX_REASON_LENGTH } from '../../shared/racing/rules/penalties.ts';
import { Problem } from '../site/frame.tsx';
import { SignIn } from '../site/sign-in.tsx';
import { formatTime } from '../ui/format.ts';
import { Dialog } from '../ui/widgets/dialog.tsx';
import { Choice, Select } from '../ui/widgets/fields.tsx';
import type { Stewarding } from './use-stewarding.ts';

const DEFAULT_PENALTY_S = 5;

const SANCTIONS = [
  ['time', 'Add time'],
  ['disqualify', 'Disqualify'],
] as const;

/** What the dialog opens with. */
export interface PenaltyDraft {
  /** Those who may get the penalty, the likeliest first. */
  names: string[];
  /** A suggestion. */
  reason: string;
  atMs: number | null;
}

interface Props {
  draft: PenaltyDraft;
  stewarding: Stewarding;
  onClose(): void;
}

export function PenaltyDialog({ draft, stewarding, onClose }: Props) {
  const { atMs, names } = draft;
  const [name, setName] = useState(names[0]);
  const [sanction, setSanction] = useState<(typeof SANCTIONS)[number][0]>('time');
  const [seconds, setSeconds] = useState(String(DEFAULT_PENALTY_S));
  const [reason, setReason] = useState(draft.reason);

  async function submit(event: Event) {
    event.preventDefault();
    const given = sanction === 'time' ? { addMs: Math.round(Number(seconds) * 1000) } : { disqualify: true as const };
    if (await stewarding.give({ name, reason, atMs, ...given })) onClose();
  }

  const hasNoTime = stewarding.race?.entries.find((entry) => entry.name === name)?.timeMs === null;
  return (
    <Dialog title={atMs === null ? 'Penalty' : `Penalty at ${formatTime(atMs, 1)}`} onClose={onClose}>
      {stewarding.isSignedIn ? (
        <form class="stack" onSubmit={submit}>
          <Select label="Driver" options={names.map((name) => [name, name])} value={name} onChange={setName} />
          <Choice label="Penalty" options={SANCTIONS} value={sanction} onChange={setSanction} />
          {sanction === 'time' && (
            <label class="field">
              <span class="caption">Seconds</span>
              <input
                type="number"
                min={0.001}
                max={MAX_PENALTY_MS / 1000}
                step="any"
                required
                value={seconds}
                onInput={(event) => setSeconds(event.currentTarget.value)}
              />
            </label>
          )}
          {sanction === 'time' && hasNoTime && <p class="hint warn">This driver has no time, so their place stays.</p>}
          <label class="field">
            <span class="caption">Reason, shown with the result</span>
            <input
              required
              maxLength={MAX_REASON_LENGTH}
              value={reason}
              onInput={(event) => setReason(event.currentTarget.value)}
            />
          </label>
          <button type="submit" class="primary" disabled={stewarding.busy}>
            Give the penalty
          </button>
          <Problem error={stewarding.error} />
        </form>
      ) : (
        <SignIn refusal={stewarding.error} onToken={stewarding.signIn} />
      )}
    </Dialog>
  );
}
