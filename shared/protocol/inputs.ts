// Client to server, unreliable. It is the only packet by which a client touches the game.
//
//   bits           field
//   8              header
//   1              a snapshot is acknowledged
//   16               its sequence number
//   8                milliseconds since it arrived, at most 255
//   1              the client wants state, since it could not compute the server's from inputs
//   1              it carries a clock probe
//   16               the probe's id
//   Exp-Golomb 4   events applied so far
//   Exp-Golomb 14  the tick of the first input
//   Exp-Golomb 2   how many inputs, up to 32; none from a spectator
//   run            the inputs (input-run.ts), from neutral
import { Kind } from './header.ts';
import { type Input, type InputLayout, readInputRun, writeInputRun } from './input-run.ts';
import { openPacket, startPacket, TICK_ORDER } from './packet.ts';
import { PROBE_ID_BITS } from './probe.ts';

export const MAX_INPUTS_PER_PACKET = 32;
const MAX_HELD_MS = 255;

export interface InputPacket {
  /** The newest snapshot that the client has. `heldMs` lets the server take the wait out of the round trip. */
  ack: { sequence: number; heldMs: number } | null;
  wantsState: boolean;
  probeId?: number;
  eventCount: number;
  firstTick: number;
  inputs: readonly Input[];
}

export function encodeInputs(layout: InputLayout, match: number, packet: InputPacket): Uint8Array {
  const { ack, probeId, inputs } = packet;
  const writer = startPacket(Kind.input, match);
  writer.flag(ack !== null);
  if (ack) {
    writer.bits(ack.sequence, 16);
    writer.bits(Math.min(Math.round(ack.heldMs), MAX_HELD_MS), 8);
  }
  writer.flag(packet.wantsState);
  writer.flag(probeId !== undefined);
  if (probeId !== undefined) writer.bits(probeId, PROBE_ID_BITS);
  writer.expGolomb(packet.eventCount, 4);
  writer.expGolomb(packet.firstTick, TICK_ORDER);
  writer.expGolomb(inputs.length, 2);
  writeInputRun(writer, layout, 0, inputs);
  return writer.finish();
}

export function decodeInputs(layout: InputLayout, bytes: Uint8Array): InputPacket | null {
  const reader = openPacket(Kind.input, bytes);
  const packet = {
    ack: reader.flag() ? { sequence: reader.bits(16), heldMs: reader.bits(8) } : null,
    wantsState: reader.flag(),
    probeId: reader.flag() ? reader.bits(PROBE_ID_BITS) : undefined,
    eventCount: reader.expGolomb(4),
    firstTick: reader.expGolomb(TICK_ORDER),
    inputs: readInputRun(reader, layout, 0, reader.count(MAX_INPUTS_PER_PACKET, 2)),
  };
  return reader.finished() ? packet : null;
}
