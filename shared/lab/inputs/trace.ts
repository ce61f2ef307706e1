// A link's recorded capacity, in either of two forms, told apart by the number of columns.
import { meanKbps, type RateTrace, type Trace } from '../bottleneck.ts';
import { InputError } from './input-error.ts';
import { PING_REPLY } from './ping-log.ts';

/** A day. */
const MAX_TIME_MS = 86_400_000;
export const MIN_KBPS = 16;
export const MAX_KBPS = 1e7;
const NUMBER = /^\d+([.,]\d*)?(e[-+]?\d+)?$/i;
const OTHER_UNITS = /[kKgG][bB]|MB(?:\/s|ps)|[bB]yte|(?<![a-zA-Z])(ms|bps|[mM]illi|[mM]in)/;

interface Line {
  text: string;
  cells: string[];
  fault(why: string): InputError;
}

/** Blank lines and comments are left out. */
function* linesOf(text: string, name: string): Generator<Line> {
  for (const [index, raw] of text.split('\n').entries()) {
    const line = raw.trim();
    // Beside any other separator, a comma is a decimal one.
    const separator = /[;\t]|\d +\d/.test(line) ? /[;\s]+/ : /[,\s]+/;
    const cells = line.replaceAll('"', '').split(separator).filter(Boolean);
    if (cells.length === 0 || line.startsWith('#')) continue;
    const fault = (why: string) =>
      new InputError(`${name} line ${index + 1}: ${JSON.stringify(line.slice(0, 40))} ${why}.`);
    yield { text: line, cells, fault };
  }
}

/** A header or a title has no number among its first two cells. */
const isData = ({ cells }: Line) => cells.slice(0, 2).some((cell) => NUMBER.test(cell));

export function parseTrace(text: string, name: string): Trace {
  if (PING_REPLY.test(text.slice(0, 2000)))
    throw new InputError(`${name} is a ping log, not a trace. Give it to --ping, or to a scenario's ping key.`);
  for (const line of linesOf(text, name)) {
    if (!isData(line)) continue;
    if (line.cells.length > 1) return parseRates(text, name);
    break;
  }
  return parseMahimahi(text, name);
}

/** Each line is a millisecond at which 1,500 bytes may pass, in order. The last is the loop's length. */
function parseMahimahi(text: string, name: string): number[] {
  const times: number[] = [];
  for (const { cells, fault } of linesOf(text, name)) {
    if (cells.length > 1 || !/^\d+$/.test(cells[0]))
      throw fault('is not a whole number of milliseconds. A trace has one on each line, or else seconds and Mbit/s');
    const timeMs = Number(cells[0]);
    if (timeMs > MAX_TIME_MS) throw fault('is more than a day. Times count from the start of the trace');
    if (timeMs < (times.at(-1) ?? 0)) throw fault(`comes after ${times.at(-1)}. Times must not go backwards`);
    times.push(timeMs);
  }
  if (!times.at(-1)) throw new InputError(`${name} has no time after 0 ms, so it cannot loop.`);
  return times;
}

/** Each line is a time in seconds, and the Mbit/s from then on. The last lasts as long as the one before it. */
function parseRates(text: string, name: string): RateTrace {
  const samples: { atMs: number; kbps: number }[] = [];
  for (const line of linesOf(text, name)) {
    const { cells, fault } = line;
    if (samples.length === 0 && !isData(line)) {
      if (OTHER_UNITS.test(line.text)) throw fault('names other units. The columns must be seconds and Mbit/s');
      if (/^(mb|rate|throughput).*\b(time|sec)/i.test(cells.join(' ')))
        throw fault('has the rate first. The columns must be seconds, then Mbit/s');
      continue;
    }
    if (cells.length !== 2 || !cells.every((cell) => NUMBER.test(cell)))
      throw fault('is not two numbers from 0 up: seconds, and Mbit/s');
    const [seconds, mbps] = cells.map((cell) => Number(cell.replace(',', '.')));
    const atMs = Math.round(1000 * seconds);
    if (atMs <= (samples.at(-1)?.atMs ?? -1)) throw fault('is no later than the line before. Times must go forwards');
    if (!(atMs - (samples[0]?.atMs ?? atMs) <= MAX_TIME_MS)) throw fault('is more than a day after the first line');
    if (1000 * mbps > MAX_KBPS) throw fault(`is over ${MAX_KBPS / 1000} Mbit/s. The rates must be in Mbit/s`);
    samples.push({ atMs, kbps: 1000 * mbps });
  }
  if (samples.length < 2) throw new InputError(`${name} needs at least two lines of seconds and Mbit/s.`);
  const rates = samples.map(({ atMs, kbps }, index) => ({
    untilMs: (samples[index + 1]?.atMs ?? 2 * atMs - samples[index - 1].atMs) - samples[0].atMs,
    kbps,
  }));
  if (meanKbps({ rates }) < MIN_KBPS)
    throw new InputError(`${name} passes under ${MIN_KBPS / 1000} Mbit/s on average, which is too little to play on.`);
  return { rates };
}
