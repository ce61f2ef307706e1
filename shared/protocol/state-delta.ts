// A state on the wire grid: whole, or coded against an earlier state that the receiver has (the baseline).
//
//   bits         field
//   1            coded against the baseline; if not, every field follows whole, in order
//                for each field:
//   1              it changed
//   signed k         by how much, wrapping at the field's width; k is half that width
//
// A state goes whole when that is shorter, so its size has a bound.
import { type BitReader, type BitWriter, signExtend } from './bits.ts';
import { type Field, type WireState, wrapToField } from './wire-grid.ts';

export const wholeStateBits = (fields: readonly Field[]): number => fields.reduce((sum, { bits }) => sum + bits, 1);

export function writeState(writer: BitWriter, fields: readonly Field[], wire: WireState, baseline?: WireState): void {
  const start = writer.bitLength;
  if (baseline) {
    writer.flag(true);
    for (const [i, { bits }] of fields.entries()) {
      if (writer.flag(wire[i] !== baseline[i]))
        writer.signedExpGolomb(signExtend(wire[i] - baseline[i], bits), bits >> 1);
    }
    if (writer.bitLength - start <= wholeStateBits(fields)) return;
    writer.rewind(start);
  }
  writer.flag(false);
  for (const [i, { bits }] of fields.entries()) writer.bits(wire[i], bits);
}

export function readState(reader: BitReader, fields: readonly Field[], baseline?: WireState): WireState {
  const isDelta = reader.flag();
  reader.require(!isDelta || baseline !== undefined);
  return Int32Array.from(fields, (field, i) => {
    if (!isDelta || !baseline) return wrapToField(reader.bits(field.bits), field);
    return reader.flag() ? wrapToField(baseline[i] + reader.signedExpGolomb(field.bits >> 1), field) : baseline[i];
  });
}
