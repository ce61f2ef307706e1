// Peer to peer: who the host is, and the race's events.
//
//   bits       field
//   8          header
//   2          type
//              0, status (unreliable, to everyone):
//   16           epoch: the rank of the host's claim, or 0 from a peer that knows of no host
//   4            the host's address
//   varying 4    events applied so far
//   32           their checksum
//   1            the receiver's car has been silent
//   signed 10      how far it had come, in m
//              1, events (reliable): a list (events.ts)
//              2, claim (reliable, to the host):
//   varying 2    how many gates the sender's car had passed before it
//                an event's type and fields (events.ts)
//              zeros up to a whole byte, and one more byte of them if the packet would be as long as telemetry
//   16         the low bits of the checksum of all that is above
//
// A server is trusted and a peer is not, so these alone have a checksum: stray bytes must never elect a host.
import type { EventPayload, RaceEvent } from '../racing/rules/events.ts';
import type { BitReader } from './bits.ts';
import { checksum } from './checksum.ts';
import { readEventList, readEventPayload, writeEventList, writeEventPayload } from './events.ts';
import { Kind } from './header.ts';
import { openPacket, startPacket } from './packet.ts';
import { TELEMETRY_BYTES } from './telemetry.ts';

const TYPES = ['status', 'events', 'claim'] as const;
const CHECKSUM_BYTES = 2;

export interface PeerStatus {
  type: 'status';
  epoch: number;
  host: number;
  eventCount: number;
  digest: number;
  /** Where the receiver's car was last seen, for a driver who has reloaded the page. */
  lastSeenM: number | null;
}

export type PeerMessage =
  | PeerStatus
  | { type: 'events'; events: readonly RaceEvent[] }
  | { type: 'claim'; index: number; payload: EventPayload };

export function encodePeerMessage(heat: number, message: PeerMessage): Uint8Array {
  const writer = startPacket(Kind.peerMessage, heat);
  writer.bits(TYPES.indexOf(message.type), 2);
  if (message.type === 'status') {
    writer.bits(message.epoch, 16);
    writer.bits(message.host, 4);
    writer.expGolomb(message.eventCount, 4);
    writer.bits(message.digest, 32);
    writer.flag(message.lastSeenM !== null);
    if (message.lastSeenM !== null) writer.signedExpGolomb(Math.floor(message.lastSeenM), 10);
  } else if (message.type === 'events') {
    writeEventList(writer, message.events);
  } else {
    writer.expGolomb(message.index, 2);
    writeEventPayload(writer, message.payload);
  }
  writer.bits(0, -writer.bitLength & 7);
  if (writer.bitLength / 8 + CHECKSUM_BYTES === TELEMETRY_BYTES) writer.bits(0, 8);
  writer.bits(checksum(writer.finish()), 8 * CHECKSUM_BYTES);
  return writer.finish();
}

function readMessage(reader: BitReader): PeerMessage | null {
  const type = TYPES.at(reader.bits(2));
  if (type === 'events') return { type, events: readEventList(reader) };
  if (type === 'claim') return { type, index: reader.expGolomb(2), payload: readEventPayload(reader) };
  if (type === undefined) return null;
  return {
    type,
    epoch: reader.bits(16),
    host: reader.bits(4),
    eventCount: reader.expGolomb(4),
    digest: reader.bits(32),
    lastSeenM: reader.flag() ? reader.signedExpGolomb(10) : null,
  };
}

export function decodePeerMessage(bytes: Uint8Array): PeerMessage | null {
  const body = bytes.subarray(0, -CHECKSUM_BYTES);
  const reader = openPacket(Kind.peerMessage, body);
  if (reader.failed || (checksum(body) & 0xffff) !== ((bytes[body.length] << 8) | bytes[body.length + 1])) return null;
  const message = readMessage(reader);
  const mayBePadded = bytes.length === TELEMETRY_BYTES + 1;
  if (mayBePadded && reader.leftBits >= 8) reader.require(reader.bits(8) === 0);
  return reader.finished() ? message : null;
}
