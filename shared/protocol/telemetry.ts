// Peer to peer, unreliable, 30 a second: one car in exactly 32 bytes. It has no header, and is known by its length.
//
//   bytes  field
//   2      sequence number
//   4      the state's time, in ms on the shared clock
//   6      x, y, z: signed, in 1/64 m from the middle of the cell
//   1      the cell along x and along y, 4 bits each: cells are 1,024 m wide, and cell 0 starts at -8,192 m
//   6      velocity x, y, z: float16, in m/s
//   7      orientation: 2 bits for the quaternion's largest part, which is left out and made positive, then the other
//          three in order, signed, 18 bits each, over ±1/√2
//   2      yaw rate: signed, in 1/1024 rad/s
//   1      steering: signed, in 1/200 rad
//   1      throttle, in 1/255
//   1      flags, from the high bit: nitro, DRS, brake, slipstream, ghost, and three zeros
//   1      grid slot
import { clamp } from '../math/scalar.ts';
import { BitReader, BitWriter } from './bits.ts';
import { fromFloat16, toFloat16 } from './float16.ts';

export const TELEMETRY_BYTES = 32;

const CELL_M = 1024;
const CELLS = 16;
const POSITION_UNIT_M = 1 / 64;
const PART_BITS = 18;
const PART_UNIT = Math.SQRT1_2 / ((1 << (PART_BITS - 1)) - 1);
const YAW_RATE_UNIT = 1 / 1024;
const STEER_UNIT = 1 / 200;
const FLAGS = ['nitro', 'drs', 'brake', 'slipstream', 'ghost'] as const;

export type Vector = readonly [x: number, y: number, z: number];
export type Quaternion = readonly [x: number, y: number, z: number, w: number];

/** The ground is the x-y plane, and z is up. */
export interface Telemetry {
  sequence: number;
  timeMs: number;
  position: Vector;
  velocity: Vector;
  /** Of unit length. */
  orientation: Quaternion;
  yawRateRadS: number;
  steerRad: number;
  /** From 0 to 1. */
  throttle: number;
  nitro: boolean;
  drs: boolean;
  brake: boolean;
  slipstream: boolean;
  ghost: boolean;
  slot: number;
}

const writer = new BitWriter();

const cellOf = (metres: number): number => clamp(Math.floor(metres / CELL_M) + CELLS / 2, 0, CELLS - 1);
const middleOf = (cell: number): number => (cell - CELLS / 2 + 0.5) * CELL_M;

function writeFixed(value: number, unit: number, bits: number): void {
  const limit = 1 << (bits - 1);
  writer.bits(clamp(Math.round(value / unit), -limit, limit - 1), bits);
}

function writeOrientation(parts: Quaternion): void {
  let largest = 0;
  for (let i = 1; i < 4; i++) if (Math.abs(parts[i]) > Math.abs(parts[largest])) largest = i;
  // A quaternion and its negative are the same rotation.
  const sign = parts[largest] < 0 ? -1 : 1;
  writer.bits(largest, 2);
  for (let i = 0; i < 4; i++) if (i !== largest) writeFixed(sign * parts[i], PART_UNIT, PART_BITS);
}

function readOrientation(reader: BitReader): Quaternion {
  const largest = reader.bits(2);
  const parts: [number, number, number, number] = [0, 0, 0, 0];
  let rest = 1;
  for (let i = 0; i < 4; i++) {
    if (i !== largest) parts[i] = reader.signedBits(PART_BITS) * PART_UNIT;
    rest -= parts[i] * parts[i];
  }
  reader.require(rest > 0);
  parts[largest] = Math.sqrt(rest);
  return parts;
}

/** Values beyond a field's range are clamped. */
export function encodeTelemetry(telemetry: Telemetry): Uint8Array {
  const [x, y, z] = telemetry.position;
  writer.rewind().bits(telemetry.sequence, 16);
  writer.bits(Math.round(telemetry.timeMs), 32);
  for (const metres of [x - middleOf(cellOf(x)), y - middleOf(cellOf(y)), z]) writeFixed(metres, POSITION_UNIT_M, 16);
  writer.bits(cellOf(x), 4);
  writer.bits(cellOf(y), 4);
  for (const speed of telemetry.velocity) writer.bits(toFloat16(speed), 16);
  writeOrientation(telemetry.orientation);
  writeFixed(telemetry.yawRateRadS, YAW_RATE_UNIT, 16);
  writeFixed(telemetry.steerRad, STEER_UNIT, 8);
  writer.bits(Math.round(clamp(telemetry.throttle, 0, 1) * 255), 8);
  for (const flag of FLAGS) writer.flag(telemetry[flag]);
  writer.bits(0, 8 - FLAGS.length);
  writer.bits(telemetry.slot, 8);
  return writer.finish();
}

/** Null if it is malformed. Every number that it returns is finite. */
export function decodeTelemetry(bytes: Uint8Array): Telemetry | null {
  const reader = new BitReader(bytes);
  const metres = () => reader.signedBits(16) * POSITION_UNIT_M;
  const speed = () => fromFloat16(reader.bits(16));
  const sequence = reader.bits(16);
  const timeMs = reader.bits(32);
  const inCell = [metres(), metres(), metres()];
  const position = [inCell[0] + middleOf(reader.bits(4)), inCell[1] + middleOf(reader.bits(4)), inCell[2]] as const;
  const velocity = [speed(), speed(), speed()] as const;
  const orientation = readOrientation(reader);
  const yawRateRadS = reader.signedBits(16) * YAW_RATE_UNIT;
  const steerRad = reader.signedBits(8) * STEER_UNIT;
  const throttle = reader.bits(8) / 255;
  const [nitro, drs, brake, slipstream, ghost] = FLAGS.map(() => reader.flag());
  reader.require(reader.bits(8 - FLAGS.length) === 0 && velocity.every(Number.isFinite));
  const slot = reader.bits(8);
  if (!reader.finished()) return null;
  const motion = { position, velocity, orientation, yawRateRadS };
  return { sequence, timeMs, ...motion, steerRad, throttle, nitro, drs, brake, slipstream, ghost, slot };
}
