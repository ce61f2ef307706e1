// One player's inputs for consecutive ticks. Hands move slowly, so each is coded against the one before it:
//
//   bits       field
//   1          it differs from the one before; if not, that is all
//              for each axis:
//   1            the axis moved
//   signed k       by how much, wrapping at the axis's width; k is a quarter of that width
//   1          the buttons changed
//   n            all of them
//
// A difference in which nothing changed marks the start of a gap of missing inputs. After a gap, an input is coded
// against the last one that was there.
import { type BitReader, type BitWriter, signExtend } from './bits.ts';
import { wrapToField } from './wire-grid.ts';

/** One player's controls for one tick, packed into a whole number. 0 is neutral. */
export type Input = number;

/** Stands for an input that has not arrived. */
export const NO_INPUT: Input = -1;

/** How an input is packed, from its lowest bit: the axes in order, and then the buttons. It has at most 30 bits. */
export interface InputLayout {
  /** Sticks, wheels and pedals. A signed one is in two's complement. */
  readonly axes: readonly { readonly bits: number; readonly signed?: boolean }[];
  readonly buttonBits: number;
}

export const inputBitsOf = ({ axes, buttonBits }: InputLayout): number =>
  axes.reduce((sum, { bits }) => sum + bits, buttonBits);

/** The largest share of its range by which an axis differs between two inputs, or 1 if a button does. */
export function inputDistance({ axes }: InputLayout, a: Input, b: Input): number {
  let shift = 0;
  let distance = 0;
  for (const axis of axes) {
    const units = Math.abs(wrapToField(a >> shift, axis) - wrapToField(b >> shift, axis));
    distance = Math.max(distance, units / (1 << axis.bits));
    shift += axis.bits;
  }
  return a >> shift === b >> shift ? distance : 1;
}

function writeChange(writer: BitWriter, { axes, buttonBits }: InputLayout, before: Input, input: Input): void {
  let shift = 0;
  for (const { bits } of axes) {
    const moved = signExtend((input >> shift) - (before >> shift), bits);
    if (writer.flag(moved !== 0)) writer.signedExpGolomb(moved, bits >> 2);
    shift += bits;
  }
  if (writer.flag(input >> shift !== before >> shift)) writer.bits(input >> shift, buttonBits);
}

function readChange(reader: BitReader, { axes, buttonBits }: InputLayout, before: Input): Input {
  let shift = 0;
  let input = 0;
  for (const { bits } of axes) {
    const moved = reader.flag() ? reader.signedExpGolomb(bits >> 2) : 0;
    input |= (((before >> shift) + moved) & ((1 << bits) - 1)) << shift;
    shift += bits;
  }
  return input | ((reader.flag() ? reader.bits(buttonBits) : before >> shift) << shift);
}

/** `before` is an input that both ends know. The count is not written. */
export function writeInputRun(writer: BitWriter, layout: InputLayout, before: Input, inputs: readonly Input[]): void {
  let previous = before;
  let lastPresent = before;
  for (const input of inputs) {
    if (writer.flag(input !== previous))
      writeChange(writer, layout, lastPresent, input === NO_INPUT ? lastPresent : input);
    if (input !== NO_INPUT) lastPresent = input;
    previous = input;
  }
}

export function readInputRun(reader: BitReader, layout: InputLayout, before: Input, count: number): Input[] {
  const inputs: Input[] = [];
  let previous = before;
  let lastPresent = before;
  while (inputs.length < count) {
    if (reader.flag()) {
      lastPresent = readChange(reader, layout, lastPresent);
      previous = lastPresent === previous ? NO_INPUT : lastPresent;
    }
    inputs.push(previous);
  }
  return inputs;
}
