import { Bench } from './bench.ts';
import type { Order } from './orders.ts';

const bench = new Bench();
self.onmessage = ({ data }: MessageEvent<Order>) => self.postMessage(bench.step(data));
