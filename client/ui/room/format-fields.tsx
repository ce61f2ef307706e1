import type { Session } from '../../../shared/connection/session.ts';
import type { GridOrder } from '../../../shared/room/schedule.ts';
import { formatDuration } from '../format.ts';
import { useGame } from '../game.ts';
import { describeSession } from '../session-words.ts';
import { Select, Switch } from '../widgets/fields.tsx';
import './format-fields.css';

const USUAL_SECONDS = [0, 60, 120, 180, 300, 600, 900, 1800];

function lengthOptions(chosenS: number) {
  const lengthsS = [...new Set([...USUAL_SECONDS, chosenS])].sort((a, b) => a - b);
  return lengthsS.map((seconds) => [seconds, seconds === 0 ? 'None' : formatDuration(seconds)] as const);
}

/** The owner's choice of what comes before the race. It is folded away, as most rooms just race. */
export function FormatFields({ session }: { session: Session }) {
  const { practiceS, qualifyingS, grid, trackLimits } = session.lobby.format;
  const qualifies = qualifyingS > 0;
  const grids: [GridOrder, string][] = [
    ['result', qualifies ? 'From qualifying' : 'From the last result'],
    ['reversed', qualifies ? 'From qualifying, reversed' : 'From the last result, reversed'],
  ];
  return (
    <details class="race-format">
      <summary>Qualifying, grid and track limits</summary>
      <div>
        <Select
          label="Practice"
          options={lengthOptions(practiceS)}
          value={practiceS}
          onChange={(practiceS) => session.setFormat({ practiceS })}
        />
        <Select
          label="Qualifying"
          options={lengthOptions(qualifyingS)}
          value={qualifyingS}
          onChange={(qualifyingS) => session.setFormat({ qualifyingS })}
        />
        <Select<GridOrder>
          label="Grid"
          options={qualifies ? grids : [['arrival', 'In order of arrival'], ...grids]}
          value={qualifies && grid === 'arrival' ? 'result' : grid}
          onChange={(grid) => session.setFormat({ grid })}
        />
        <Switch
          label="Track limits"
          value={trackLimits}
          onChange={(trackLimits) => session.setFormat({ trackLimits })}
        />
      </div>
    </details>
  );
}

/** What everyone in the room is told of the sessions, if they are more than a plain race. */
export function SessionList({ session }: { session: Session }) {
  const { sessions, session: next, format, fixedSessions } = session.lobby;
  const { server } = useGame();
  const gridNote = !fixedSessions && format.qualifyingS === 0 && format.grid !== 'arrival';
  return (
    <>
      {sessions.length > 1 && (
        <ol class="session-list" aria-label="Sessions">
          {sessions.map((plan, index) => (
            <li key={index} aria-current={index === next ? 'step' : undefined}>
              {describeSession(plan)}
            </li>
          ))}
        </ol>
      )}
      {gridNote && <p class="hint">The grid is the last result{format.grid === 'reversed' && ', reversed'}.</p>}
      {!format.trackLimits && (
        <p class="hint warn">Track limits are off{server?.trackLimits && ', so no lap counts for the leaderboard'}.</p>
      )}
    </>
  );
}
