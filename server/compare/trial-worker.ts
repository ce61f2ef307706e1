import { parentPort, workerData } from 'node:worker_threads';
import { checkGame } from '../../shared/engine/check-game.ts';
import { labGameOf } from '../../shared/lab/lab-game.ts';
import { runTrial, type Trial } from '../../shared/lab/trial.ts';
import { runRaceTrial } from '../../shared/racing/lab/virtual-race.ts';
import { importGame } from './import-game.ts';

async function runnerOf(gameUrl: string) {
  const game = await importGame(gameUrl);
  checkGame(game);
  return (trial: Trial) => runTrial(labGameOf(game), trial);
}

const run = workerData === null ? runRaceTrial : await runnerOf(workerData);
parentPort?.on('message', (trial) => parentPort?.postMessage(run(trial)));
