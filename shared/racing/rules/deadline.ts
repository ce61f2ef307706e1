import { TICK_MS, TICKS_PER_S } from '../sim/time.ts';
import type { Track } from '../track/track.ts';
import type { Scoreboard } from './scoreboard.ts';
import type { RaceSetup } from './setup.ts';

/** A driver whose connection is down for longer does not finish. */
export const DROP_GRACE_TICKS = 30 * TICKS_PER_S;
/** After a player finishes, the others get this long, or half a lap of theirs if that is longer. */
const LEAST_WAIT_MS = 30_000;
/** Nobody is kept waiting by a bot that has finished, so a newcomer gets longer. */
const BOT_PATIENCE = 4;
/** Even if nobody finishes, a race ends when a car this slow would have. */
const CRAWL_MPS = 10;
const CRAWL_GRACE_MS = 120_000;

/** The tick at which those still racing are timed out. It only ever comes nearer. */
export function deadlineTick(setup: RaceSetup, track: Track, board: Scoreboard): number {
  let deadlineMs = CRAWL_GRACE_MS + (1000 * setup.laps * track.lengthM) / CRAWL_MPS;
  let players = 0;
  let playersOut = 0;
  let racing = 0;
  for (const [slot, { status, splitsMs, lapsMs }] of board.scores.entries()) {
    const { bot } = setup.entrants[slot];
    if (!bot) players++;
    if (status === 'racing') racing++;
    else if (status === 'finished') {
      const waitMs = Math.max(LEAST_WAIT_MS, lapsMs[0] / 2) * (bot ? BOT_PATIENCE : 1);
      deadlineMs = Math.min(deadlineMs, splitsMs[splitsMs.length - 1] + waitMs);
    } else if (!bot) playersOut++;
  }
  const nobodyToWaitFor = racing === 0 || (players > 0 && playersOut === players);
  return nobodyToWaitFor ? 0 : setup.startTick + Math.ceil(deadlineMs / TICK_MS);
}
