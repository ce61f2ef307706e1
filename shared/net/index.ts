// `chicane/net`: the parts that know nothing of racing. What is here is promised for good.
export { ClockSync } from './clock-sync.ts';
export { hermite } from './hermite.ts';
export { type Bracket, JitterBuffer } from './jitter-buffer.ts';
export { sequenceDistance } from './sequence.ts';
