// Client to server, unreliable, once a tick. It is the only packet by which a client touches a car.
//
//   bits       field
//   8          header
//   1          a snapshot is acknowledged
//   16           its sequence number
//   8            milliseconds since it arrived, at most 255
//   varying 4  events applied so far
//   32         the tick of the first input
//   run        up to 32 inputs (input-run.ts), from neutral; none from a spectator
import { type Input, NEUTRAL_INPUT } from '../racing/sim/input.ts';
import { Kind } from './header.ts';
import { readInputRun, writeInputRun } from './input-run.ts';
import { openPacket, startPacket } from './packet.ts';

export const MAX_INPUTS_PER_PACKET = 32;
const MAX_HELD_MS = 255;

export interface InputPacket {
  /** The newest snapshot that the client has. `heldMs` lets the server take the wait out of the round trip. */
  ack: { sequence: number; heldMs: number } | null;
  eventCount: number;
  firstTick: number;
  inputs: readonly Input[];
}

export function encodeInputs(heat: number, { ack, eventCount, firstTick, inputs }: InputPacket): Uint8Array {
  const writer = startPacket(Kind.input, heat);
  writer.flag(ack !== null);
  if (ack) {
    writer.bits(ack.sequence, 16);
    writer.bits(Math.min(Math.round(ack.heldMs), MAX_HELD_MS), 8);
  }
  writer.expGolomb(eventCount, 4);
  writer.bits(firstTick, 32);
  writeInputRun(writer, NEUTRAL_INPUT, inputs);
  return writer.finish();
}

export function decodeInputs(bytes: Uint8Array): InputPacket | null {
  const reader = openPacket(Kind.input, bytes);
  const packet = {
    ack: reader.flag() ? { sequence: reader.bits(16), heldMs: reader.bits(8) } : null,
    eventCount: reader.expGolomb(4),
    firstTick: reader.bits(32),
    inputs: readInputRun(reader, NEUTRAL_INPUT, MAX_INPUTS_PER_PACKET),
  };
  return reader.finished() ? packet : null;
}
