// How the events of a peer-to-peer race become a scoreboard. The room and every peer apply the same test to them.
import type { EventStreams } from '../../engine/topologies/peer/event-streams.ts';
import type { EventPayload } from '../rules/events.ts';
import { isLapSpoiled, Scoreboard, SECTORS } from '../rules/scoreboard.ts';
import type { Course } from '../rules/setup.ts';
import { TICK_MS } from '../sim/time.ts';

/** A time is self-reported, but it cannot be quicker than any car, or lie further ahead than clock error explains. */
const MAX_MEAN_SPEED_MPS = 150;
const MAX_AHEAD_MS = 2000;

/** How far a car can have come without passing another gate. */
export function nextGateM({ track }: Course, board: Scoreboard, slot: number): number {
  return ((board.scores[slot].splitsMs.length + 1) * track.lengthM) / SECTORS;
}

/** Whether an event can be the next thing to happen to its author's own car, by `atMs` on the shared clock. */
export function canHappen(course: Course, board: Scoreboard, author: number, event: EventPayload, atMs: number) {
  const { setup, track } = course;
  if (!('slot' in event) || event.slot !== author || board.scores.at(author)?.status !== 'racing') return false;
  if (event.type === 'retire') {
    const isOwnDoing = event.reason === 'surrendered' || event.reason === 'idle';
    return isOwnDoing && event.distanceM <= nextGateM(course, board, author);
  }
  const latestMs = atMs - setup.startTick * TICK_MS + MAX_AHEAD_MS;
  if (event.type === 'off') return setup.trackLimits !== undefined && !isLapSpoiled(board.scores[author]);
  if (event.type === 'cut') {
    // A cut only ever costs its author, so all that needs a bound is their number.
    const { penaltyMs } = board.scores[author];
    return (
      setup.trackLimits !== undefined && event.penaltyMs >= 1000 && penaltyMs < latestMs && event.timeMs < latestMs
    );
  }
  const { splitsMs } = board.scores[author];
  const gates = splitsMs.length + 1;
  const expected = gates === setup.laps * SECTORS ? 'finish' : gates % SECTORS === 0 ? 'lap' : 'split';
  if (event.type !== expected) return false;
  // By the lap and not the sector: a car that is put back on the road after a reload may stand right at a gate.
  const quickestMs = (1000 * Math.min(gates, SECTORS) * track.lengthM) / SECTORS / MAX_MEAN_SPEED_MPS;
  const earliestMs = Math.max(splitsMs.at(-1) ?? 0, (splitsMs.at(-SECTORS) ?? 0) + quickestMs);
  return event.timeMs > earliestMs && event.timeMs < latestMs;
}

export function record(board: Scoreboard, event: EventPayload, atMs: number): void {
  board.apply({ ...event, id: board.log.length, tick: Math.floor(atMs / TICK_MS) });
}

/** The room's log, and after it those pending events that the room can be expected to accept. */
export function standingsOf(course: Course, events: EventStreams<EventPayload>, clockMs: number): Scoreboard {
  const board = new Scoreboard(course.setup);
  for (const { event, atMs } of events.log) record(board, event, atMs);
  for (const { author, event } of events.pending()) {
    if (canHappen(course, board, author, event, clockMs)) record(board, event, clockMs);
  }
  return board;
}
