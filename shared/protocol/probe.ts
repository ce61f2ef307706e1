// A clock probe and its reply, unreliable. The sender keeps the first and last of the four timestamps to itself.
//
//   bits   probe      reply
//   8      header     header
//   16     id         id
//   40                when the probe arrived, on the shared clock, in 1/16 ms
//   16                how long the reply then waited, in 1/16 ms
import { Kind } from './header.ts';
import { openPacket, startPacket } from './packet.ts';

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
  writer.bits(id, 16);
  return writer.finish();
}

/** The probe's id. */
export function decodeProbe(bytes: Uint8Array): number | null {
  const reader = openPacket(Kind.probe, bytes);
  const id = reader.bits(16);
  return reader.finished() ? id : null;
}

export function encodeProbeReply(match: number, { id, arrivedAtMs, heldMs }: ProbeReply): Uint8Array {
  const writer = startPacket(Kind.probeReply, match);
  writer.bits(id, 16);
  writer.wide(Math.round(Math.max(arrivedAtMs, 0) * UNITS_PER_MS), 40);
  writer.bits(Math.round(heldMs * UNITS_PER_MS), 16);
  return writer.finish();
}

export function decodeProbeReply(bytes: Uint8Array): ProbeReply | null {
  const reader = openPacket(Kind.probeReply, bytes);
  const reply = {
    id: reader.bits(16),
    arrivedAtMs: reader.wide(40) / UNITS_PER_MS,
    heldMs: reader.bits(16) / UNITS_PER_MS,
  };
  return reader.finished() ? reply : null;
}
