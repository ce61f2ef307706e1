// What the figures are called and how they are written, the same in every form of the report.
import type { Figure, Report } from './report.ts';

interface Line {
  figure: Figure;
  label: string;
}

export const LINES: readonly Line[] = [
  { figure: 'inputToOwnScreenMs.p50', label: 'Input to own screen, p50 ms' },
  { figure: 'inputToOwnScreenMs.p99', label: 'Input to own screen, p99 ms' },
  { figure: 'inputToRemoteScreenMs.p50', label: 'Input to remote screen, p50 ms' },
  { figure: 'inputToRemoteScreenMs.p99', label: 'Input to remote screen, p99 ms' },
  { figure: 'opponentErrorM.p50', label: 'Opponent error, p50 m' },
  { figure: 'opponentErrorM.p95', label: 'Opponent error, p95 m' },
  { figure: 'opponentErrorM.p99', label: 'Opponent error, p99 m' },
  { figure: 'ownCarAgeMs.p50', label: 'Own car age, p50 ms' },
  { figure: 'correctionM.p99', label: 'Correction, p99 m' },
  { figure: 'clockErrorMs.p99', label: 'Clock error, p99 ms' },
  { figure: 'frozenFramePct', label: 'Frozen frames, %' },
  { figure: 'contactDisagreementPct', label: 'Contacts disagreed on, %' },
  { figure: 'finishDisagreementPct', label: 'Finishes disagreed on, %' },
  { figure: 'downBytesPerS', label: 'Download, bytes/s' },
  { figure: 'upBytesPerS', label: 'Upload, bytes/s' },
  { figure: 'meanSpeedMps', label: 'Mean speed, m/s' },
  { figure: 'contactsPerMinute', label: 'Contacts a minute' },
];

/** Those that a choice turns on. Charts and the spread across seeds show these. */
export const KEY_LINES = LINES.filter(({ figure }) =>
  [
    'inputToOwnScreenMs.p99',
    'inputToRemoteScreenMs.p50',
    'opponentErrorM.p99',
    'frozenFramePct',
    'contactDisagreementPct',
    'upBytesPerS',
  ].includes(figure),
);

export const FOOTNOTE =
  'Lower is better, but for the last two rows, which say how hard the races were. A negative age is ahead of the server.';

/** About three significant digits, and a dash for what could not be observed. */
export function written(value: number | null | undefined): string {
  if (typeof value !== 'number') return '-';
  const size = Math.abs(value);
  return String(Number(value.toFixed(size >= 100 ? 0 : size >= 10 ? 1 : size >= 1 ? 2 : 3)));
}

const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? '' : 's'}`;

export function heading({ source, network, players, laps, track, seeds }: Report): string {
  const races = `${counted(players, 'player')}, ${counted(laps, 'lap')} of ${track}, ${counted(seeds.length, 'seed')}`;
  return `${source === 'simulated' ? 'Simulated' : 'Measured'}: ${network}; ${races}`;
}
