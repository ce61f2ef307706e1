// One car on the wire grid, coded against the same car some ticks earlier.
//
//   bits   field
//   1      coded against the baseline; if not, every field follows whole, in the state's order
//   1      anything changed; if not, that is all
//          each field of `MOTION`, as its signed distance from a guess
//          the input, as a change (input-run.ts)
//   1      a field of `RARE` is not as guessed
//            each field of `RARE`, in the same way
//
// Rates come first, so that what they drive can be guessed by the trapezoid rule. Differences wrap at the field's
// width. A car is sent whole when that is shorter, so it never takes more than 32 bytes.
import * as Car from '../racing/sim/state.ts';
import { TICKS_PER_S } from '../racing/sim/time.ts';
import { type BitReader, type BitWriter, signExtend } from './bits.ts';
import { readInputChange, writeInputChange } from './input-run.ts';

/** Every car's fields as whole numbers of their wire units, at the same indexes as in the state. */
export type WireState = Int32Array;

export interface Baseline {
  tick: number;
  cars: WireState;
}

interface Coding {
  field: number;
  /** Of its Exp-Golomb code: about the bits that the error takes in a race, over a round trip of 100 ms. */
  order: number;
  /** The field that this one is the integral of. */
  rate?: number;
  countsDown?: true;
}

const MOTION: readonly Coding[] = [
  { field: Car.VX, order: 16 },
  { field: Car.VY, order: 16 },
  { field: Car.YAW_RATE, order: 6 },
  { field: Car.X, order: 3, rate: Car.VX },
  { field: Car.Y, order: 3, rate: Car.VY },
  { field: Car.HEADING, order: 4, rate: Car.YAW_RATE },
  { field: Car.STEER, order: 8 },
  { field: Car.SEGMENT, order: 3 },
  { field: Car.NITRO, order: 3 },
];
const RARE: readonly Coding[] = [
  { field: Car.FLAGS, order: 3 },
  { field: Car.INPUT_AGE, order: 0 },
  { field: Car.STUN, order: 0, countsDown: true },
  { field: Car.HOLD, order: 0, countsDown: true },
];

const WHOLE_CAR_BITS = Car.WIRE_FIELDS.reduce((sum, { bits }) => sum + bits, 0);

function guess({ field, rate, countsDown }: Coding, now: WireState, then: WireState, at: number, ticks: number) {
  const before = then[at + field];
  if (countsDown) return Math.max(before - ticks, 0);
  if (rate === undefined) return before;
  const meanRate = ((then[at + rate] + now[at + rate]) / 2) * Car.WIRE_FIELDS[rate].unit;
  return before + Math.round((meanRate * ticks) / TICKS_PER_S / Car.WIRE_FIELDS[field].unit);
}

function error(coding: Coding, now: WireState, then: WireState, at: number, ticks: number): number {
  return signExtend(now[at + coding.field] - guess(coding, now, then, at, ticks), Car.WIRE_FIELDS[coding.field].bits);
}

function inRange(field: number, value: number): number {
  const { bits, signed } = Car.WIRE_FIELDS[field];
  return signed ? signExtend(value, bits) : value & ((1 << bits) - 1);
}

function writeDelta(writer: BitWriter, now: WireState, then: WireState, at: number, ticks: number): void {
  let changed = false;
  for (let i = at; i < at + Car.STRIDE && !changed; i++) changed = now[i] !== then[i];
  if (!writer.flag(changed)) return;
  for (const coding of MOTION) writer.signedExpGolomb(error(coding, now, then, at, ticks), coding.order);
  writeInputChange(writer, then[at + Car.INPUT], now[at + Car.INPUT]);
  let surprising = false;
  for (const coding of RARE) surprising ||= error(coding, now, then, at, ticks) !== 0;
  if (!writer.flag(surprising)) return;
  for (const coding of RARE) writer.signedExpGolomb(error(coding, now, then, at, ticks), coding.order);
}

function readDelta(reader: BitReader, now: WireState, then: WireState, at: number, ticks: number): void {
  if (!reader.flag()) {
    now.set(then.subarray(at, at + Car.STRIDE), at);
    return;
  }
  for (const coding of MOTION) {
    const value = guess(coding, now, then, at, ticks) + reader.signedExpGolomb(coding.order);
    now[at + coding.field] = inRange(coding.field, value);
  }
  now[at + Car.INPUT] = readInputChange(reader, then[at + Car.INPUT]);
  const surprising = reader.flag();
  for (const coding of RARE) {
    const value = guess(coding, now, then, at, ticks) + (surprising ? reader.signedExpGolomb(coding.order) : 0);
    now[at + coding.field] = inRange(coding.field, value);
  }
}

export function writeCar(writer: BitWriter, now: Baseline, slot: number, baseline: Baseline | null): void {
  const at = slot * Car.STRIDE;
  const start = writer.bitLength;
  if (baseline) {
    writer.flag(true);
    writeDelta(writer, now.cars, baseline.cars, at, now.tick - baseline.tick);
    if (writer.bitLength - start <= WHOLE_CAR_BITS) return;
    writer.rewind(start);
  }
  writer.flag(false);
  for (let field = 0; field < Car.STRIDE; field++) writer.bits(now.cars[at + field], Car.WIRE_FIELDS[field].bits);
}

/** Fills the car's part of `now.cars`. */
export function readCar(reader: BitReader, now: Baseline, slot: number, baseline: Baseline | null): void {
  const at = slot * Car.STRIDE;
  if (!reader.flag()) {
    for (let field = 0; field < Car.STRIDE; field++) {
      now.cars[at + field] = inRange(field, reader.bits(Car.WIRE_FIELDS[field].bits));
    }
  } else if (baseline) readDelta(reader, now.cars, baseline.cars, at, now.tick - baseline.tick);
  else reader.require(false);
}
