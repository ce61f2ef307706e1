// Between ticks every number in a state is a whole count of its field's unit, so what is sent is exactly what is held.
import { clamp } from '../math/scalar.ts';

/** One number of a state. It is held and sent as a whole count of `unit`s, in `bits` bits. */
export interface Field {
  readonly name: string;
  readonly unit: number;
  /** From 1 to 30. */
  readonly bits: number;
  readonly signed?: boolean;
  /** Past its range the value wraps, as an angle does. Any other field is clamped. */
  readonly wraps?: boolean;
}

/** A state as whole numbers of its fields' units, at the same indexes. */
export type WireState = Int32Array;

const lowestOf = ({ bits, signed }: Pick<Field, 'bits' | 'signed'>): number => (signed ? -(1 << (bits - 1)) : 0);

/** The value in the field's range that has the same low bits. */
export function wrapToField(units: number, field: Pick<Field, 'bits' | 'signed'>): number {
  const lowest = lowestOf(field);
  return ((units - lowest) & ((1 << field.bits) - 1)) + lowest;
}

/** Quantizes states. A state that is longer than the list of fields repeats it, as an array of like bodies does. */
export class WireGrid {
  readonly #fields: readonly Field[];
  readonly #units: Float64Array;
  readonly #perUnit: Float64Array;
  readonly #lowest: Float64Array;
  readonly #highest: Float64Array;

  constructor(fields: readonly Field[]) {
    this.#fields = fields;
    this.#units = Float64Array.from(fields, ({ unit }) => unit);
    this.#perUnit = this.#units.map((unit) => 1 / unit);
    this.#lowest = Float64Array.from(fields, lowestOf);
    this.#highest = Float64Array.from(fields, (field) => lowestOf(field) + (1 << field.bits) - 1);
  }

  round(state: Float64Array): void {
    const units = this.#units;
    for (let start = 0; start < state.length; start += units.length) {
      for (let i = 0; i < units.length; i++) state[start + i] = this.#quantize(state[start + i], i) * units[i];
    }
  }

  /** For a state on the grid, `fromWire` is the exact inverse. */
  toWire(state: Float64Array, out: WireState): void {
    const count = this.#units.length;
    for (let start = 0; start < state.length; start += count) {
      for (let i = 0; i < count; i++) out[start + i] = this.#quantize(state[start + i], i);
    }
  }

  fromWire(wire: WireState, out: Float64Array): void {
    const units = this.#units;
    for (let start = 0; start < out.length; start += units.length) {
      for (let i = 0; i < units.length; i++) out[start + i] = wire[start + i] * units[i];
    }
  }

  /** Going through an integer turns -0 and NaN into 0. */
  #quantize(value: number, field: number): number {
    const units = Math.floor(value * this.#perUnit[field] + 0.5);
    if (units >= this.#lowest[field] && units <= this.#highest[field]) return units | 0;
    if (this.#fields[field].wraps) return wrapToField(units, this.#fields[field]);
    return clamp(units, this.#lowest[field], this.#highest[field]) | 0;
  }
}
