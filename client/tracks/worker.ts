// Reading a long recording takes seconds, and a bot's lap a good part of one, so neither runs on the page's thread.
import { inspect, lapWithBot } from './inspect.ts';
import { readFile } from './read-file.ts';

const JOBS = { inspect, lapWithBot, readFile };
export type Jobs = typeof JOBS;

self.onmessage = async ({ data: { name, args } }: MessageEvent<{ name: keyof Jobs; args: unknown[] }>) => {
  try {
    self.postMessage({ result: await Reflect.apply(JOBS[name], null, args) });
  } catch (error) {
    self.postMessage({ failure: String(error) });
  }
};
