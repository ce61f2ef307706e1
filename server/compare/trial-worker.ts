import { parentPort } from 'node:worker_threads';
import { type RaceTrial, runRaceTrial } from '../../shared/racing/lab/virtual-race.ts';

parentPort?.on('message', (trial: RaceTrial) => parentPort?.postMessage(runRaceTrial(trial)));
