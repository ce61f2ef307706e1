// The store's thread: it opens the backend, and answers each call by the method that it names.
import { parentPort, workerData } from 'node:worker_threads';
import { openBackend } from '../backend.ts';
import { explain } from '../errors.ts';
import type { Call, FromThread } from './messages.ts';

type Methods = Record<string, Record<string, (...args: unknown[]) => Promise<unknown>>>;

const post = (message: FromThread, moved: ArrayBuffer[] = []) => parentPort?.postMessage(message, moved);
const backend = (await openBackend(workerData, post)) as unknown as Methods;

parentPort?.on('message', async ({ id, subject, method, args }: Call) => {
  try {
    const value = await backend[subject][method](...args);
    const ownsBuffer = value instanceof Uint8Array && value.length === value.buffer.byteLength;
    post({ type: 'return', id, value }, ownsBuffer ? [value.buffer as ArrayBuffer] : []);
  } catch (error) {
    const { message, isPermanent } = explain(error);
    post({ type: 'throw', id, message, isPermanent });
  }
});
