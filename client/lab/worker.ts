import { Experiment } from './experiment.ts';
import type { Order } from './orders.ts';

const bench = new Experiment();
self.onmessage = ({ data }: MessageEvent<Order>) => self.postMessage(bench.step(data));
