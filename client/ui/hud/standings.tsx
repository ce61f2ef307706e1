import { useMemo } from 'preact/hooks';
import { raceDistanceM } from '../../../shared/racing/rules/places.ts';
import { formatCount, formatGap } from '../format.ts';
import { Swatch } from '../swatch.tsx';
import type { HudProps } from './shown-race.ts';
import { RaceFront } from './timing.ts';
import './parts.css';

interface Props extends HudProps {
  onPick?: (slot: number) => void;
  /** For a race that is known in advance. Without it, gaps come from the frames shown so far. */
  progress?: { passedAtMs(slot: number, distanceM: number): number | null };
}

/** The timing tower: every car in order, with its gap to the front. With `onPick`, a row can be chosen. */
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

  const gapOf = (slot: number): string => {
    const { status, connected, splitsMs } = board.scores[slot];
    if (status === 'finished') {
      const last = splitsMs.length - 1;
      return slot === leader ? 'Winner' : formatGap(splitsMs[last] - board.scores[leader].splitsMs[last], 1);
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
        const { name, colour } = setup.entrants[slot];
        const { status, points } = board.scores[slot];
        const cells = (
          <>
            <b>{index + 1}</b>
            <Swatch colour={colour} />
            <bdi>{name}</bdi>
            {setup.rules === 'arcade' && <span class="points">{points}</span>}
            <span class="gap">{gapOf(slot)}</span>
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
