import { useEffect, useState } from 'preact/hooks';
import type { Device } from '../input/devices.ts';
import { Choice } from '../ui/widgets/fields.tsx';

/** Where the visitor drives: nowhere, in the pane of that index, or in both. */
export type DriverChoice = 'bot' | 0 | 1 | 'both';

const DRIVER_CHOICES: readonly (readonly [DriverChoice, string])[] = [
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
  keyboard: 'C changes sides, R respawns, Esc hands back to the bot.',
  gamepad: 'Y respawns, and Start leads to the settings.',
  touch: 'Tap the other race to drive there.',
};
/** Under this share of real time, the slow motion can be felt. */
const SLOW_PACE = 0.9;
const COPIED_MS = 2000;

interface Props {
  driver: DriverChoice;
  device: Device;
  /** False while a form control has the keys. */
  keysDrive: boolean;
  paused: boolean;
  pace: number;
  link: string;
  onDriver(driver: DriverChoice): void;
  onPause(): void;
  onRestart(): void;
}

function adviceFor({ driver, device, keysDrive }: Props): string {
  if (!keysDrive && device !== 'touch')
    return `${device === 'gamepad' ? 'Start' : 'Esc'} gives the controls back to the car.`;
  if (driver === 'bot') return `A bot drives your car in both races. ${TAKING_OVER[device]}`;
  if (driver === 'both') return 'Your controls drive both races, which will drift apart. Restart lines them up again.';
  return `A bot drives your car in the other race. ${CHANGING_SIDES[device]}`;
}

export function Toolbar(props: Props) {
  const { driver, paused, pace, link, onDriver, onPause, onRestart } = props;
  return (
    <div class="toolbar">
      <Choice label="Driver" options={DRIVER_CHOICES} value={driver} onChange={onDriver} />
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
