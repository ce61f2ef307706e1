import { textTable } from '../terminal/text-table.ts';
import type { BotReport } from './fleet.ts';

const figure = (value: number | null | undefined, digits: number, unit: string) =>
  typeof value === 'number' ? `${value.toFixed(digits)} ${unit}` : '-';

function pathOf({ transport, peers }: BotReport): string {
  const direct = peers.filter(({ path }) => path === 'direct').length;
  return peers.length > 0 ? `${transport}, ${direct}/${peers.length} peers direct` : transport;
}

const COLUMNS: Record<string, (bot: BotReport) => string> = {
  Place: ({ position }) => String(position ?? '-'),
  Name: ({ name }) => name,
  Time: ({ timeMs, status }) => (timeMs === null ? (status ?? 'did not race') : figure(timeMs / 1000, 3, 's')),
  Transport: pathOf,
  'Round trip': ({ rttMs }) => figure(rttMs, 1, 'ms'),
  'Correction p99': ({ correctionM }) => figure(correctionM?.p99, 3, 'm'),
  'Input to remote screen p50': ({ inputToRemoteScreenMs }) => figure(inputToRemoteScreenMs?.p50, 0, 'ms'),
};

/** The bots in finishing order, for a terminal. */
export function botTable(players: readonly BotReport[]): string {
  const placed = players.toSorted((a, b) => (a.position ?? Infinity) - (b.position ?? Infinity));
  const rows = [Object.keys(COLUMNS), ...placed.map((bot) => Object.values(COLUMNS).map((cell) => cell(bot)))];
  return textTable(rows);
}
