export interface BottleneckSpec {
  /** Null for no limit. */
  kbps: number | null;
  /** In place of `kbps`: the milliseconds at which 1,500 bytes may pass, in order. It loops. */
  trace: readonly number[] | null;
  queueBytes: number;
}

const TRACE_SLOT_BYTES = 1500;

/** A drop-tail queue that drains at a fixed rate, or when a recorded trace lets it. */
export class Bottleneck {
  readonly #spec: BottleneckSpec;
  readonly #queue: { leavesAtMs: number; bytes: number }[] = [];
  #queuedBytes = 0;
  /** The trace's next slot, counted through its loops, and what is left of it. */
  #slot: number;
  #slotBytes = TRACE_SLOT_BYTES;
  readonly #traceStartMs: number;

  /** `phase`, from 0 to 1, is how far into its trace the link starts. */
  constructor(spec: BottleneckSpec, phase: number) {
    this.#spec = spec;
    this.#traceStartMs = Math.floor(phase * (spec.trace?.at(-1) ?? 0));
    this.#slot = spec.trace?.findIndex((timeMs) => timeMs >= this.#traceStartMs) ?? 0;
  }

  /** When the packet leaves, or null if the queue has no room for it. */
  pass(bytes: number, nowMs: number): number | null {
    const queue = this.#queue;
    const { kbps, trace, queueBytes } = this.#spec;
    while (queue.length > 0 && queue[0].leavesAtMs <= nowMs) this.#queuedBytes -= queue.shift()?.bytes ?? 0;
    if (this.#queuedBytes + bytes > queueBytes) return null;
    const freeAtMs = queue.at(-1)?.leavesAtMs ?? nowMs;
    const leavesAtMs = trace ? this.#waitForSlots(trace, bytes, nowMs) : freeAtMs + (8 * bytes) / (kbps ?? Infinity);
    queue.push({ leavesAtMs, bytes });
    this.#queuedBytes += bytes;
    return leavesAtMs;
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
