/**
 * A client runs on for this long after its last snapshot, and then waits. A server makes up the same amount of a stall
 * and pauses for the rest, so both resume at the tick where the client stopped.
 */
export const RUN_ON_MS = 1200;

/** A longer gap between two turns is a stall. */
const STALL_MS = 100;
/** After a stall, the inputs that wait in the sockets get this long to be read before their ticks are run. */
const DRAIN_MS = 5;
/** A server that cannot make up a stall in this long is overloaded. */
const CATCH_UP_MS = 250;
/** An overloaded server pauses the game whenever it has fallen this far behind. */
const MAX_BEHIND_MS = 500;

/** When a server's ticks are due, through stalls and overload. */
export class TickSchedule {
  readonly #tickMs: number;
  #tickZeroMs: number;
  #turnAtMs: number;
  #resumeAtMs = Number.NEGATIVE_INFINITY;
  #catchingUp = false;

  constructor(tickMs: number, nowMs: number) {
    this.#tickMs = tickMs;
    this.#tickZeroMs = nowMs;
    this.#turnAtMs = nowMs;
  }

  /** When the tick that starts at `tick` should run, and its inputs are needed. */
  dueAtMs(tick: number): number {
    return this.#tickZeroMs + (tick + 1) * this.#tickMs;
  }

  /** When it may run: just after a stall, that is later than it is due. */
  runAtMs(tick: number): number {
    return Math.max(this.dueAtMs(tick), this.#resumeAtMs);
  }

  /** Whether a stall is still being made up, so that the state at `tick` is not worth sending. */
  isCatchingUp(tick: number, nowMs: number): boolean {
    this.#catchingUp &&= nowMs >= this.dueAtMs(tick) && nowMs - this.#resumeAtMs < CATCH_UP_MS;
    return this.#catchingUp;
  }

  /** Call it before running ticks from `tick` on. Returns the length of the stall that has just ended, or 0. */
  beginTurn(tick: number, nowMs: number): number {
    const gapMs = nowMs - this.#turnAtMs;
    const behindMs = nowMs - this.dueAtMs(tick);
    const hasJustWaited = this.#turnAtMs < this.#resumeAtMs;
    this.#turnAtMs = nowMs;
    if (gapMs <= STALL_MS) {
      if (behindMs > MAX_BEHIND_MS && !this.isCatchingUp(tick, nowMs)) this.#tickZeroMs += behindMs;
      return 0;
    }
    // Never two waits in a row, or a server whose every turn comes late would run no tick.
    this.#resumeAtMs = hasJustWaited ? nowMs : nowMs + DRAIN_MS;
    this.#catchingUp = !hasJustWaited;
    this.#tickZeroMs += Math.max(this.#resumeAtMs - this.dueAtMs(tick - 1) - RUN_ON_MS, 0);
    return gapMs;
  }
}
