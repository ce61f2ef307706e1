// Mahimahi traces: each line is a millisecond at which 1,500 bytes may pass, in order. The last is the loop's length.
import { readInputText } from '../terminal/input-file.ts';
import { UsageError } from '../terminal/usage.ts';

const MAX_TRACE_BYTES = 32 * 1024 * 1024;
/** A day. */
const MAX_TIME_MS = 86_400_000;

export function parseTrace(text: string, name: string): number[] {
  const times: number[] = [];
  for (const [index, line] of text.split('\n').entries()) {
    const cell = line.trim();
    if (cell === '' || cell.startsWith('#')) continue;
    const fault = (why: string) =>
      new UsageError(`${name} line ${index + 1}: ${JSON.stringify(cell.slice(0, 40))} ${why}.`);
    if (!/^\d+$/.test(cell)) throw fault('is not a whole number of milliseconds. A trace has one on each line');
    const timeMs = Number(cell);
    if (timeMs > MAX_TIME_MS) throw fault('is more than a day. Times count from the start of the trace');
    if (timeMs < (times.at(-1) ?? 0)) throw fault(`comes after ${times.at(-1)}. Times must not go backwards`);
    times.push(timeMs);
  }
  if (!times.at(-1)) throw new UsageError(`${name} has no time after 0 ms, so it cannot loop.`);
  return times;
}

export function readTrace(path: string): number[] {
  return parseTrace(readInputText(path, MAX_TRACE_BYTES), path);
}
