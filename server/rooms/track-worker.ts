import { parentPort, workerData } from 'node:worker_threads';
import { racingLine } from '../../shared/racing/bots/racing-line.ts';
import { buildTrack } from '../../shared/racing/track/build.ts';

const track = buildTrack(workerData);
parentPort?.postMessage({ track: { ...track, source: null }, line: racingLine(track) });
