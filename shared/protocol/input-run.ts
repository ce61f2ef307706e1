// Inputs for consecutive ticks. Hands move slowly, so each is coded against the one before it:
//
//   bits     field
//   1        anything changed; if not, that is all
//   1        the steering changed
//   signed 2   by how much, wrapping at 8 bits
//   1        the pedals changed
//   10         brake and throttle
//   1        the buttons changed
//   6          shots, respawn, DRS, nitro
import type { Input } from '../racing/sim/input.ts';
import { type BitReader, type BitWriter, signExtend } from './bits.ts';

const STEER_MASK = 0xff;
const STEER_ORDER = 2;
const GROUPS = [
  { shift: 8, bits: 10, mask: 0x3ff << 8 },
  { shift: 18, bits: 6, mask: 0x3f << 18 },
];

export function writeInputChange(writer: BitWriter, before: Input, input: Input): void {
  const changed = before ^ input;
  if (!writer.flag(changed !== 0)) return;
  if (writer.flag((changed & STEER_MASK) !== 0)) writer.signedExpGolomb(signExtend(input - before, 8), STEER_ORDER);
  for (const { shift, bits, mask } of GROUPS) {
    if (writer.flag((changed & mask) !== 0)) writer.bits(input >> shift, bits);
  }
}

export function readInputChange(reader: BitReader, before: Input): Input {
  if (!reader.flag()) return before;
  let input = before;
  if (reader.flag()) input = (input & ~STEER_MASK) | ((input + reader.signedExpGolomb(STEER_ORDER)) & STEER_MASK);
  for (const { shift, bits, mask } of GROUPS) {
    if (reader.flag()) input = (input & ~mask) | (reader.bits(bits) << shift);
  }
  return input;
}

/** How many, as a varying number of order 1, and then each change. */
export function writeInputRun(writer: BitWriter, before: Input, inputs: readonly Input[]): void {
  writer.expGolomb(inputs.length, 1);
  for (let i = 0; i < inputs.length; i++) writeInputChange(writer, i === 0 ? before : inputs[i - 1], inputs[i]);
}

export function readInputRun(reader: BitReader, before: Input, limit: number): Input[] {
  const inputs: Input[] = [];
  const count = reader.count(limit, 1);
  for (let i = 0; i < count; i++) inputs.push(readInputChange(reader, i === 0 ? before : inputs[i - 1]));
  return inputs;
}
