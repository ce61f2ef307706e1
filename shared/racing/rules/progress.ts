import { lerp, wrapAround } from '../../math/scalar.ts';
import * as Car from '../sim/state.ts';
import { createPlace, locate } from '../track/place.ts';
import type { Track } from '../track/track.ts';
import { SECTORS, toMicrosecond } from './scoreboard.ts';

/** Cutting a hairpin's apex can move a car's place this far along the centre line at once. Driving does no more. */
const MAX_STRIDE_M = 60;

/**
 * One car's progress through the gates, one at the end of each sector. Distance is summed from the start line and
 * falls when the car goes backwards, so crossing a line again gains nothing.
 */
export class Progress {
  /** Negative on the grid. */
  distanceM: number;
  gatesPassed = 0;
  /** Where the car was when it was last followed. */
  readonly place = createPlace();
  readonly #track: Track;
  readonly #state: Car.SimState;
  readonly #car: number;
  #timeMs = 0;

  constructor(track: Track, state: Car.SimState, slot: number) {
    this.#track = track;
    this.#state = state;
    this.#car = slot * Car.STRIDE;
    this.distanceM = wrapAround(this.#lapDistanceM(), track.lengthM);
  }

  get nextGateM(): number {
    return ((this.gatesPassed + 1) * this.#track.lengthM) / SECTORS;
  }

  /**
   * Follows the car to where it is at `timeMs`. Returns the moment at which it passed the next gate if it has, or
   * 'skipped' if it cannot have driven here: that earns nothing.
   */
  follow(timeMs: number): number | 'skipped' | null {
    const { distanceM: fromM, nextGateM } = this;
    const fromMs = this.#timeMs;
    const strideM = wrapAround(this.#lapDistanceM() - fromM, this.#track.lengthM);
    if (strideM > MAX_STRIDE_M) return 'skipped';
    this.distanceM += strideM;
    this.#timeMs = timeMs;
    if (this.distanceM < nextGateM) return null;
    this.gatesPassed++;
    return toMicrosecond(fromM < nextGateM ? lerp(fromMs, timeMs, (nextGateM - fromM) / strideM) : timeMs);
  }

  #lapDistanceM(): number {
    const state = this.#state;
    const car = this.#car;
    return locate(this.#track, state[car + Car.X], state[car + Car.Y], state[car + Car.SEGMENT], this.place).distanceM;
  }
}
