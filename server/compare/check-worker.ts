import { parentPort, workerData } from 'node:worker_threads';
import { checkGame, findDivergence, GameError } from '../../shared/engine/check-game.ts';
import { playerCountOf } from '../../shared/engine/layout.ts';
import { ARM_NAMES, ARMS } from '../../shared/lab/arms.ts';
import type { GameCheck } from './game-file.ts';
import { importGame } from './import-game.ts';

function check(game: unknown): GameCheck {
  if (game === undefined) return { fault: 'has no default export. End it with `export default` and a Game' };
  try {
    checkGame(game);
  } catch (error) {
    if (!(error instanceof GameError)) throw error;
    return { fault: `does not export a sound Game: ${error.message}. See docs/your-game.md` };
  }
  const divergence = findDivergence(game);
  if (divergence) {
    const { tick, body, field, values } = divergence;
    const difference = `run twice from tick ${tick}, step made body ${body}'s ${field} ${values[0]} and then ${values[1]}`;
    return {
      fault: `is not deterministic: ${difference}. Look for random numbers, clocks, and state outside the array`,
    };
  }
  const misfits = Object.fromEntries(
    ARM_NAMES.map((arm) => [arm, ARMS[arm].topology.whyNot(game)]).filter(([, reason]) => reason !== null),
  );
  return {
    summary: { name: game.name, toleranceM: game.toleranceM, body: 'body', players: playerCountOf(game), misfits },
  };
}

const faultOf = (verb: string) => (error: unknown) => ({
  fault: `${verb}: ${error instanceof GameError ? error.message : String(error)}`,
});

parentPort?.postMessage(
  await importGame(workerData).then(check, faultOf('failed to load')).catch(faultOf('failed its check')),
);
