import type { Metrics } from '../../shared/lab/tally.ts';

/** Less than this from the present is the present, to within a frame. */
const PRESENT_MS = 8;

function metres(distanceM: number): string {
  return distanceM < 0.995 ? `${Math.round(distanceM * 100)} cm` : `${distanceM.toFixed(1)} m`;
}

function moment(ageMs: number): string {
  if (Math.abs(ageMs) < PRESENT_MS) return 'the present';
  return `${Math.round(Math.abs(ageMs))} ms ${ageMs < 0 ? 'ahead' : 'behind'}`;
}

const milliseconds = (timeMs: number) => `${Math.round(timeMs)} ms`;

/** What one arm is like, in four figures. */
export function Figures({ metrics }: { metrics: Metrics | undefined }) {
  const rows = [
    ['Your move shows after', metrics?.inputToOwnScreenMs?.p50, milliseconds],
    ['A rival’s shows after', metrics?.inputToRemoteScreenMs?.p50, milliseconds],
    ['Rivals are off by', metrics?.opponentErrorM?.p95, metres],
    ['Your car is drawn at', metrics?.ownCarAgeMs?.p50, moment],
  ] as const;
  return (
    <dl class="figures">
      {rows.map(([words, value, write]) => (
        <div key={words}>
          <dt>{words}</dt>
          <dd>{value === undefined ? '–' : write(value)}</dd>
        </div>
      ))}
    </dl>
  );
}
