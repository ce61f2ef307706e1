// A virtual race that is run to its end, and checked for soundness.
import { isDeepStrictEqual } from 'node:util';
import { ARMS } from '../../shared/lab/arms.ts';
import { createVirtualRace } from '../../shared/racing/lab/virtual-race.ts';
import { decodeReplay } from '../../shared/racing/replay/reader.ts';
import { verifyReplay } from '../../shared/racing/replay/replay-check.ts';
import { TICK_MS } from '../../shared/racing/sim/time.ts';
import { TrueCars } from './true-cars.ts';

const LIMIT_MS = 400_000;
/** A room keeps a race running this long under its results. */
const LINGER_MS = 2000;

/** Keeps every event as it is applied, on any board, so that one applied twice or out of order is seen. */
function watchEvents(screen) {
  const applied = [];
  let watched = null;
  const look = () => {
    const { board } = screen.client;
    if (board === watched) return;
    // A reloaded page starts again, and a peer replaces its board with every event.
    applied.splice(0, Infinity, ...board.log);
    watched = board;
    const apply = board.apply.bind(board);
    board.apply = (event) => {
      if (board === watched) applied.push(event);
      apply(event);
    };
  };
  look();
  return { applied, look };
}

/** A race whose cars are followed where they are simulated: on the server, or on each owner's page. */
export function followedRace(options) {
  const cars = new TrueCars(options.setup);
  const onTick = (tick, state) => cars.seeState(tick, state, race.time.nowMs);
  const race = createVirtualRace({ ...options, server: { onTick } });
  // Rollback confirms a tick only once every input is in, so when it was simulated says nothing of the clocks.
  const timeOf = (tick) => (options.arm === ARMS.rollback ? tick * TICK_MS : race.time.nowMs);
  const follow = ({ client }) => {
    if (!options.arm.topology.isMesh) return;
    client.taps.learned = (slot, tick, state) => cars.see(slot, tick, state, timeOf(tick));
  };
  race.screens.forEach(follow);
  return { race, cars, follow, arm: options.arm };
}

/** The server's scoreboard, or the first peer's under rollback, which has no server. */
export const boardOf = (race) => (race.server ?? race.screens[0].client).board;

/** Returns the first fault, or null. */
export function runToEnd(race, isSettled = () => true) {
  const eventLogs = race.screens.map(watchEvents);
  const runFor = (durationMs) => {
    race.time.runUntil(race.time.nowMs + durationMs);
    for (const { look } of eventLogs) look();
  };
  while (!(race.ended && isSettled()) && race.time.nowMs < LIMIT_MS) runFor(100);
  runFor(LINGER_MS);

  const present = [...race.screens.keys()].filter((player) => !race.screens[player].hidden);
  const board = boardOf(race);
  if (!race.ended) return 'it did not end';
  if (!board.log.every(({ id }, index) => id === index)) return 'its event ids have a gap';
  if (new Set(board.results().map(({ position }) => position)).size !== board.results().length)
    return 'two share a place';
  if (race.server?.replay && verifyReplay(decodeReplay(race.server.replay())).outcome !== 'confirmed')
    return 'its replay does not verify';
  for (const player of present) {
    if (!isDeepStrictEqual(race.screens[player].client.board.results(), board.results()))
      return `player ${player} has other results`;
    if (race.screens[player].client.stats(0).desyncs > 0) return `player ${player} found a desync`;
    if (!isDeepStrictEqual(eventLogs[player].applied, board.log)) return `player ${player} applied other events`;
  }
  return null;
}
