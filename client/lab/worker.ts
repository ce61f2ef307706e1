import { Experiment } from './experiment.ts';
import type { StepRequest } from './messages.ts';

const experiment = new Experiment();
self.onmessage = ({ data }: MessageEvent<StepRequest>) => self.postMessage(experiment.step(data));
