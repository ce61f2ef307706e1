// Between rollback peers, unreliable: the sender's inputs that the receiver has not acknowledged.
//
//   bits           field
//   8              header
//   16             sequence number, counted for each receiver
//   32             the tick of the first input
//   signed 4       the first tick for which the sender lacks the receiver's input, from that tick
//   signed 4       the tick of a state that the sender has confirmed, from the first input's
//   16             that state's checksum
//   Exp-Golomb 2   how many inputs, up to 128
//   run            the inputs (input-run.ts), from neutral
import { Kind } from './header.ts';
import { type Input, type InputLayout, readInputRun, writeInputRun } from './input-run.ts';
import { openPacket, startPacket } from './packet.ts';

/** No input is ever skipped, so this must cover a round trip, with room to catch up after an outage. */
export const MAX_PEER_INPUTS = 128;

export interface PeerInputs {
  sequence: number;
  firstTick: number;
  neededTick: number;
  confirmed: { tick: number; checksum: number };
  inputs: readonly Input[];
}

export function encodePeerInputs(layout: InputLayout, match: number, packet: PeerInputs): Uint8Array {
  const { firstTick, confirmed, inputs } = packet;
  const writer = startPacket(Kind.peerInputs, match);
  writer.bits(packet.sequence, 16);
  writer.bits(firstTick, 32);
  writer.signedExpGolomb(packet.neededTick - firstTick, 4);
  writer.signedExpGolomb(confirmed.tick - firstTick, 4);
  writer.bits(confirmed.checksum, 16);
  writer.expGolomb(inputs.length, 2);
  writeInputRun(writer, layout, 0, inputs);
  return writer.finish();
}

export function decodePeerInputs(layout: InputLayout, bytes: Uint8Array): PeerInputs | null {
  const reader = openPacket(Kind.peerInputs, bytes);
  const sequence = reader.bits(16);
  const firstTick = reader.bits(32);
  const neededTick = firstTick + reader.signedExpGolomb(4);
  const confirmed = { tick: firstTick + reader.signedExpGolomb(4), checksum: reader.bits(16) };
  const inputs = readInputRun(reader, layout, 0, reader.count(MAX_PEER_INPUTS, 2));
  return reader.finished() ? { sequence, firstTick, neededTick, confirmed, inputs } : null;
}
