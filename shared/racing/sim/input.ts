// One tick of one driver's controls, packed into 24 bits, so that it is copied, compared and sent as a number.
//
//   bits   0-7    8-12      13-17  18     19   20       21-23
//          steer  throttle  brake  nitro  DRS  respawn  shots
import { clamp } from '../../math/scalar.ts';
import { type Input, type InputLayout, NO_INPUT } from '../../protocol/input-run.ts';

export { type Input, NO_INPUT };

export interface Controls {
  /** From -1 (right) to 1 (left), as angles run. */
  steer: number;
  /** From 0 to 1. */
  throttle: number;
  /** From 0 to 1. Held at a standstill, it reverses. */
  brake: number;
  nitro: boolean;
  drs: boolean;
  respawn: boolean;
  /** Rockets fired so far. Only its wrapped value is kept: a repeated input fires nothing, and a late one still fires. */
  shots: number;
}

export const INPUT_LAYOUT: InputLayout = { axes: [{ bits: 8, signed: true }, { bits: 5 }, { bits: 5 }], buttonBits: 6 };
export const NEUTRAL_INPUT: Input = 0;

const FULL_STEER = 127;
const FULL_PEDAL = 31;
const NITRO = 1 << 18;
const DRS = 1 << 19;
const RESPAWN = 1 << 20;
const SHOTS_SHIFT = 21;
const SHOTS_MASK = 7;

export function packInput(controls: Partial<Controls>): Input {
  return (
    (Math.round(clamp(controls.steer ?? 0, -1, 1) * FULL_STEER) & 0xff) |
    (Math.round(clamp(controls.throttle ?? 0, 0, 1) * FULL_PEDAL) << 8) |
    (Math.round(clamp(controls.brake ?? 0, 0, 1) * FULL_PEDAL) << 13) |
    (controls.nitro ? NITRO : 0) |
    (controls.drs ? DRS : 0) |
    (controls.respawn ? RESPAWN : 0) |
    (((controls.shots ?? 0) & SHOTS_MASK) << SHOTS_SHIFT)
  );
}

// Every 24-bit pattern is a legal input: the one steering value beyond full lock reads as full lock.
export const steerOf = (input: Input): number => Math.max((input << 24) >> 24, -FULL_STEER) / FULL_STEER;
export const throttleOf = (input: Input): number => ((input >> 8) & FULL_PEDAL) / FULL_PEDAL;
export const brakeOf = (input: Input): number => ((input >> 13) & FULL_PEDAL) / FULL_PEDAL;
export const wantsNitro = (input: Input): boolean => (input & NITRO) !== 0;
export const wantsDrs = (input: Input): boolean => (input & DRS) !== 0;
export const wantsRespawn = (input: Input): boolean => (input & RESPAWN) !== 0;
export const shotsOf = (input: Input): number => (input >> SHOTS_SHIFT) & SHOTS_MASK;

/** Releases every control. The shot counter stays, or letting go would fire. */
export const released = (input: Input): Input => input & (SHOTS_MASK << SHOTS_SHIFT);

export const withShots = (input: Input, shots: number): Input =>
  (input & ~(SHOTS_MASK << SHOTS_SHIFT)) | ((shots & SHOTS_MASK) << SHOTS_SHIFT);

/** Undoes the engine's repeats of missing inputs, since `advanceTick` fills in its own and replays record the gaps. */
export function markMissing(inputs: Int32Array, inputAges: Int32Array, out: Int32Array): Int32Array {
  for (let slot = 0; slot < out.length; slot++) out[slot] = inputAges[slot] > 0 ? NO_INPUT : inputs[slot];
  return out;
}
