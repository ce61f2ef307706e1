import { formatTime } from '../format.ts';
import { MEDAL_NAMES, type Trial } from './use-trial.ts';
import './trial.css';

/** A time trial's tower: the medals, the chosen driver's lap and the player's own, fastest first. */
export function Targets({ trial: { medals, rival, bestMs, ghost, choice } }: { trial: Trial }) {
  const rows = [
    { key: 'own', name: 'Your best', timeMs: bestMs },
    ...medals.map(({ metal, ghost }) => ({ key: metal, name: MEDAL_NAMES[metal], timeMs: ghost.lapMs })),
    ...(rival ? [{ key: 'rival', name: rival.name, timeMs: rival.timeMs }] : []),
  ].sort((a, b) => (a.timeMs ?? Infinity) - (b.timeMs ?? Infinity));
  const beaten = (timeMs: number | null) => bestMs !== null && timeMs !== null && bestMs <= timeMs;
  const hasNoGhost = choice.of === 'driver' && rival !== undefined && !rival?.ghost;
  return (
    <>
      <ol class="standings targets" aria-label="Times to beat">
        {rows.map(({ key, name, timeMs }) => (
          <li key={key} data-status="racing" aria-current={key === 'own'}>
            <div class="row">
              <b>
                {key !== 'own' && (
                  <i class={key}>
                    {beaten(timeMs) && (
                      <span role="img" aria-label="Beaten">
                        ✓
                      </span>
                    )}
                  </i>
                )}
              </b>
              <bdi>{name}</bdi>
              <span class="gap">{formatTime(timeMs)}</span>
            </div>
          </li>
        ))}
      </ol>
      {hasNoGhost && (
        <p class="trial-note warn">
          <bdi>{choice.name}</bdi> has no {rival ? 'ghost' : 'lap'} on this track.
        </p>
      )}
      {ghost && (
        <p class="trial-note">
          Ghost: <bdi>{ghost.entrant.name}</bdi>
        </p>
      )}
    </>
  );
}
