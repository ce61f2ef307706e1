// How notes and refusals write figures and names.
import { formatCount } from '../../../text/format-count.ts';

const MOST_LISTED = 6;
const LONGEST_QUOTE = 40;

export function metres(value: number): string {
  return `${value < 10 ? Number(value.toFixed(1)) : value.toFixed(0).replace(/\B(?=(\d{3})+$)/g, ',')} m`;
}

/** Text from a file, made safe for one line of a terminal or a log. */
export function quoted(text: string): string {
  return JSON.stringify(text.replace(/\p{Cc}+/gu, ' ').slice(0, LONGEST_QUOTE));
}

export function listed(items: readonly string[]): string {
  const distinct = [...new Set(items)];
  const more = distinct.length - MOST_LISTED;
  return distinct.slice(0, MOST_LISTED).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

/** One note on the points that a step left out, or none if it left none out. */
export function leftOut(points: readonly { at: string }[], why: string): string[] {
  if (points.length === 0) return [];
  return [`Left out ${formatCount(points.length, 'point')} ${why}: ${listed(points.map(({ at }) => at))}.`];
}
