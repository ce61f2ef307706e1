import { BitReader, BitWriter } from './bits.ts';
import { headerByte, type Kind, kindOf, MAX_DATAGRAM_BYTES } from './header.ts';

/** The Exp-Golomb order of a tick. At 60 Hz it takes 15 bits for a match's first four minutes, and 21 after an hour. */
export const TICK_ORDER = 14;

const scratch = new BitWriter();

/** A writer that holds the header. All packets share it, so finish one before starting the next. */
export function startPacket(kind: Kind, match: number): BitWriter {
  scratch.rewind().bits(headerByte(kind, match), 8);
  return scratch;
}

/** A reader that is past the header, and has already failed if the packet is too long or of another kind. */
export function openPacket(kind: Kind, bytes: Uint8Array): BitReader {
  const reader = new BitReader(bytes);
  reader.require(bytes.length <= MAX_DATAGRAM_BYTES && kindOf(bytes) === kind);
  reader.bits(8);
  return reader;
}
