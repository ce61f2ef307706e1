// Turns the steering and speed that a bot wants into an input, as a person would on a wheel or a keyboard.
import { clamp } from '../../math/scalar.ts';
import { type Input, packInput } from '../sim/input.ts';

export interface ControlModel {
  /** `steer` is the target and `rack` the present steering, as shares of full lock. `spareMps` is the speed to gain. */
  inputFor(steer: number, rack: number, spareMps: number): Input;
}

/** A change smaller than this is not worth moving a hand or a foot for. */
const STEER_SLACK = 0.035;
const PEDAL_SLACK = 0.2;
/** Pedal travel for each m/s of speed to gain or lose, and the throttle that about holds the speed. */
const PEDAL_PER_MPS = 0.45;
const CRUISE_PEDAL = 0.3;

/** A wheel or a stick, with pedals. */
export class AnalogControls implements ControlModel {
  #steer = 0;
  /** From -1, full brake, to 1, full throttle. */
  #pedal = 0;

  inputFor(steer: number, _rack: number, spareMps: number): Input {
    const pedal = clamp(CRUISE_PEDAL + spareMps * PEDAL_PER_MPS, -1, 1);
    if (Math.abs(steer - this.#steer) > STEER_SLACK) this.#steer = steer;
    if (Math.abs(pedal - this.#pedal) > PEDAL_SLACK || Math.abs(pedal) === 1) this.#pedal = pedal;
    return packInput({ steer: this.#steer, throttle: this.#pedal, brake: -this.#pedal });
  }
}

/** A finger cannot tap faster than this: a key stays down, or up, for at least 67 ms, and a pedal key for 100 ms. */
const STEER_KEY_TICKS = 4;
const PEDAL_KEY_TICKS = 6;
/** A steering key goes down when the rack is this far short of what is wanted, and up when it is this far past. */
const PRESS_SHORT_BY = 0.1;
const RELEASE_PAST_BY = 0.12;
const BRAKE_OVER_MPS = 2;

/** Keys or touch buttons: everything is fully on or off. */
export class KeyboardControls implements ControlModel {
  readonly #steer = new KeyPair(STEER_KEY_TICKS);
  readonly #pedal = new KeyPair(PEDAL_KEY_TICKS);

  inputFor(steer: number, rack: number, spareMps: number): Input {
    const side = Math.sign(steer);
    const shortBy = (steer - rack) * side;
    const pressed = shortBy > (this.#steer.held === side ? -RELEASE_PAST_BY : PRESS_SHORT_BY);
    const pedal = this.#pedal.press(spareMps > 0 ? 1 : spareMps < -BRAKE_OVER_MPS ? -1 : 0);
    return packInput({ steer: this.#steer.press(pressed ? side : 0), throttle: pedal, brake: -pedal });
  }
}

/** Two opposed keys: 1, -1, or 0 for neither. */
class KeyPair {
  held = 0;
  #heldTicks = 0;
  readonly #minTicks: number;

  constructor(minTicks: number) {
    this.#minTicks = minTicks;
  }

  press(wanted: number): number {
    if (++this.#heldTicks >= this.#minTicks && wanted !== this.held) {
      this.held = wanted;
      this.#heldTicks = 0;
    }
    return this.held;
  }
}
