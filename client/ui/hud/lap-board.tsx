import { liveOrder } from '../../../shared/racing/rules/places.ts';
import { isLapSpoiled, SECTORS } from '../../../shared/racing/rules/scoreboard.ts';
import { formatClock, formatGap, formatTime } from '../format.ts';
import { SESSION_NAMES } from '../session-words.ts';
import type { HudProps } from './shown-race.ts';
import { latestSplit, runningLapMs } from './timing.ts';
import './parts.css';

const SPLIT_SHOWN_MS = 3500;

/** The followed car's position, beside its lap or the session's clock. */
export function PlaceAndLap({ race: { board, setup, track }, frame, focus }: HudProps) {
  const { timed, laps } = setup;
  const { lapsMs, bestLapMs } = board.scores[focus];
  const order = liveOrder(board, track, frame.cars);
  const leftMs = 1000 * (timed?.seconds ?? 0) - Math.max(frame.raceTimeMs, 0);
  return (
    <div class="place-and-lap">
      <p class="place">
        <small>Pos</small> <b>{timed && bestLapMs === null ? '–' : order.indexOf(focus) + 1}</b>/{order.length}
      </p>
      {timed ? (
        <p class="clock">
          <small>{SESSION_NAMES[timed.kind]}</small> <b>{leftMs > 0 ? formatClock(leftMs) : 'Flag'}</b>
        </p>
      ) : (
        <p class="lap">
          <small>Lap</small> <b>{Math.min(lapsMs.length + 1, laps)}</b>/{laps}
        </p>
      )}
    </div>
  );
}

/** The running lap, the best one, and for a moment each split against the best of the session. */
export function LapTimes({ race: { board }, frame, focus, gapMs = null }: HudProps & { gapMs?: number | null }) {
  const score = board.scores[focus];
  const { status, lapsMs, bestLapMs, invalidLaps } = score;
  const runningMs = runningLapMs(score, frame.raceTimeMs);
  const split = latestSplit(board, focus);
  const racing = status === 'racing';
  const invalid = racing ? isLapSpoiled(score) : invalidLaps.includes(lapsMs.length - 1);
  const running = runningMs === null ? 'Run-up' : formatTime(runningMs, 1);
  return (
    <div class="lap-times">
      <p class={invalid ? 'running invalid' : 'running'}>{racing ? running : formatTime(lapsMs.at(-1) ?? null)}</p>
      {gapMs !== null && (
        <p class={`live-gap split ${gapMs < 0 ? 'personal-best' : ''}`}>
          <small>Gap</small> {formatGap(gapMs, 2)}
        </p>
      )}
      {bestLapMs !== null && (
        <p>
          <small>Best</small> {formatTime(bestLapMs)}
        </p>
      )}
      {split && frame.raceTimeMs - split.atMs < SPLIT_SHOWN_MS && (
        <p class={`split ${split.rank}`}>
          <small>{split.sector === SECTORS - 1 ? 'Lap' : `S${split.sector + 1}`}</small> {formatTime(split.elapsedMs)}
          {split.deltaMs !== null && <b> {formatGap(split.deltaMs)}</b>}
        </p>
      )}
    </div>
  );
}
