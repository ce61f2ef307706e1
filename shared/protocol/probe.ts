// A clock probe and its reply, unreliable. The sender keeps the first and last of the four timestamps to itself.
// Between a client and its authority, they ride in an input packet and in a snapshot, with no header of their own.
//
//   bits   probe      reply
//   8      header     header
//   16     id         id
//   40                when the probe arrived, on the shared clock, in 1/16 ms
//   16                how long the reply then waited, in 1/16 ms
import type { BitReader, BitWriter } from './bits.ts';
import { Kind } from './header.ts';
import { openPacket, startPacket } from './packet.ts';

export const PROBE_ID_BITS = 16;
const UNITS_PER_MS = 16;
/** A reply that has waited longer cannot say so, and is not sent. */
export const MAX_PROBE_HELD_MS = 4000;

export interface ProbeReply {
  id: number;
  arrivedAtMs: number;
  heldMs: number;
}

export function encodeProbe(match: number, id: number): Uint8Array {
  const writer = startPacket(Kind.probe, match);
  writer.bits(id, PROBE_ID_BITS);
  return writer.finish();
}

/** The probe's id. */
export function decodeProbe(bytes: Uint8Array): number | null {
  const reader = openPacket(Kind.probe, bytes);
  const id = reader.bits(PROBE_ID_BITS);
  return reader.finished() ? id : null;
}

export function writeProbeReply(writer: BitWriter, { id, arrivedAtMs, heldMs }: ProbeReply): void {
  writer.bits(id, PROBE_ID_BITS);
  writer.wide(Math.round(Math.max(arrivedAtMs, 0) * UNITS_PER_MS), 40);
  writer.bits(Math.round(heldMs * UNITS_PER_MS), 16);
}

export function readProbeReply(reader: BitReader): ProbeReply {
  return {
    id: reader.bits(PROBE_ID_BITS),
    arrivedAtMs: reader.wide(40) / UNITS_PER_MS,
    heldMs: reader.bits(16) / UNITS_PER_MS,
  };
}

export function encodeProbeReply(match: number, reply: ProbeReply): Uint8Array {
  const writer = startPacket(Kind.probeReply, match);
  writeProbeReply(writer, reply);
  return writer.finish();
}

export function decodeProbeReply(bytes: Uint8Array): ProbeReply | null {
  const reader = openPacket(Kind.probeReply, bytes);
  const reply = readProbeReply(reader);
  return reader.finished() ? reply : null;
}
