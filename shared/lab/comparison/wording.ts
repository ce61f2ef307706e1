// What the figures are called and how they are written, the same in every form of the report.
import { formatCount } from '../../text/format-count.ts';
import type { Figure, GameTerms, Report } from './report.ts';

/** In the order of the report's table. Lower is better for all of them. */
export function labelsOf({ body }: GameTerms) {
  return {
    'inputToOwnScreenMs.p50': 'Input to own screen, p50 ms',
    'inputToOwnScreenMs.p99': 'Input to own screen, p99 ms',
    'inputToRemoteScreenMs.p50': 'Input to remote screen, p50 ms',
    'inputToRemoteScreenMs.p99': 'Input to remote screen, p99 ms',
    'opponentErrorM.p50': 'Opponent error, p50 m',
    'opponentErrorM.p95': 'Opponent error, p95 m',
    'opponentErrorM.p99': 'Opponent error, p99 m',
    'correctionM.p99': 'Correction, p99 m',
    'clockErrorMs.p99': 'Clock error, p99 ms',
    frozenFramePct: 'Frozen frames, %',
    lostControlPct: 'Lost control, % of ticks',
    ownJumpsPerMinute: `Own ${body} jumps a minute`,
    contactDisagreementPct: 'Contacts disputed, %',
    finishDisagreementPct: 'Finishes disputed, %',
    downBytesPerS: 'Download, bytes/s',
    upBytesPerS: 'Upload, bytes/s',
  } satisfies Partial<Record<Figure, string>>;
}

export type LabelledFigure = keyof ReturnType<typeof labelsOf>;

/** Those that a choice turns on. Charts and the spread across seeds show these. */
export const KEY_FIGURES: readonly LabelledFigure[] = [
  'opponentErrorM.p99',
  'inputToOwnScreenMs.p99',
  'inputToRemoteScreenMs.p50',
  'frozenFramePct',
  'lostControlPct',
  'ownJumpsPerMinute',
  'contactDisagreementPct',
  'upBytesPerS',
];

/** About three significant digits, and a dash for what could not be observed. */
export function written(value: number | null | undefined): string {
  if (typeof value !== 'number') return '-';
  const size = Math.abs(value);
  return String(Number(value.toFixed(size >= 100 ? 0 : size >= 10 ? 1 : size >= 1 ? 2 : 3)));
}

export function gigabytes(bytesPerS: number | null, hours: number): number | null {
  return bytesPerS === null ? null : Number(((bytesPerS * 3600 * hours) / 1e9).toPrecision(3));
}

/** "A, B and C". */
export function listed(items: readonly string[]): string {
  return items.length > 1 ? `${items.slice(0, -1).join(', ')} and ${items.at(-1)}` : items.join('');
}

export function heading({ source, network, players, laps, track, seeds, game }: Report): string {
  const what = laps === null ? game.name : `${formatCount(laps, 'lap')} of ${track}`;
  const races = `${formatCount(players, 'player')}, ${what}, ${formatCount(seeds.length, 'seed')}`;
  return `${source === 'simulated' ? 'Simulated' : 'Measured'}: ${network}; ${races}`;
}
