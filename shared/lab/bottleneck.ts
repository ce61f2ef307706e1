export interface BottleneckSpec {
  /** Null for no limit. */
  kbps: number | null;
  /** In place of `kbps`. It loops. */
  trace: Trace | null;
  queueBytes: number;
}

const TRACE_SLOT_BYTES = 1500;

/** Rates, each of which holds from the end of the one before, or from 0, until its own `untilMs`. */
export interface RateTrace {
  rates: readonly { untilMs: number; kbps: number }[];
}

/** A link's recorded capacity: its rates, or as Mahimahi gives it, the milliseconds at which 1,500 bytes may pass. */
export type Trace = RateTrace | readonly number[];

function traceLengthMs(trace: Trace): number {
  return 'rates' in trace ? trace.rates[trace.rates.length - 1].untilMs : trace[trace.length - 1];
}

export function meanKbps(trace: Trace): number {
  const bits =
    'rates' in trace
      ? trace.rates.reduce(
          (sum, { untilMs, kbps }, i) => sum + kbps * (untilMs - (trace.rates[i - 1]?.untilMs ?? 0)),
          0,
        )
      : 8 * TRACE_SLOT_BYTES * trace.length;
  return bits / traceLengthMs(trace);
}

/** A drop-tail queue that drains at a fixed rate, or when a recorded trace lets it. */
export class Bottleneck {
  readonly #spec: BottleneckSpec;
  readonly #queue: { leavesAtMs: number; bytes: number }[] = [];
  #queuedBytes = 0;
  /** The trace's next slot or rate, counted through its loops, and what is left of a slot. */
  #slot = 0;
  #slotBytes = TRACE_SLOT_BYTES;
  readonly #traceStartMs: number;

  /** `phase`, from 0 to 1, is how far into its trace the link starts. */
  constructor(spec: BottleneckSpec, phase: number) {
    this.#spec = spec;
    this.#traceStartMs = Math.floor(phase * (spec.trace ? traceLengthMs(spec.trace) : 0));
    if (spec.trace && !('rates' in spec.trace)) this.#slot = spec.trace.findIndex((ms) => ms >= this.#traceStartMs);
  }

  /** When the packet leaves, or null if the queue has no room for it. */
  pass(bytes: number, nowMs: number): number | null {
    const queue = this.#queue;
    const { kbps, trace, queueBytes } = this.#spec;
    while (queue.length > 0 && queue[0].leavesAtMs <= nowMs) this.#queuedBytes -= queue.shift()?.bytes ?? 0;
    if (this.#queuedBytes + bytes > queueBytes) return null;
    const freeAtMs = queue.at(-1)?.leavesAtMs ?? nowMs;
    let leavesAtMs = freeAtMs + (8 * bytes) / (kbps ?? Infinity);
    if (trace)
      leavesAtMs = 'rates' in trace ? this.#drain(trace, bytes, freeAtMs) : this.#waitForSlots(trace, bytes, nowMs);
    queue.push({ leavesAtMs, bytes });
    this.#queuedBytes += bytes;
    return leavesAtMs;
  }

  #drain(trace: RateTrace, bytes: number, fromMs: number): number {
    const { rates } = trace;
    for (let bits = 8 * bytes, atMs = fromMs; ; this.#slot++) {
      const { untilMs, kbps } = rates[this.#slot % rates.length];
      const endMs = Math.floor(this.#slot / rates.length) * traceLengthMs(trace) + untilMs - this.#traceStartMs;
      if (endMs <= atMs) continue;
      if (bits <= kbps * (endMs - atMs)) return atMs + bits / kbps;
      bits -= kbps * (endMs - atMs);
      atMs = endMs;
    }
  }

  /** Small packets share a slot, and a slot that nothing waits for is wasted. */
  #waitForSlots(trace: readonly number[], bytes: number, nowMs: number): number {
    const loopMs = trace[trace.length - 1];
    for (let leftBytes = bytes; ; this.#slot++, this.#slotBytes = TRACE_SLOT_BYTES) {
      const slotMs =
        Math.floor(this.#slot / trace.length) * loopMs + trace[this.#slot % trace.length] - this.#traceStartMs;
      if (slotMs < nowMs) continue;
      if (leftBytes <= this.#slotBytes) {
        this.#slotBytes -= leftBytes;
        return slotMs;
      }
      leftBytes -= this.#slotBytes;
    }
  }
}
