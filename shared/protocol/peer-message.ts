// Every packet of a peer-to-peer match but telemetry and clock probes. The game supplies the coding of its events.
//
//   bits           field
//   8              header
//   3              type
//                  0, status (peer to peer, unreliable):
//   16               sequence number
//   1                an acknowledgement follows
//   16 + 12            the sequence number of the status last received, and the ms since it came
//   optional         how far the receiver had come, if its telemetry has stopped
//                  1, events (from their author to every peer and to the room, reliable):
//   Exp-Golomb 2     the first one's number in the author's own stream
//   Exp-Golomb 0     how many, and then each event
//                  2, progress (peer to room, unreliable):
//   signed 10        how far the sender has come
//                  3, log (room to peer, reliable):
//   Exp-Golomb 4     the first entry's index
//   Exp-Golomb 0     how many, and for each:
//   optional           its author, unless that is the room
//   32                 when the room accepted it, in ms on the shared clock
//                      the event
//                  4, roster (room to peer, reliable):
//   optional         the clock master
//   Exp-Golomb 0     how many peers have not left, and each one's address (Exp-Golomb 2)
//                  5, welcome (room to peer, reliable; it follows the log and the roster on each new connection):
//   optional         how far the receiver had come
//                  zeros up to a whole byte, and one more byte of them if the packet would be as long as telemetry
//
// An optional field is a flag and, if that is set, a signed Exp-Golomb number: of order 10 for progress, else of order 2.
import type { BitReader, BitWriter } from './bits.ts';
import { Kind } from './header.ts';
import { openPacket, startPacket } from './packet.ts';
import { TELEMETRY_BYTES } from './telemetry.ts';

/** This many entries fit in a datagram, as long as a game's events take at most 20 bytes each. */
export const MAX_EVENTS_PER_MESSAGE = 40;
/** An acknowledgement that has waited longer cannot say so, and is not sent. */
export const MAX_ACK_HELD_MS = 4095;
const MAX_ROSTER = 32;
const PROGRESS_ORDER = 10;
const ADDRESS_ORDER = 2;
const TYPES = ['status', 'events', 'progress', 'log', 'roster', 'welcome'] as const;

export interface EventCodec<Event> {
  write(writer: BitWriter, event: Event): void;
  read(reader: BitReader): Event;
}

/** An event that the room has accepted from a player, or has authored itself. */
export interface LogEntry<Event> {
  /** Null for the room. */
  author: number | null;
  atMs: number;
  event: Event;
}

export interface PeerStatus {
  type: 'status';
  sequence: number;
  ack: { sequence: number; heldMs: number } | null;
  /** The receiver's progress as the sender last saw it, for a player who has reloaded the page. */
  progress: number | null;
}

export interface Roster {
  type: 'roster';
  clockMaster: number | null;
  /** Everyone who is connected, or has dropped and may return. */
  addresses: readonly number[];
}

/** `progress` is a whole number by which the game says how far a player has come. */
export type PeerMessage<Event> =
  | PeerStatus
  | { type: 'events'; firstId: number; events: readonly Event[] }
  | { type: 'progress'; progress: number }
  | { type: 'log'; firstIndex: number; entries: readonly LogEntry<Event>[] }
  | Roster
  | { type: 'welcome'; progress: number | null };

/** Telemetry has no header. It is known by its length, which no other packet of a peer-to-peer match has. */
export function isTelemetry(packet: { length: number }): boolean {
  return packet.length === TELEMETRY_BYTES;
}

function writeOptional(writer: BitWriter, value: number | null, order: number): void {
  writer.flag(value !== null);
  if (value !== null) writer.signedExpGolomb(value, order);
}

const readOptional = (reader: BitReader, order: number) => (reader.flag() ? reader.signedExpGolomb(order) : null);

function writeList<Item>(writer: BitWriter, items: readonly Item[], write: (item: Item) => void): void {
  writer.expGolomb(items.length, 0);
  for (const item of items) write(item);
}

