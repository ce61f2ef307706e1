// The whole simulation is one flat array: `STRIDE` numbers for each car, in SI units, read as
// `state[slot * STRIDE + X]`. Saving it is one copy. The ground is the x-y plane, and angles run counter-clockwise.
import { TAU } from '../../math/scalar.ts';
import { inputBitsOf } from '../../protocol/input-run.ts';
import type { Field } from '../../protocol/wire-grid.ts';
import { INPUT_LAYOUT } from './input.ts';

export type SimState = Float64Array;

export const MAX_CARS = 16;

export const X = 0;
export const Y = 1;
export const VX = 2;
export const VY = 3;
export const HEADING = 4;
export const YAW_RATE = 5;
/** The front wheels' angle. */
export const STEER = 6;
/** The input that the last tick ran on. */
export const INPUT = 7;
/** Ticks since an input last arrived. */
export const INPUT_AGE = 8;
/** The track segment that the car is on. */
export const SEGMENT = 9;
/** How full the nitro tank is, from 0 to 1. */
export const NITRO = 10;
export const FLAGS = 11;
/** Ticks until a car that was hit has power again. */
export const STUN = 12;
/** Ticks for which the car is still held, on the grid or after a respawn. */
export const HOLD = 13;
export const STRIDE = 14;

/** The car has left the race: it neither moves nor touches, and is not drawn. */
export const GONE = 1;
/** The car passes through other cars. */
export const GHOST = 2;
export const DRS_OPEN = 4;
export const BOOSTING = 8;
export const SLIPSTREAM = 16;
/** The car is moved by someone else: it is not stepped and touches nothing, but it gives a slipstream. */
export const PHANTOM = 32;
/** The driver lags. Cars ahead stop this one without feeling it, and cars behind pass through it. */
export const LAGGING = 64;

const measure = (name: string, unit: number, bits: number): Field => ({ name, unit, bits, signed: true });
const count = (name: string, bits: number, unit = 1): Field => ({ name, unit, bits });

/** The wire grid, by field offset. Velocity is this fine because a coasting car must still slow down on it. */
export const CAR_FIELDS: readonly Field[] = [
  measure('x', 1 / 1024, 24),
  measure('y', 1 / 1024, 24),
  measure('vx', 1 / 32768, 24),
  measure('vy', 1 / 32768, 24),
  { ...measure('heading', TAU / 65536, 16), wraps: true },
  measure('yawRate', 1 / 1024, 16),
  measure('steer', 1 / 32768, 16),
  count('input', inputBitsOf(INPUT_LAYOUT)),
  count('inputAge', 5),
  count('segment', 14),
  count('nitro', 11, 1 / 2047),
  count('flags', 7),
  count('stun', 7),
  count('hold', 10),
];

export function createState(cars: number): SimState {
  return new Float64Array(cars * STRIDE);
}

export function carCount(state: SimState): number {
  return state.length / STRIDE;
}

export function hasFlag(state: SimState, slot: number, flag: number): boolean {
  return (state[slot * STRIDE + FLAGS] & flag) !== 0;
}

export function setFlag(state: SimState, slot: number, flag: number, on: boolean): void {
  const at = slot * STRIDE + FLAGS;
  state[at] = on ? state[at] | flag : state[at] & ~flag;
}
