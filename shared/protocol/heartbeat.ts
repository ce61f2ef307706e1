// Asks whether a path works both ways, and how long it takes. Numbers are little-endian.
//
//   byte   0     header, kind 8, match 0
//          1     0 asks, 1 answers
//          2-5   the asker's clock in microseconds, wrapped; the answer repeats it
//          6-7   the asker's round trip so far in milliseconds, or 0xffff; the answer repeats it
import { headerByte, Kind } from './header.ts';

export interface Heartbeat {
  answer: boolean;
  stampUs: number;
  rttMs: number | null;
}

const HEADER = headerByte(Kind.heartbeat, 0);
const BYTES = 8;
const UNKNOWN = 0xffff;

export function encodeHeartbeat({ answer, stampUs, rttMs }: Heartbeat): Uint8Array {
  const bytes = Uint8Array.of(HEADER, answer ? 1 : 0, 0, 0, 0, 0, 0, 0);
  const view = new DataView(bytes.buffer);
  view.setUint32(2, stampUs, true);
  view.setUint16(6, rttMs === null ? UNKNOWN : Math.min(Math.round(rttMs), UNKNOWN - 1), true);
  return bytes;
}

/** Null for any other packet. */
export function decodeHeartbeat(bytes: Uint8Array): Heartbeat | null {
  if (bytes.length !== BYTES || bytes[0] !== HEADER || bytes[1] > 1) return null;
  const view = new DataView(bytes.buffer, bytes.byteOffset, BYTES);
  const rttMs = view.getUint16(6, true);
  return { answer: bytes[1] === 1, stampUs: view.getUint32(2, true), rttMs: rttMs === UNKNOWN ? null : rttMs };
}
