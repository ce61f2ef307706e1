import { liveOrder } from '../../../shared/racing/rules/places.ts';
import { SECTORS } from '../../../shared/racing/rules/scoreboard.ts';
import { formatGap, formatTime } from '../format.ts';
import type { HudProps } from './shown-race.ts';
import { lapStartMs, latestSplit } from './timing.ts';
import './parts.css';

const SPLIT_SHOWN_MS = 3500;

export function PlaceAndLap({ race: { board, setup, track }, frame, focus }: HudProps) {
  return (
    <div class="place-and-lap">
      <p class="place">
        <small>Pos</small> <b>{liveOrder(board, track, frame.cars).indexOf(focus) + 1}</b>/{setup.entrants.length}
      </p>
      <p class="lap">
        <small>Lap</small> <b>{Math.min(board.scores[focus].lapsMs.length + 1, setup.laps)}</b>/{setup.laps}
      </p>
    </div>
  );
}

/** The running lap, the best one, and for a moment each split against the best of the race. */
export function LapTimes({ race: { board }, frame, focus }: HudProps) {
  const { status, splitsMs, lapsMs } = board.scores[focus];
  const runningMs = frame.raceTimeMs - lapStartMs(splitsMs, lapsMs.length);
  const split = latestSplit(board, focus);
  return (
    <div class="lap-times">
      <p class="running">{status === 'racing' ? formatTime(runningMs, 1) : formatTime(lapsMs.at(-1) ?? null)}</p>
      {lapsMs.length > 0 && (
        <p>
          <small>Best</small> {formatTime(Math.min(...lapsMs))}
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
