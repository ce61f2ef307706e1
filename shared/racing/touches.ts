import type { Impact } from './frame.ts';
import { MAX_CARS } from './sim/state.ts';
import { TICKS_PER_S } from './sim/time.ts';

/** Touches this close together are one contact. */
const SAME_CONTACT_TICKS = TICKS_PER_S / 4;
/** About 10 m/s of a car's speed. */
const CRASH_NS = 7000;

/** Told of one touch in the tick that starts at `tick`. `other` is -1 for a wall. */
export type OnTouch = (tick: number, slot: number, other: number, x: number, y: number, impulseNs: number) => void;

/** Groups the solver's touches, which repeat at every step and in every replay, into contacts. */
export class Touches {
  readonly #lastTicks = new Float64Array(MAX_CARS * (MAX_CARS + 1)).fill(Number.NEGATIVE_INFINITY);

  /** Whether this touch is the start of a contact. `other` is -1 for a wall. */
  begins(slot: number, other: number, tick: number): boolean {
    const pair = Math.max(slot, other) * (MAX_CARS + 1) + Math.min(slot, other) + 1;
    const lastTick = this.#lastTicks[pair];
    this.#lastTicks[pair] = Math.max(lastTick, tick);
    return tick > lastTick + SAME_CONTACT_TICKS;
  }
}

export function impactOf(slot: number, other: number, x: number, y: number, impulseNs: number): Impact {
  return { kind: other < 0 ? 'wall' : 'car', slot, other, x, y, strength: Math.min(impulseNs / CRASH_NS, 1) };
}
