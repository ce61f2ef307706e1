// A stored race, format version 1.
//
//   bytes  field
//   4      "CHRP"
//   2      format version
//   4+n    `ReplayFacts`, as JSON in ASCII
//   4+n    inputs: a table of one row a tick and `INPUT_COLUMNS` for each car
//   4+n    poses: a table of one row every `POSE_TICKS`, from tick 0, and `POSE_COLUMNS` for each car
//   4      the checksum of all that is above
//
// Numbers and lengths are big-endian. A table is a bit stream (bits.ts). For each car in each row, one bit says that
// something differs from the row before, and then each column follows as a signed Exp-Golomb difference.
//
// Nothing here depends on the wire grid, which may change with the physics: an old file stays watchable.
import { TAU } from '../../math/scalar.ts';
import { BitWriter } from '../../protocol/bits.ts';
import { checksum } from '../../protocol/checksum.ts';
import type { RaceEvent } from '../rules/events.ts';
import type { Intervention } from '../rules/race.ts';
import type { Result } from '../rules/scoreboard.ts';
import type { RaceSetup } from '../rules/setup.ts';
import { type Input, NO_INPUT } from '../sim/input.ts';
import type { Pose } from '../sim/pose.ts';

export const REPLAY_MAGIC = 0x43485250;
export const REPLAY_VERSION = 1;
export const POSE_TICKS = 6;

export interface Contact {
  tick: number;
  slot: number;
  /** -1 for a wall. */
  other: number;
  x: number;
  y: number;
  impulseNs: number;
}

export interface ReplayFacts {
  physicsVersion: number;
  setup: RaceSetup;
  ticks: number;
  /** Each was made when the state was at `tick`. */
  interventions: { tick: number; intervention: Intervention }[];
  events: RaceEvent[];
  contacts: Contact[];
  results: Result[];
  /** The checksum of the last state, on the wire grid. */
  stateDigest: number;
}

export interface Replay extends ReplayFacts {
  inputs: Uint8Array;
  poses: Uint8Array;
}

/** The Exp-Golomb order of each column: missing, steering, throttle, brake, buttons. */
export const INPUT_COLUMNS = [0, 2, 0, 0, 0];

export function inputToColumns(input: Input): number[] {
  if (input === NO_INPUT) return [1, 0, 0, 0, 0];
  return [0, (input << 24) >> 24, (input >> 8) & 31, (input >> 13) & 31, input >> 18];
}

export function inputFromColumns([missing, steer, throttle, brake, buttons]: Int32Array): Input {
  if (missing) return NO_INPUT;
  return (steer & 255) | ((throttle & 31) << 8) | ((brake & 31) << 13) | ((buttons & 63) << 18);
}

export const POSE_COLUMNS: readonly { key: keyof Pose; unit: number; order: number }[] = [
  { key: 'x', unit: 1 / 64, order: 9 },
  { key: 'y', unit: 1 / 64, order: 9 },
  { key: 'vx', unit: 1 / 16, order: 5 },
  { key: 'vy', unit: 1 / 16, order: 5 },
  { key: 'headingRad', unit: TAU / 8192, order: 5 },
  { key: 'yawRateRadS', unit: 1 / 64, order: 2 },
  { key: 'steerRad', unit: 1 / 256, order: 1 },
  { key: 'throttle', unit: 1 / 4, order: 0 },
  { key: 'brake', unit: 1 / 4, order: 0 },
  { key: 'nitro', unit: 1 / 64, order: 0 },
  { key: 'flags', unit: 1, order: 0 },
  { key: 'stunned', unit: 1, order: 0 },
  { key: 'segment', unit: 1, order: 2 },
];

export function poseToColumns(pose: Pose): number[] {
  return POSE_COLUMNS.map(({ key, unit }) => Math.round(Number(pose[key]) / unit));
}

/** A table is kept in pieces of about this size, so that it is never copied whole as it grows. */
const PIECE_BITS = 8 * 120_000;

export class TableWriter {
  readonly #pieces: Uint8Array[] = [];
  readonly #writer = new BitWriter();
  readonly #orders: readonly number[];
  readonly #before: (readonly number[])[];

  constructor(cars: number, orders: readonly number[]) {
    this.#orders = orders;
    this.#before = new Array(cars).fill(orders.map(() => 0));
  }

  /** Call it for every car in turn, row after row. */
  add(slot: number, columns: readonly number[]): void {
    if (this.#writer.bitLength >= PIECE_BITS) this.#cutPiece();
    const before = this.#before[slot];
    this.#before[slot] = columns;
    if (!this.#writer.flag(columns.some((value, i) => value !== before[i]))) return;
    for (let i = 0; i < columns.length; i++) this.#writer.signedExpGolomb(columns[i] - before[i], this.#orders[i]);
  }

  pieces(): Uint8Array[] {
    return [...this.#pieces, this.#writer.finish()];
  }

  /** The bits of a byte that is not full begin the next piece. */
  #cutPiece(): void {
    const [wholeBytes, spareBits] = [this.#writer.bitLength >> 3, this.#writer.bitLength & 7];
    const bytes = this.#writer.finish();
    this.#pieces.push(bytes.subarray(0, wholeBytes));
    this.#writer.rewind().bits(bytes[wholeBytes] >> (8 - spareBits), spareBits);
  }
}

function toAsciiJson(value: unknown): Uint8Array {
  const escaped = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  const json = JSON.stringify(value).replace(/[^ -~]/g, escaped);
  return new Uint8Array(json.length).map((_, i) => json.charCodeAt(i));
}

export function encodeReplay({ inputs, poses, ...facts }: Replay): Uint8Array {
  const sections = [toAsciiJson(facts), inputs, poses];
  const bytes = new Uint8Array(sections.reduce((sum, section) => sum + 4 + section.length, 4 + 2 + 4));
  const view = new DataView(bytes.buffer);
  view.setUint32(0, REPLAY_MAGIC);
  view.setUint16(4, REPLAY_VERSION);
  let at = 6;
  for (const section of sections) {
    view.setUint32(at, section.length);
    bytes.set(section, at + 4);
    at += 4 + section.length;
  }
  view.setUint32(at, checksum(bytes.subarray(0, at)));
  return bytes;
}
