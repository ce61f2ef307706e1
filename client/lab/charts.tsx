import type { Metrics } from '../../shared/lab/tally.ts';
import { Chart } from '../ui/chart.tsx';
import { READING_MS, type Reading } from './messages.ts';
import { SIDES } from './sides.ts';

const SPAN_S = 30;

interface Plot {
  title: string;
  unit: string;
  leastTop: number;
  decimals?: number;
  read(metrics: Metrics): number | null | undefined;
}

const scaled = (value: number | null, divisor: number) => (value === null ? null : value / divisor);

const PLOTS: readonly Plot[] = [
  { title: 'Rivals’ error', unit: 'm', leastTop: 1, decimals: 2, read: (all) => all.opponentErrorM?.p95 },
  { title: 'Your input delay', unit: 'ms', leastTop: 40, read: (all) => all.inputToOwnScreenMs?.p95 },
  { title: 'Rivals’ input delay', unit: 'ms', leastTop: 100, read: (all) => all.inputToRemoteScreenMs?.p95 },
  { title: 'Corrections', unit: 'm', leastTop: 0.2, decimals: 2, read: (all) => all.correctionM?.p95 },
  { title: 'Frozen frames', unit: '%', leastTop: 2, decimals: 1, read: (all) => all.frozenFramePct },
  { title: 'Lost control', unit: '%', leastTop: 5, decimals: 1, read: (all) => all.lostControlPct },
  { title: 'Your car’s jumps', unit: '/s', leastTop: 2, read: (all) => scaled(all.ownJumpsPerMinute, 60) },
  { title: 'Upload', unit: 'kB/s', leastTop: 20, read: (all) => scaled(all.upBytesPerS, 1000) },
  { title: 'Download', unit: 'kB/s', leastTop: 20, read: (all) => scaled(all.downBytesPerS, 1000) },
];

export interface History {
  /** In virtual time. */
  timesS: number[];
  /** For each time, by pane. */
  readings: Reading[][];
}

export const NO_HISTORY: History = { timesS: [], readings: [] };

export function extended({ timesS, readings }: History, newest: Reading[]): History {
  const kept = (SPAN_S * 1000) / READING_MS;
  return {
    timesS: [...timesS.slice(-kept), (timesS.at(-1) ?? 0) + READING_MS / 1000],
    readings: [...readings.slice(-kept), newest],
  };
}

export function Charts({ history: { timesS, readings } }: { history: History }) {
  return (
    <section class="panel charts" aria-label="Charts">
      {PLOTS.map(({ read, ...plot }) => (
        <Chart
          key={plot.title}
          {...plot}
          timesS={timesS}
          spanS={SPAN_S}
          heightPx={86}
          series={SIDES.map(({ letter, colour }, side) => ({
            label: letter,
            colour,
            values: readings.map((both) => read(both[side].recent) ?? null),
          }))}
        />
      ))}
      <p class="hint">
        The last {SPAN_S} s on your car’s screen. Delays and distances are each second’s 95th percentile.
      </p>
    </section>
  );
}
