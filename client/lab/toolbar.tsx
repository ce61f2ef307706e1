import { useEffect, useState } from 'preact/hooks';
import type { Device } from '../input/devices.ts';
import { Choice } from '../ui/widgets/fields.tsx';

/** Where the visitor drives: nowhere, in the pane of that index, or in both. */
export type Seat = 'bot' | 0 | 1 | 'both';

const SEATS: readonly (readonly [Seat, string])[] = [
  ['bot', 'Bot'],
  [0, 'You in A'],
  [1, 'You in B'],
  ['both', 'You in both'],
];

const TAKING_OVER: Record<Device, string> = {
  keyboard: 'Press an arrow key to take over.',
  gamepad: 'Pull a trigger to take over.',
  touch: 'Touch a pedal to take over.',
};
const CHANGING_SIDES: Record<Device, string> = {
  keyboard: 'C changes sides, R respawns, Esc lets go.',
  gamepad: 'Y respawns, and Start leads to the settings.',
  touch: 'Tap its picture to change sides.',
};
/** Under this share of real time, the slow motion can be felt. */
const SLOW_PACE = 0.9;
const COPIED_MS = 2000;

interface Props {
  seat: Seat;
  device: Device;
  /** False while a form control has the keys. */
  atWheel: boolean;
  paused: boolean;
  pace: number;
  link: string;
  onSeat(seat: Seat): void;
  onPause(): void;
  onRestart(): void;
}

function adviceFor({ seat, device, atWheel }: Props): string {
  if (!atWheel && device !== 'touch')
    return `${device === 'gamepad' ? 'Start' : 'Esc'} gives the controls back to the car.`;
  if (seat === 'bot') return `A bot drives your car in both races. ${TAKING_OVER[device]}`;
  if (seat === 'both') return 'Your controls drive both races, which will drift apart. Restart lines them up again.';
  return `A bot drives your car in the other race. ${CHANGING_SIDES[device]}`;
}

export function Toolbar(props: Props) {
  const { seat, paused, pace, link, onSeat, onPause, onRestart } = props;
  return (
    <div class="toolbar">
      <Choice label="Driver" options={SEATS} value={seat} onChange={onSeat} />
      <p class="hint">
        {adviceFor(props)}{' '}
        {pace < SLOW_PACE && !paused && (
          <span class="warn">This machine runs it at {Math.round(pace * 10) * 10}% speed.</span>
        )}
      </p>
      <div class="actions">
        <button type="button" class={paused ? 'primary' : ''} onClick={onPause}>
          {paused ? 'Resume' : 'Pause'}
        </button>
        <button type="button" onClick={onRestart}>
          Restart
        </button>
        <CopyLink link={link} />
      </div>
    </div>
  );
}

function CopyLink({ link }: { link: string }) {
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    const timer = copied ? setTimeout(() => setCopied(false), COPIED_MS) : undefined;
    return () => clearTimeout(timer);
  }, [copied]);
  const showIt = () => prompt('This link holds the settings:', link);
  // A page on plain HTTP has no clipboard.
  const copy = () =>
    isSecureContext ? navigator.clipboard.writeText(link).then(() => setCopied(true), showIt) : showIt();
  return (
    <button type="button" aria-live="polite" onClick={copy}>
      {copied ? 'Copied' : 'Copy link'}
    </button>
  );
}
