import type { Metrics } from '../../shared/lab/tally.ts';

/** An age of under half a frame is shown as “the present”. */
const PRESENT_MS = 8;

function metres(distanceM: number): string {
  return distanceM < 0.995 ? `${Math.round(distanceM * 100)} cm` : `${distanceM.toFixed(1)} m`;
}

function moment(ageMs: number): string {
  if (Math.abs(ageMs) < PRESENT_MS) return 'the present';
  return `${Math.round(Math.abs(ageMs))} ms ${ageMs < 0 ? 'ahead' : 'behind'}`;
}

const milliseconds = (timeMs: number) => `${Math.round(timeMs)} ms`;

type Row = readonly [words: string, value: number | null | undefined, write: (value: number) => string];

function FigureList({ kind, rows }: { kind: string; rows: readonly Row[] }) {
  return (
    <dl class={kind}>
      {rows.map(([words, value, write]) => (
        <div key={words}>
          <dt>{words}</dt>
          <dd>{typeof value === 'number' ? write(value) : '–'}</dd>
        </div>
      ))}
    </dl>
  );
}

/** What one arm feels like in four figures, and what it costs in three more. */
export function Figures({ metrics }: { metrics: Metrics | undefined }) {
  const feel: Row[] = [
    ['Your move shows after', metrics?.inputToOwnScreenMs?.p50, milliseconds],
    ['A rival’s shows after', metrics?.inputToRemoteScreenMs?.p50, milliseconds],
    ['Rivals are off by', metrics?.opponentErrorM?.p95, metres],
    ['Your car is drawn at', metrics?.ownCarAgeMs?.p50, moment],
  ];
  const costs: Row[] = [
    ['Lost control', metrics?.lostControlPct, (pct) => `${pct.toFixed(1)}%`],
    ['Your car jumps', metrics?.ownJumpsPerMinute, (jumps) => `${Math.round(jumps)}/min`],
    ['Upload', metrics?.upBytesPerS, (bytesPerS) => `${Math.round(bytesPerS / 1000)} kB/s`],
  ];
  return (
    <>
      <FigureList kind="figures" rows={feel} />
      <FigureList kind="costs" rows={costs} />
    </>
  );
}
