import { useMemo } from 'preact/hooks';
import { raceDistanceM } from '../../../shared/racing/rules/places.ts';
import { finishTimeMs } from '../../../shared/racing/rules/scoreboard.ts';
import { formatCount, formatGap, formatPenalty, formatTime } from '../format.ts';
import { Swatch } from '../swatch.tsx';
import type { HudProps } from './shown-race.ts';
import { isFinishProvisional, RaceFront } from './timing.ts';
import './parts.css';

interface Props extends HudProps {
  onPick?: (slot: number) => void;
  /** For a race that is known in advance. Without it, gaps come from the frames shown so far. */
  progress?: { passedAtMs(slot: number, distanceM: number): number | null };
}

/** The timing tower: every car in order, with its gap to the front or to the best lap. With `onPick`, a row can be chosen. */
export function Standings({ race, frame, focus, onPick, progress }: Props) {
  const { board, setup, track } = race;
  const front = useMemo(() => new RaceFront(), [setup]);
  const finishM = setup.laps * track.lengthM;
  const distancesM = board.scores.map(({ status, distanceM }, slot) => {
    if (status === 'racing') return Math.min(raceDistanceM(board, track, frame.cars[slot], slot), finishM);
    return status === 'finished' ? finishM : distanceM;
  });
  const order = board.order((slot) => distancesM[slot]);
  const [leader] = order;
  if (frame.raceTimeMs >= 0) front.record(distancesM[leader], frame.raceTimeMs);

  const lapGapOf = (slot: number): string => {
    const { bestLapMs } = board.scores[slot];
    if (bestLapMs === null) return 'No time';
    return slot === leader ? formatTime(bestLapMs) : formatGap(bestLapMs - (board.scores[leader].bestLapMs ?? 0));
  };
  const gapOf = (slot: number): string => {
    const { status, connected } = board.scores[slot];
    const [timeMs, winnerMs] = [slot, leader].map((car) => finishTimeMs(board.scores[car]));
    if (timeMs !== null && winnerMs !== null) {
      if (slot !== leader) return formatGap(timeMs - winnerMs, 1);
      return isFinishProvisional(board, slot, frame.raceTimeMs) ? 'Finished' : 'Winner';
    }
    if (status !== 'racing') return 'Out';
    if (!connected) return 'Away';
    if (frame.raceTimeMs < 0) return '';
    if (slot === leader) return 'Leader';
    const lapsDown = Math.floor((distancesM[leader] - distancesM[slot]) / track.lengthM);
    if (lapsDown > 0) return `+${formatCount(lapsDown, 'lap')}`;
    const passedAtMs = progress?.passedAtMs(leader, distancesM[slot]) ?? null;
    const gapMs = passedAtMs === null ? front.gapMs(distancesM[slot]) : Math.max(frame.raceTimeMs - passedAtMs, 0);
    return gapMs === null ? '' : formatGap(gapMs, 1);
  };

  return (
    <ol class="standings" aria-label="Standings">
      {order.map((slot, index) => {
        const { name, colour } = board.entrants[slot];
        const { status, points, penaltyMs } = board.scores[slot];
        const cells = (
          <>
            <b>{index + 1}</b>
            <Swatch colour={colour} />
            <bdi>{name}</bdi>
            {setup.rules === 'arcade' && <span class="points">{points}</span>}
            {penaltyMs > 0 && <span class="penalty">{formatPenalty(penaltyMs)}</span>}
            <span class="gap">{setup.timed ? lapGapOf(slot) : gapOf(slot)}</span>
          </>
        );
        return (
          <li
            key={slot}
            data-status={status}
            aria-current={slot === focus}
            // A small screen shows only the leader and the cars on either side.
            class={index === 0 || Math.abs(index - order.indexOf(focus)) <= 1 ? 'near' : 'far'}
          >
            {onPick ? (
              <button type="button" class="row" onClick={() => onPick(slot)}>
                {cells}
              </button>
            ) : (
              <div class="row">{cells}</div>
            )}
          </li>
        );
      })}
    </ol>
  );
}
