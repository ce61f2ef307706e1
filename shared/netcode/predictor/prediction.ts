import { clamp } from '../../math/scalar.ts';
import type { Snapshot } from '../../protocol/snapshot.ts';
import { type Input, NO_INPUT } from '../../racing/sim/input.ts';
import { type Pose, readPoseBetween } from '../../racing/sim/pose.ts';
import * as Car from '../../racing/sim/state.ts';
import { advanceTick, type SimObserver } from '../../racing/sim/step.ts';
import { TICK_MS } from '../../racing/sim/time.ts';
import { fromWire } from '../../racing/sim/wire-grid.ts';
import type { Track } from '../../racing/track/track.ts';

/** Covers a round trip of a second with room to spare. With no news for longer, the picture stops. */
const MAX_REPLAY_TICKS = 96;
/** An opponent whose inputs have been missing for longer is expected to stay silent. */
const SILENT_TICKS = 8;

/** Every car, simulated forward from the newest snapshot on the inputs that are known. */
export class Prediction {
  readonly state: Car.SimState;
  readonly #previous: Car.SimState;
  readonly #inputs: Int32Array;
  readonly #track: Track;
  readonly #slot: number | null;
  readonly #ownInput: (tick: number) => Input;
  readonly #observer: SimObserver;
  #snapshot: Snapshot;
  #tick = 0;

  constructor(
    track: Track,
    snapshot: Snapshot,
    own: { slot: number | null; inputAt(tick: number): Input },
    observer: SimObserver,
  ) {
    const cars = snapshot.coming.length;
    this.state = Car.createState(cars);
    this.#previous = Car.createState(cars);
    this.#inputs = new Int32Array(cars);
    this.#track = track;
    this.#slot = own.slot;
    this.#ownInput = own.inputAt;
    this.#observer = observer;
    this.#snapshot = snapshot;
    this.restore(snapshot);
  }

  get snapshot(): Snapshot {
    return this.#snapshot;
  }

  /** The tick that `state` is at. */
  get tick(): number {
    return this.#tick;
  }

  restore(snapshot: Snapshot): void {
    this.#snapshot = snapshot;
    this.#tick = snapshot.tick;
    fromWire(snapshot.cars, this.state);
    this.#previous.set(this.state);
  }

  /** Brings the state as near to `tick` as it may go, forwards or back. */
  runTo(tick: number): void {
    const target = clamp(tick, this.#snapshot.tick, this.#snapshot.tick + MAX_REPLAY_TICKS);
    if (target < this.#tick) this.restore(this.#snapshot);
    for (; this.#tick < target; this.#tick++) {
      for (let slot = 0; slot < this.#inputs.length; slot++) {
        this.#inputs[slot] = slot === this.#slot ? this.#ownInput(this.#tick) : this.#guessInput(slot);
      }
      if (this.#tick === target - 1) this.#previous.set(this.state);
      advanceTick(this.state, this.#track, this.#inputs, this.#observer);
    }
  }

  /** The nearest moment to `timeMs` that can be drawn: one within the last tick. */
  momentMs(timeMs: number): number {
    return clamp(timeMs, Math.max(this.#tick - 1, this.#snapshot.tick) * TICK_MS, this.#tick * TICK_MS);
  }

  pose(slot: number, timeMs: number, out: Pose): Pose {
    return readPoseBetween(this.#previous, this.state, this.momentMs(timeMs) / TICK_MS - this.#tick + 1, slot, out);
  }

  /** The newest tick for which the state was worked out from a car's real input. */
  knownInputTick(slot: number): number {
    const { tick, cars, coming } = this.#snapshot;
    if (this.#tick > tick && slot === this.#slot) return this.#tick - 1;
    const usedTicks = Math.min(coming[slot].length, this.#tick - tick);
    return tick - 1 + (usedTicks > 0 ? usedTicks : -cars[slot * Car.STRIDE + Car.INPUT_AGE]);
  }

  #guessInput(slot: number): Input {
    const { tick, cars, coming } = this.#snapshot;
    const held = coming[slot];
    if (held.length > 0) return held[Math.min(this.#tick - tick, held.length - 1)];
    return cars[slot * Car.STRIDE + Car.INPUT_AGE] > SILENT_TICKS ? NO_INPUT : cars[slot * Car.STRIDE + Car.INPUT];
  }
}
