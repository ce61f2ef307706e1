import type { Replay } from './format.ts';
import { GHOST_SAMPLE_MS, type Ghost, GhostRecorder } from './ghost.ts';
import { ReplayPlayer } from './replay-player.ts';

/** By slot, each player's best valid lap. Throws a `ReplayError` if the poses are damaged. */
export function ghostsOfReplay(replay: Replay): Map<number, Ghost> {
  const player = new ReplayPlayer(replay);
  const recorder = new GhostRecorder();
  for (let timeMs = player.startMs; timeMs <= player.endMs; timeMs += GHOST_SAMPLE_MS) {
    for (const [slot, pose] of player.frame(timeMs).cars.entries()) recorder.record(player.board, slot, timeMs, pose);
  }
  player.frame(player.endMs);
  recorder.finish(player.board);
  return recorder.ghosts;
}
