import { type RaceTrial, runRaceTrial } from '../../shared/racing/lab/virtual-race.ts';

self.onmessage = ({ data }: MessageEvent<RaceTrial>) => self.postMessage(runRaceTrial(data));
