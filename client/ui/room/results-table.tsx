import type { Result } from '../../../shared/racing/rules/scoreboard.ts';
import type { SessionKind } from '../../../shared/racing/rules/setup.ts';
import type { Ending } from '../../../shared/room/ending.ts';
import { formatGap, formatPenalty, formatTime } from '../format.ts';
import { describeRetirement } from '../reasons.ts';
import { Swatch } from '../swatch.tsx';
import './results.css';

type Row = Result & { disqualified?: boolean };

interface Props {
  results: readonly Row[];
  ownSlot: number | null;
  ending?: Ending;
  kind?: SessionKind;
}

export function ResultsTable({ results, ownSlot, ending, kind = 'race' }: Props) {
  const timed = kind !== 'race';
  const showsPoints = results.some(({ points }) => points > 0);
  const fastestMs = Math.min(...results.map(({ bestLapMs }) => bestLapMs ?? Infinity));
  const timeOf = ({ timeMs, position }: Result) =>
    position === 1 || timeMs === null ? formatTime(timeMs) : formatGap(timeMs - (results[0].timeMs ?? 0));
  const lastCell = (result: Row) => {
    if (result.disqualified) return 'Disqualified';
    if (!timed) return describeRetirement(result, ending) ?? timeOf(result);
    if (result.timeMs === null) return result.lapsMs.length > 0 ? 'No valid lap' : 'No time';
    return result.position === 1 ? '' : timeOf(result);
  };
  return (
    <table class="results-table">
      <thead>
        <tr>
          <th scope="col">Pos</th>
          <th scope="col">Driver</th>
          {[...(showsPoints ? ['Drones'] : []), 'Best lap', timed ? 'Gap' : 'Time'].map((title) => (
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
            <td class={`number ${result.timeMs === null ? 'muted' : ''}`}>
              {lastCell(result)}
              {result.timeMs !== null && !!result.cutPenaltyMs && (
                <small class="cut-penalty warn">with {formatPenalty(result.cutPenaltyMs)} for cuts</small>
              )}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
