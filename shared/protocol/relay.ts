// Carries a packet from one peer to another through the server. It travels only between a player and the server.
//
//   byte   0    header, kind 9
//          1    bit 7: reliable; bits 0-3: the receiver's address on the way up, the sender's on the way down
//          2-   the peer's packet, of one byte or more
import { headerByte, Kind } from './header.ts';

interface Relayed {
  peer: number;
  reliable: boolean;
  payload: Uint8Array;
}

export const RELAY_HEADER_BYTES = 2;
const RELIABLE = 0x80;
const ADDRESS = 0x0f;

export function encodeRelay(match: number, { peer, reliable, payload }: Relayed): Uint8Array {
  const bytes = new Uint8Array(RELAY_HEADER_BYTES + payload.length);
  bytes[0] = headerByte(Kind.relay, match);
  bytes[1] = peer | (reliable ? RELIABLE : 0);
  bytes.set(payload, RELAY_HEADER_BYTES);
  return bytes;
}

/** Null for any other packet, and for one of another match. The payload is a view of `bytes`. */
export function decodeRelay(match: number, bytes: Uint8Array): Relayed | null {
  if (bytes.length <= RELAY_HEADER_BYTES || bytes[0] !== headerByte(Kind.relay, match)) return null;
  if (bytes[1] & ~(RELIABLE | ADDRESS)) return null;
  return { peer: bytes[1] & ADDRESS, reliable: bytes[1] >= RELIABLE, payload: bytes.subarray(RELAY_HEADER_BYTES) };
}
