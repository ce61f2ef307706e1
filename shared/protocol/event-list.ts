// Numbered events, whose bytes only the game can read. Snapshots carry a list, and so does the events packet (server
// to client, reliable), which is the header and a list.
//
//   bits           field
//   Exp-Golomb 0   how many; if none, that is all
//   Exp-Golomb 4   the first one's id; the rest follow on
//                  for each:
//   6                its length in bytes, less one
//   8 × length       its bytes
import type { BitReader, BitWriter } from './bits.ts';
import { Kind } from './header.ts';
import { openPacket, startPacket } from './packet.ts';

/** So an event has 1 to 64 bytes. */
const LENGTH_BITS = 6;
export const MAX_EVENT_BYTES = 1 << LENGTH_BITS;
/** This many of the longest event still fit in a datagram. */
export const MAX_EVENTS_PER_PACKET = 16;

export interface EventList {
  /** 0 if there are no events. */
  firstId: number;
  events: readonly Uint8Array[];
}

export function writeEventList(writer: BitWriter, { firstId, events }: EventList): void {
  writer.expGolomb(events.length, 0);
  if (events.length > 0) writer.expGolomb(firstId, 4);
  for (const event of events) {
    writer.bits(event.length - 1, LENGTH_BITS);
    for (const byte of event) writer.bits(byte, 8);
  }
}

export function readEventList(reader: BitReader): EventList {
  const count = reader.count(MAX_EVENTS_PER_PACKET);
  const firstId = count > 0 ? reader.expGolomb(4) : 0;
  const readEvent = () => new Uint8Array(reader.bits(LENGTH_BITS) + 1).map(() => reader.bits(8));
  return { firstId, events: Array.from({ length: count }, readEvent) };
}

export function encodeEvents(match: number, list: EventList): Uint8Array {
  const writer = startPacket(Kind.events, match);
  writeEventList(writer, list);
  return writer.finish();
}

export function decodeEvents(bytes: Uint8Array): EventList | null {
  const reader = openPacket(Kind.events, bytes);
  const list = readEventList(reader);
  return reader.finished() ? list : null;
}
