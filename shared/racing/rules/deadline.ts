import { TICK_MS } from '../sim/time.ts';
import type { Track } from '../track/track.ts';
import type { Scoreboard, Status } from './scoreboard.ts';
import type { RaceSetup, TimedSession } from './setup.ts';

/** After a player finishes, the others get this long, or half a lap of theirs if that is longer. */
const LEAST_WAIT_MS = 30_000;
/** After a bot finishes the wait is this many times longer, since no player is kept waiting. */
const BOT_WAIT_FACTOR = 4;
/** Even if nobody finishes, a race ends when a car this slow would have. */
const CRAWL_MPS = 10;
const CRAWL_GRACE_MS = 120_000;

/** After a timed session's flag, a lap gets the least wait and this many times the fastest lap. */
const LAST_LAP_FACTOR = 2;

type BySlot = readonly { status: Status }[];

const DROPPED_OUT: readonly Status[] = ['surrendered', 'disconnected', 'idle'];

/** Whether the race had players, and every one of them has dropped out before the flag. */
export function playersAreOut({ entrants }: RaceSetup, scores: BySlot): boolean {
  const players = scores.filter((_, slot) => !entrants[slot].bot);
  return players.length > 0 && players.every(({ status }) => DROPPED_OUT.includes(status));
}

/** Whether no player is left to race for, either driving or watching. */
export function isDeserted(setup: RaceSetup, scores: BySlot): boolean {
  if (setup.timed) return false;
  const watched = setup.botsRaceOn && scores.some(({ status }) => status === 'surrendered');
  return !watched && playersAreOut(setup, scores);
}

/** A timed session runs to its flag even with nobody on the track, since anyone may yet join. */
function timedDeadlineMs({ seconds }: TimedSession, track: Track, { scores }: Scoreboard): number {
  if (!scores.some(({ status }) => status === 'racing')) return 1000 * seconds;
  const fastestMs = Math.min(...scores.map(({ bestLapMs }) => bestLapMs ?? Infinity));
  return 1000 * seconds + LEAST_WAIT_MS + Math.min(LAST_LAP_FACTOR * fastestMs, (1000 * track.lengthM) / CRAWL_MPS);
}

/** The tick at which those still racing are timed out. In a race it only ever comes nearer. */
export function deadlineTick(setup: RaceSetup, track: Track, board: Scoreboard): number {
  if (setup.timed) return setup.startTick + Math.ceil(timedDeadlineMs(setup.timed, track, board) / TICK_MS);
  let deadlineMs = CRAWL_GRACE_MS + (1000 * setup.laps * track.lengthM) / CRAWL_MPS;
  let racing = 0;
  for (const [slot, { status, splitsMs, lapsMs }] of board.scores.entries()) {
    const { bot } = setup.entrants[slot];
    if (status === 'racing') racing++;
    else if (status === 'finished') {
      const waitMs = Math.max(LEAST_WAIT_MS, lapsMs[0] / 2) * (bot ? BOT_WAIT_FACTOR : 1);
      deadlineMs = Math.min(deadlineMs, splitsMs[splitsMs.length - 1] + waitMs);
    }
  }
  const nobodyToWaitFor = racing === 0 || isDeserted(setup, board.scores);
  return nobodyToWaitFor ? 0 : setup.startTick + Math.ceil(deadlineMs / TICK_MS);
}
