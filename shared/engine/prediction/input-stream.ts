import { Lead, RESYNC_MS } from '../../net/lead.ts';
import { Recent } from '../../net/recent.ts';
import { RUN_ON_MS } from '../../net/tick-schedule.ts';
import { type Input, NO_INPUT } from '../../protocol/input-run.ts';
import { MAX_INPUTS_PER_PACKET } from '../../protocol/inputs.ts';
import type { Snapshot } from '../../protocol/snapshot.ts';
import { INPUT_WINDOW_MS } from '../authority/input-queue.ts';

/** Two seconds at the highest tick rate: more than is ever replayed or resent. */
const KEPT_TICKS = 512;
/** The margin to start with, before the server has said how early inputs arrive. */
const FIRST_MARGIN_MS = 20;
/**
 * Prediction hides a longer lead, so it may cover a whole burst of loss. Without prediction the player would feel
 * every millisecond of it, and it covers only jitter.
 */
const MAX_COVER_MS = { predicted: 75, unpredicted: 15 };

/** A player's inputs on the client: when each tick falls due, and what the server has yet to acknowledge. */
export class InputStream {
  readonly #tickMs: number;
  readonly #ticks = new Float64Array(KEPT_TICKS).fill(-1);
  readonly #inputs = new Int32Array(KEPT_TICKS);
  readonly #offsetsMs = new Float64Array(KEPT_TICKS);
  /** The intervals between calls to `due`. */
  readonly #pollGapsMs = new Recent(15);
  #polledAtMs = 0;
  #lead: Lead | null = null;
  /** The timeline stands still from this local time on, unless another snapshot comes. */
  #stopsAtMs = Number.POSITIVE_INFINITY;
  /** How far the server's clock was ahead of its ticks, in the newest snapshot. */
  #serverBehindMs = 0;
  /** The server's pauses, which are taken off the lead's offset so that its measurements stay valid. */
  #pausedMs = 0;
  #nextTick = 0;
  /** Inputs are consecutive from here to the newest. */
  #runStartTick = 0;
  #ackedTick = -1;

  constructor(tickMs: number) {
    this.#tickMs = tickMs;
  }

  /** The local time at which the next tick falls due, at the timeline's present pace. */
  get nextDueAtMs(): number {
    const timelineMs = this.timelineMs(this.#polledAtMs);
    const dueAtMs = timelineMs === null ? Infinity : this.#polledAtMs + this.#nextTick * this.#tickMs - timelineMs;
    return dueAtMs <= this.#stopsAtMs ? dueAtMs : Infinity;
  }

  /** The moment that the player is steering, in the server's ticks as milliseconds. Null until it is known. */
  timelineMs(nowMs: number): number | null {
    const atMs = Math.min(nowMs, this.#stopsAtMs);
    return this.#lead && atMs + this.#lead.offsetMs(atMs) - this.#pausedMs;
  }

  readonly inputAt = (tick: number): Input =>
    this.#ticks[tick % KEPT_TICKS] === tick ? this.#inputs[tick % KEPT_TICKS] : NO_INPUT;

  /**
   * Steers the timeline by what the newest snapshot says, however long that was on its way. `arrivalMs` is when a
   * packet sent now would reach the server, on the shared clock. Returns whether the timeline jumped.
   */
  steer({ tick, serverTimeMs, inputAck }: Snapshot, arrivalMs: number, predicted: boolean, nowMs: number): boolean {
    const behindMs = serverTimeMs - tick * this.#tickMs;
    const lostMs = behindMs - this.#serverBehindMs;
    const hadStopped = nowMs > this.#stopsAtMs;
    if (lostMs > (hadStopped ? 0 : RESYNC_MS)) this.#pausedMs += lostMs;
    this.#serverBehindMs = behindMs;
    this.#stopsAtMs = nowMs + RUN_ON_MS;
    const guessMs = arrivalMs - behindMs + this.#pausedMs + FIRST_MARGIN_MS - nowMs;
    // The server refuses inputs this far ahead, so no report would ever come.
    if (!this.#lead || this.#lead.offsetMs(nowMs) - guessMs > INPUT_WINDOW_MS) {
      this.#lead = new Lead(guessMs);
      return true;
    }
    if (!inputAck || inputAck.tick <= this.#ackedTick || this.inputAt(inputAck.tick) === NO_INPUT) return hadStopped;
    this.#ackedTick = inputAck.tick;
    const coverMs = predicted ? MAX_COVER_MS.predicted : MAX_COVER_MS.unpredicted;
    // Allow for one polling interval, since an input can wait that long before it is sampled.
    const earlyMs = inputAck.earlyMs - Math.min(this.#pollGapsMs.median(), this.#tickMs);
    return this.#lead.report(this.#offsetsMs[inputAck.tick % KEPT_TICKS], earlyMs, coverMs, nowMs) || hadStopped;
  }

  /** The oldest tick that has fallen due and has no input yet, and the local time at which it fell due. */
  due(nowMs: number): { tick: number; atMs: number } | null {
    if (nowMs > this.#polledAtMs) this.#pollGapsMs.add(nowMs - this.#polledAtMs);
    this.#polledAtMs = nowMs;
    const timelineMs = this.timelineMs(nowMs);
    if (timelineMs === null || nowMs > this.#stopsAtMs) return null;
    const offsetMs = timelineMs - nowMs;
    const dueTick = Math.floor(timelineMs / this.#tickMs);
    if (Math.abs(dueTick - this.#nextTick) * this.#tickMs > RESYNC_MS) {
      // Missed ticks are gone. After a jump back, those that the server has not taken are sampled again.
      this.#nextTick = Math.max(dueTick, this.#ackedTick + 1);
      this.#runStartTick = this.#nextTick;
    }
    return this.#nextTick <= dueTick ? { tick: this.#nextTick, atMs: this.#nextTick * this.#tickMs - offsetMs } : null;
  }

  /** The input for the tick that `due` named. */
  add(input: Input, atMs: number): void {
    const tick = this.#nextTick++;
    this.#ticks[tick % KEPT_TICKS] = tick;
    this.#inputs[tick % KEPT_TICKS] = input;
    this.#offsetsMs[tick % KEPT_TICKS] = tick * this.#tickMs - atMs + this.#pausedMs;
  }

  unacknowledged(): { firstTick: number; inputs: Input[] } {
    const firstTick = Math.max(this.#ackedTick + 1, this.#runStartTick, this.#nextTick - MAX_INPUTS_PER_PACKET);
    const inputs = [];
    for (let tick = firstTick; tick < this.#nextTick; tick++) inputs.push(this.#inputs[tick % KEPT_TICKS]);
    return { firstTick, inputs };
  }
}
