// Times, speeds and places as a timing screen writes them.
import { formatTime } from '../../shared/racing/format-time.ts';
import { formatCount } from '../../shared/text/format-count.ts';

export { formatCount, formatTime };

export const SPEED_UNITS = ['mph', 'km/h'] as const;
export type SpeedUnit = (typeof SPEED_UNITS)[number];

const DATE_TIME = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });
const PER_MPS: Record<SpeedUnit, number> = { mph: 3600 / 1609.344, 'km/h': 3.6 };

/** `+0.412` or `−1.250`, with minutes only when there are some. */
export function formatGap(gapMs: number, decimals: 1 | 2 | 3 = 3): string {
  return (gapMs < 0 ? '−' : '+') + formatTime(Math.abs(gapMs), decimals).replace(/^0:0?/, '');
}

export function formatSpeed(speedMps: number, unit: SpeedUnit): string {
  return String(Math.round(speedMps * PER_MPS[unit]));
}

export function formatLength(lengthM: number): string {
  return `${(lengthM / 1000).toFixed(2)} km`;
}

/** `1st`, `2nd`, `11th`. */
export function formatPlace(position: number): string {
  const teen = position % 100 >= 11 && position % 100 <= 13;
  return position + (teen ? 'th' : (['th', 'st', 'nd', 'rd'][position % 10] ?? 'th'));
}

/** `+4 s`. */
export function formatPenalty(penaltyMs: number): string {
  return `+${penaltyMs / 1000} s`;
}

/** `2:05`, counting down. */
export function formatClock(leftMs: number): string {
  const seconds = Math.ceil(leftMs / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
}

/** `5 min`, or `90 s` for what is not whole minutes. */
export function formatDuration(seconds: number): string {
  return seconds % 60 === 0 ? `${seconds / 60} min` : `${seconds} s`;
}

/** In the reader's own language and time zone. */
export function formatDateTime(iso: string): string {
  return DATE_TIME.format(new Date(iso));
}
