import { parentPort } from 'node:worker_threads';
import { runTrial, type Trial } from '../../shared/lab/trial.ts';

parentPort?.on('message', (trial: Trial) => parentPort?.postMessage(runTrial(trial)));
