// Between ticks every number in the state is a whole count of its field's unit, so what is sent is exactly what is held.
import { clamp } from '../../math/scalar.ts';
import { HEADING, type SimState, STRIDE, WIRE_FIELDS } from './state.ts';

const UNIT = Float64Array.from(WIRE_FIELDS, ({ unit }) => unit);
const PER_UNIT = UNIT.map((unit) => 1 / unit);
const LOWEST = Float64Array.from(WIRE_FIELDS, ({ bits, signed }) => (signed ? -(1 << (bits - 1)) : 0));
const HIGHEST = Float64Array.from(WIRE_FIELDS, ({ bits }, field) => LOWEST[field] + (1 << bits) - 1);
const HEADING_SHIFT = 32 - WIRE_FIELDS[HEADING].bits;

/** A heading wraps and the rest clamp. Going through an integer turns -0 and NaN into 0. */
function unitsOf(value: number, field: number): number {
  const units = Math.floor(value * PER_UNIT[field] + 0.5);
  if (field === HEADING) return (units << HEADING_SHIFT) >> HEADING_SHIFT;
  return clamp(units, LOWEST[field], HIGHEST[field]) | 0;
}

export function roundToGrid(state: SimState): void {
  for (let field = 0; field < STRIDE; field++) {
    for (let at = field; at < state.length; at += STRIDE) state[at] = unitsOf(state[at], field) * UNIT[field];
  }
}

/** `out` has the state's indexes. For a state on the grid, `fromWire` is the exact inverse. */
export function toWire(state: SimState, out: Int32Array): void {
  for (let field = 0; field < STRIDE; field++) {
    for (let at = field; at < state.length; at += STRIDE) out[at] = unitsOf(state[at], field);
  }
}

export function fromWire(wire: Int32Array, state: SimState): void {
  for (let field = 0; field < STRIDE; field++) {
    for (let at = field; at < state.length; at += STRIDE) state[at] = wire[at] * UNIT[field];
  }
}
