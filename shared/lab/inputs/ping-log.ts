// What `ping` prints on Linux, macOS and Windows. One log may hold several runs, each with or without its summary.
import type { LinkSpec } from '../link.ts';
import { MAX_LOSS_PCT, MAX_RTT_MS } from '../scenario.ts';
import { InputError } from './input-error.ts';

export interface PingLog {
  rttsMs: number[];
  sent: number;
  lost: number;
}

/** `time=41.2 ms` or `time<1ms`, in any language. A summary's figures have a space before the sign. */
export const PING_REPLY = /\p{L}([=<]) ?(\d{1,9}(?:[.,]\d+)?) ?(?:ms|мс)/u;
const SEQUENCE = /(?:seq|icmp_req)[= ](\d{1,9})/;
const HEADER = /\bPING6?[ (]/;
const UNIX_SUMMARY = /(\d{1,9}) packets transmitted, (\d{1,9}) /;
/** `Sent = 4, Received = 3, Lost = 1`, in any language. */
const WINDOWS_SUMMARY = /= (\d{1,9}), [^=]{1,30}= (\d{1,9}), [^=]{1,30}= \d/;
const WINDOWS_FAILURE = /timed out|unreachable|general failure|expired in transit/i;
const SEQUENCE_PERIOD = 65_536;
/** Enough to show a spike in one packet of a thousand. */
const MAX_SAMPLES = 1000;

/** One run of `ping`, as its lines tell it. */
class PingRun {
  replies = 0;
  failures = 0;
  readonly answered = new Set<number>();
  #first: number;
  #last: number | null = null;

  /** After a header, numbering began at 0 or 1. An excerpt begins wherever it does. */
  constructor(hasHeader: boolean) {
    this.#first = hasHeader ? 1 : Number.POSITIVE_INFINITY;
  }

  get sent(): number {
    return Math.max(this.#last === null ? this.replies + this.failures : this.#last - this.#first + 1, this.replies);
  }

  /** Returns the number counted on through its wraps. */
  noteSequence(printed: number): number {
    const sequence = printed + SEQUENCE_PERIOD * Math.round(((this.#last ?? printed) - printed) / SEQUENCE_PERIOD);
    this.#first = Math.min(this.#first, sequence);
    this.#last = Math.max(this.#last ?? sequence, sequence);
    return sequence;
  }
}

export function parsePingLog(text: string, name: string): PingLog {
  const log: PingLog = { rttsMs: [], sent: 0, lost: 0 };
  let run = new PingRun(false);
  const endRun = (hasHeader: boolean, sent = run.sent, received = run.replies) => {
    log.sent += sent;
    log.lost += Math.max(sent - received, 0);
    run = new PingRun(hasHeader);
  };
  for (const line of text.split('\n')) {
    const summary = UNIX_SUMMARY.exec(line) ?? WINDOWS_SUMMARY.exec(line);
    const [, sign, time] = PING_REPLY.exec(line) ?? [];
    const printed = SEQUENCE.exec(line)?.[1];
    const sequence = printed === undefined ? null : run.noteSequence(Number(printed));
    // Windows counts a router's "unreachable" as received, so the failures that were printed are lost whatever it says.
    if (summary) endRun(false, Number(summary[1]), Math.min(Number(summary[2]), Number(summary[1]) - run.failures));
    else if (time === undefined) {
      if (HEADER.test(line)) endRun(true);
      else if (sequence === null && WINDOWS_FAILURE.test(line)) run.failures++;
    } else if (sequence === null || !run.answered.has(sequence)) {
      if (sequence !== null) run.answered.add(sequence);
      run.replies++;
      log.rttsMs.push(Number(time.replace(',', '.')) / (sign === '<' ? 2 : 1));
    }
  }
  endRun(false);

  const fault = (why: string) => new InputError(`${name} ${why}.`);
  if (log.rttsMs.length === 0) throw fault('holds no reply to a ping, such as "time=41 ms". Save all that ping prints');
  const { delayMs, lossPct } = linkOfPings(log);
  if (2 * delayMs > MAX_RTT_MS) throw fault(`has a mean round trip over the limit of ${MAX_RTT_MS} ms`);
  if (lossPct > MAX_LOSS_PCT)
    throw fault(`lost ${log.lost} of ${log.sent} pings, which is over the limit of ${MAX_LOSS_PCT}% each way`);
  return log;
}

/** One direction of a link that has the log's mean round trip, its spread and its losses, there and back. */
export function linkOfPings({ rttsMs, sent, lost }: PingLog) {
  const mean = (values: readonly number[]) => values.reduce((sum, value) => sum + value, 0) / values.length;
  const sorted = rttsMs.toSorted((a, b) => a - b);
  const count = Math.min(sorted.length, MAX_SAMPLES);
  const samplesMs = Array.from({ length: count }, (_, i) => sorted[Math.floor(((i + 0.5) * sorted.length) / count)]);
  const middleMs = mean(samplesMs);
  return {
    delayMs: mean(rttsMs) / 2,
    jitterMs: 0,
    // The two directions vary independently, so it is their variances that add up.
    jitterSamplesMs: samplesMs.map((rttMs) => (rttMs - middleMs) * Math.SQRT1_2),
    lossPct: 100 * (1 - Math.sqrt(1 - lost / Math.max(sent, 1))),
  } satisfies Partial<LinkSpec>;
}

export function describePings(name: string, log: PingLog): string {
  const rttMs = Number((2 * linkOfPings(log).delayMs).toFixed(1));
  return `${name} has a mean round trip of ${rttMs} ms, and lost ${log.lost} of ${log.sent} pings.`;
}
