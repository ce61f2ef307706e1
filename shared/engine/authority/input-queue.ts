import { type Input, NO_INPUT } from '../../protocol/input-run.ts';
import { MAX_PENDING_INPUTS } from '../../protocol/snapshot.ts';

/** Holds all that a client sends during a server stall. Being ahead gains nothing, as ticks run at the server's pace. */
export const INPUT_WINDOW_MS = 1600;

/** One player's inputs on the server, waiting for their ticks. */
export class InputQueue {
  readonly #inputs: Int32Array;
  /** The next tick to run. */
  #tick = 0;
  #newestTick = -1;
  #late: Input = NO_INPUT;

  constructor(tickMs: number) {
    this.#inputs = new Int32Array(Math.round(INPUT_WINDOW_MS / tickMs)).fill(NO_INPUT);
  }

  /** Returns whether it was taken. An input is never replaced, and one that missed its tick serves for the next. */
  put(tick: number, input: Input): boolean {
    if (tick <= this.#newestTick || tick >= this.#tick + this.#inputs.length) return false;
    this.#newestTick = tick;
    if (tick < this.#tick) this.#late = input;
    else this.#inputs[tick % this.#inputs.length] = input;
    return true;
  }

  /** The next tick's input, or `NO_INPUT`. */
  take(): Input {
    const index = this.#tick++ % this.#inputs.length;
    const input = this.#inputs[index] === NO_INPUT ? this.#late : this.#inputs[index];
    this.#inputs[index] = NO_INPUT;
    this.#late = NO_INPUT;
    return input;
  }

  /** Those held for the next ticks, up to the first gap. Each is certain to be run. */
  pending(): Input[] {
    const inputs = [];
    for (let tick = this.#tick; inputs.length < MAX_PENDING_INPUTS; tick++) {
      const input = this.#inputs[tick % this.#inputs.length];
      if (input === NO_INPUT) break;
      inputs.push(input);
    }
    return inputs;
  }
}
