import type { Result } from '../../../shared/racing/rules/scoreboard.ts';
import { formatGap, formatTime } from '../format.ts';
import { RETIREMENT_WORDS } from '../hud/banner.tsx';
import { Swatch } from '../swatch.tsx';
import './results.css';

interface Props {
  results: readonly Result[];
  ownSlot: number | null;
}

export function ResultsTable({ results, ownSlot }: Props) {
  const showsPoints = results.some(({ points }) => points > 0);
  const fastestMs = Math.min(...results.map(({ bestLapMs }) => bestLapMs ?? Infinity));
  const outcome = ({ status, timeMs, position }: Result) => {
    if (status !== 'racing' && status !== 'finished') return RETIREMENT_WORDS[status];
    return position === 1 || timeMs === null ? formatTime(timeMs) : formatGap(timeMs - (results[0].timeMs ?? 0));
  };
  return (
    <table class="results-table">
      <thead>
        <tr>
          <th scope="col">Pos</th>
          <th scope="col">Driver</th>
          {[...(showsPoints ? ['Drones'] : []), 'Best lap', 'Time'].map((title) => (
            <th key={title} scope="col" class="number">
              {title}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {results.map((result) => (
          <tr key={result.slot} aria-current={result.slot === ownSlot}>
            <td>{result.position}</td>
            <th scope="row">
              <Swatch colour={result.colour} />
              <bdi>{result.name}</bdi>
            </th>
            {showsPoints && <td class="number warn">{result.points}</td>}
            <td class={`number ${result.bestLapMs === fastestMs ? 'fastest' : 'muted'}`}>
              {formatTime(result.bestLapMs)}
            </td>
            <td class={`number ${result.timeMs === null ? 'muted' : ''}`}>{outcome(result)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
