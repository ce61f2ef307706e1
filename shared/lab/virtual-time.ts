interface Timer {
  atMs: number;
  order: number;
  act(): void;
}

const isBefore = (a: Timer, b: Timer) => a.atMs < b.atMs || (a.atMs === b.atMs && a.order < b.order);

/** Time that passes only by doing what is due next. What falls due together runs in the order it was asked for. */
export class VirtualTime {
  /** Ordered by when each is due. */
  readonly #heap: Timer[] = [];
  #made = 0;
  #nowMs = 0;

  get nowMs(): number {
    return this.#nowMs;
  }

  at(atMs: number, act: () => void): void {
    const heap = this.#heap;
    const timer = { atMs: Math.max(atMs, this.#nowMs), order: this.#made++, act };
    let index = heap.length;
    for (; index > 0 && isBefore(timer, heap[(index - 1) >> 1]); index = (index - 1) >> 1) {
      heap[index] = heap[(index - 1) >> 1];
    }
    heap[index] = timer;
  }

  runUntil(untilMs: number): void {
    while (this.#heap.length > 0 && this.#heap[0].atMs <= untilMs) {
      const { atMs, act } = this.#takeFirst();
      this.#nowMs = atMs;
      act();
    }
    this.#nowMs = Math.max(this.#nowMs, untilMs);
  }

  #takeFirst(): Timer {
    const heap = this.#heap;
    const first = heap[0];
    const last = heap[heap.length - 1];
    const count = heap.length - 1;
    let index = 0;
    for (let child = 1; child < count; child = 2 * index + 1) {
      if (child + 1 < count && isBefore(heap[child + 1], heap[child])) child++;
      if (!isBefore(heap[child], last)) break;
      heap[index] = heap[child];
      index = child;
    }
    heap[index] = last;
    heap.pop();
    return first;
  }
}

/** A machine's own clock: it started at another time, and its crystal is a little off. */
export class LocalClock {
  /** What the device's wall clock would tell of its sleeps. */
  sleptMs = 0;
  #offsetMs: number;
  readonly #rate: number;

  constructor(offsetMs = 0, driftPpm = 0) {
    this.#offsetMs = offsetMs;
    this.#rate = 1 + driftPpm / 1e6;
  }

  /** A monotonic clock stands still while its device sleeps. Call this on waking. */
  lose(durationMs: number): void {
    this.#offsetMs -= durationMs * this.#rate;
    this.sleptMs += durationMs;
  }

  localMs(trueMs: number): number {
    return this.#offsetMs + trueMs * this.#rate;
  }

  trueMs(localMs: number): number {
    return (localMs - this.#offsetMs) / this.#rate;
  }
}