const readList = <Item>(reader: BitReader, limit: number, read: () => Item) =>
  Array.from({ length: reader.count(limit) }, read);

function writeFields<Event>(writer: BitWriter, message: PeerMessage<Event>, codec: EventCodec<Event>): void {
  switch (message.type) {
    case 'status':
      writer.bits(message.sequence, 16);
      writer.flag(message.ack !== null);
      if (message.ack) {
        writer.bits(message.ack.sequence, 16);
        writer.bits(Math.round(message.ack.heldMs), 12);
      }
      writeOptional(writer, message.progress, PROGRESS_ORDER);
      break;
    case 'events':
      writer.expGolomb(message.firstId, 2);
      writeList(writer, message.events, (event) => codec.write(writer, event));
      break;
    case 'progress':
      writer.signedExpGolomb(message.progress, PROGRESS_ORDER);
      break;
    case 'log':
      writer.expGolomb(message.firstIndex, 4);
      writeList(writer, message.entries, ({ author, atMs, event }) => {
        writeOptional(writer, author, ADDRESS_ORDER);
        writer.bits(atMs, 32);
        codec.write(writer, event);
      });
      break;
    case 'roster':
      writeOptional(writer, message.clockMaster, ADDRESS_ORDER);
      writeList(writer, message.addresses, (address) => writer.expGolomb(address, ADDRESS_ORDER));
      break;
    case 'welcome':
      writeOptional(writer, message.progress, PROGRESS_ORDER);
  }
}

function readMessage<Event>(reader: BitReader, codec: EventCodec<Event>): PeerMessage<Event> | null {
  const type = TYPES.at(reader.bits(3));
  switch (type) {
    case 'status':
      return {
        type,
        sequence: reader.bits(16),
        ack: reader.flag() ? { sequence: reader.bits(16), heldMs: reader.bits(12) } : null,
        progress: readOptional(reader, PROGRESS_ORDER),
      };
    case 'events':
      return {
        type,
        firstId: reader.expGolomb(2),
        events: readList(reader, MAX_EVENTS_PER_MESSAGE, () => codec.read(reader)),
      };
    case 'progress':
      return { type, progress: reader.signedExpGolomb(PROGRESS_ORDER) };
    case 'log':
      return {
        type,
        firstIndex: reader.expGolomb(4),
        entries: readList(reader, MAX_EVENTS_PER_MESSAGE, () => ({
          author: readOptional(reader, ADDRESS_ORDER),
          atMs: reader.bits(32),
          event: codec.read(reader),
        })),
      };
    case 'roster':
      return {
        type,
        clockMaster: readOptional(reader, ADDRESS_ORDER),
        addresses: readList(reader, MAX_ROSTER, () => reader.expGolomb(ADDRESS_ORDER)),
      };
    case 'welcome':
      return { type, progress: readOptional(reader, PROGRESS_ORDER) };
    default:
      return null;
  }
}

export function encodePeerMessage<Event>(match: number, message: PeerMessage<Event>, codec: EventCodec<Event>) {
  const writer = startPacket(Kind.peerMessage, match);
  writer.bits(TYPES.indexOf(message.type), 3);
  writeFields(writer, message, codec);
  const bytes = writer.finish();
  return isTelemetry(bytes) ? Uint8Array.of(...bytes, 0) : bytes;
}

/** Null if it is malformed. */
export function decodePeerMessage<Event>(bytes: Uint8Array, codec: EventCodec<Event>): PeerMessage<Event> | null {
  const reader = openPacket(Kind.peerMessage, bytes);
  const message = readMessage(reader, codec);
  const mayBePadded = isTelemetry({ length: bytes.length - 1 });
  if (mayBePadded && reader.leftBits >= 8) reader.require(reader.bits(8) === 0);
  return !isTelemetry(bytes) && reader.finished() ? message : null;
}
