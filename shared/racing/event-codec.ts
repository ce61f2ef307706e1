// A race's events as bits.
//
//   bits   field
//   32     tick, in an event from the server; between peers the payload goes alone
//   4      type: its row in `LAYOUTS`
//          that row's fields
import { TAU } from '../math/scalar.ts';
import { BitReader, BitWriter } from '../protocol/bits.ts';
import type { EventCodec } from '../protocol/peer-message.ts';
import { type EventPayload, type RaceEvent, RETIREMENTS } from './rules/events.ts';
import { type Course, MAX_NAME_LENGTH } from './rules/setup.ts';

interface Field<Value> {
  write(writer: BitWriter, value: Value): void;
  read(reader: BitReader): Value;
}

const whole = (bits: number): Field<number> => ({
  write: (writer, value) => writer.bits(value, bits),
  read: (reader) => reader.bits(bits),
});
const fixed = (bits: number, unit: number): Field<number> => ({
  write: (writer, value) => writer.bits(Math.round(value / unit), bits),
  read: (reader) => reader.signedBits(bits) * unit,
});
const slot = whole(4);
const eventId: Field<number> = {
  write: (writer, value) => writer.expGolomb(value, 4),
  read: (reader) => reader.expGolomb(4),
};
const timeMs: Field<number> = {
  write: (writer, value) => writer.wide(Math.round(value * 1000), 40),
  read: (reader) => reader.wide(40) / 1000,
};
const timeMsOrNull: Field<number | null> = {
  write: (writer, value) => writer.flag(value !== null) && timeMs.write(writer, value ?? 0),
  read: (reader) => (reader.flag() ? timeMs.read(reader) : null),
};
const MAX_CODE_POINT = 0x10ffff;
const name: Field<string> = {
  write(writer, value) {
    writer.expGolomb([...value].length, 0);
    for (const character of value) writer.bits(character.codePointAt(0) ?? 0, 21);
  },
  read(reader) {
    const codePoints = Array.from({ length: reader.count(MAX_NAME_LENGTH) }, () => reader.bits(21));
    return reader.require(codePoints.every((point) => point <= MAX_CODE_POINT))
      ? String.fromCodePoint(...codePoints)
      : '';
  },
};
const coordinate = fixed(24, 1 / 1024);
const distanceM = fixed(32, 1 / 16);

/** The number of `values` must be a power of two, so that every pattern of bits is one of them. */
function oneOf<Value>(values: readonly Value[]): Field<Value> {
  const bits = 31 - Math.clz32(values.length);
  return {
    write: (writer, value) => writer.bits(values.indexOf(value), bits),
    read: (reader) => values[reader.bits(bits)],
  };
}

type Layout<What> = { [Key in Exclude<keyof What, 'type'>]: Field<What[Key]> };

const LAYOUTS: { [What in EventPayload as What['type']]: Layout<What> } = {
  countdown: { startTick: whole(32) },
  split: { slot, timeMs },
  lap: { slot, timeMs },
  finish: { slot, timeMs },
  retire: { slot, reason: oneOf(RETIREMENTS), distanceM },
  disconnect: { slot },
  reconnect: { slot },
  end: {},
  rocket: {
    slot,
    shot: whole(3),
    x: coordinate,
    y: coordinate,
    headingRad: fixed(16, TAU / 65536),
    segment: whole(14),
  },
  drone: { distanceM, periodTicks: whole(10) },
  score: { slot, rocket: eventId, drone: eventId },
  hit: { slot, by: oneOf(['rocket', 'drone'] as const), cause: eventId },
  off: { slot },
  cut: { slot, timeMs, gainedMs: whole(24), penaltyMs: whole(24) },
  run: { slot, timeMs: timeMsOrNull },
  join: { slot, name, colour: whole(4) },
};

const TYPES = Object.keys(LAYOUTS) as EventPayload['type'][];
const FIELDS = TYPES.map((type) => Object.entries<Field<unknown>>(LAYOUTS[type]));

function writeEventPayload(writer: BitWriter, payload: EventPayload): void {
  const row = TYPES.indexOf(payload.type);
  writer.bits(row, 4);
  for (const [key, field] of FIELDS[row]) field.write(writer, payload[key as keyof EventPayload]);
}

function readEventPayload(reader: BitReader): EventPayload {
  const row = reader.bits(4);
  if (!reader.require(row < TYPES.length)) return { type: 'end' };
  const values = FIELDS[row].map(([key, field]) => [key, field.read(reader)]);
  // The row's layout has exactly the keys of its type.
  return { type: TYPES[row], ...Object.fromEntries(values) } as EventPayload;
}

export const RACE_PAYLOADS: EventCodec<EventPayload> = { write: writeEventPayload, read: readEventPayload };

/** An event can be well formed and still not belong to this race. What passes here is safe to index by. */
export function eventFits({ setup, track }: Course, event: EventPayload): boolean {
  if ('slot' in event && event.slot >= setup.entrants.length) return false;
  if (event.type === 'rocket') return event.segment < track.segments;
  if (event.type === 'drone') return event.periodTicks > 0 && event.distanceM >= 0 && event.distanceM < track.lengthM;
  return true;
}

export function encodeRaceEvent(event: RaceEvent): Uint8Array {
  const writer = new BitWriter();
  writer.bits(event.tick, 32);
  writeEventPayload(writer, event);
  return writer.finish();
}

export function decodeRaceEvent(course: Course, bytes: Uint8Array, id: number): RaceEvent | null {
  const reader = new BitReader(bytes);
  const tick = reader.bits(32);
  const payload = readEventPayload(reader);
  return reader.finished() && eventFits(course, payload) ? { ...payload, id, tick } : null;
}
