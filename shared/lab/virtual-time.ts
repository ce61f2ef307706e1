interface Appointment {
  atMs: number;
  order: number;
  act(): void;
}

const isBefore = (a: Appointment, b: Appointment) => a.atMs < b.atMs || (a.atMs === b.atMs && a.order < b.order);

/** Time that passes only by doing what is due next. What falls due together runs in the order it was asked for. */
export class VirtualTime {
  /** A binary heap. */
  readonly #diary: Appointment[] = [];
  #made = 0;
  #nowMs = 0;

  get nowMs(): number {
    return this.#nowMs;
  }

  at(atMs: number, act: () => void): void {
    const diary = this.#diary;
    const appointment = { atMs: Math.max(atMs, this.#nowMs), order: this.#made++, act };
    let index = diary.length;
    for (; index > 0 && isBefore(appointment, diary[(index - 1) >> 1]); index = (index - 1) >> 1) {
      diary[index] = diary[(index - 1) >> 1];
    }
    diary[index] = appointment;
  }

  runUntil(untilMs: number): void {
    while (this.#diary.length > 0 && this.#diary[0].atMs <= untilMs) {
      const { atMs, act } = this.#takeFirst();
      this.#nowMs = atMs;
      act();
    }
    this.#nowMs = Math.max(this.#nowMs, untilMs);
  }

  #takeFirst(): Appointment {
    const diary = this.#diary;
    const first = diary[0];
    const last = diary[diary.length - 1];
    const count = diary.length - 1;
    let index = 0;
    for (let child = 1; child < count; child = 2 * index + 1) {
      if (child + 1 < count && isBefore(diary[child + 1], diary[child])) child++;
      if (!isBefore(diary[child], last)) break;
      diary[index] = diary[child];
      index = child;
    }
    diary[index] = last;
    diary.pop();
    return first;
  }
}

/** A machine's own clock: it started at another time, and its crystal is a little off. */
export class LocalClock {
  #offsetMs: number;
  readonly #rate: number;

  constructor(offsetMs = 0, driftPpm = 0) {
    this.#offsetMs = offsetMs;
    this.#rate = 1 + driftPpm / 1e6;
  }

  /** A monotonic clock stands still while its device sleeps. Call this on waking. */
  lose(durationMs: number): void {
    this.#offsetMs -= durationMs * this.#rate;
  }

  localMs(trueMs: number): number {
    return this.#offsetMs + trueMs * this.#rate;
  }

  trueMs(localMs: number): number {
    return (localMs - this.#offsetMs) / this.#rate;
  }
}
