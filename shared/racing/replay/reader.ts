// Reads what format.ts writes. A file may come from anywhere, so everything in it is checked.
import * as z from 'zod/mini';
import { BitReader } from '../../protocol/bits.ts';
import { checksum } from '../../protocol/checksum.ts';
import { RETIREMENTS } from '../rules/events.ts';
import { COLOURS, MAX_LAPS, MAX_SESSION_S, RULES, TIMED_KINDS } from '../rules/setup.ts';
import { MAX_CARS } from '../sim/state.ts';
import { TICKS_PER_S } from '../sim/time.ts';
import { checkTrackSource } from '../track/check.ts';
import { REPLAY_MAGIC, REPLAY_VERSION, type Replay, type ReplayFacts } from './format.ts';

/** Longer than the rules let any race run. */
const MAX_TICKS = 72 * 3600 * TICKS_PER_S;
/** The grid's hold counter has ten bits. */
const MAX_START_TICK = 1023;

/** Says what is wrong with a file, in words for whoever gave it. */
export class ReplayError extends Error {}

const whole = (max: number, min = 0) => z.int().check(z.gte(min), z.lte(max));
const tick = whole(MAX_TICKS);
const id = whole(Number.MAX_SAFE_INTEGER);
const number = z.number();
const coordinate = number.check(z.gte(-8192), z.lte(8192));
const reason = z.enum(RETIREMENTS);
const entrant = { name: z.string(), colour: whole(COLOURS.length - 1), bot: z.boolean() };
const drone = { type: z.literal('drone'), distanceM: number.check(z.gte(0), z.lte(1e6)), periodTicks: whole(1023, 1) };

const setupSchema = z.object({
  heat: id,
  track: z.unknown(),
  laps: whole(MAX_LAPS),
  rules: z.enum(RULES),
  entrants: z
    .array(z.object({ ...entrant, spare: z.optional(z.boolean()) }))
    .check(z.minLength(1), z.maxLength(MAX_CARS)),
  startTick: whole(MAX_START_TICK),
  botsRaceOn: z.optional(z.boolean()),
  runnersRankFirst: z.optional(z.boolean()),
  trackLimits: z.optional(z.object({ spansCm: z.array(whole(100_000)), speedsDmPerS: z.array(whole(10_000, 1)) })),
  timed: z.optional(
    z.object({ kind: z.enum(TIMED_KINDS), seconds: whole(MAX_SESSION_S, 1), contact: z.optional(z.boolean()) }),
  ),
});

function factsSchema(cars: number, spares: number) {
  const slot = whole(cars - 1);
  const event = <Shape extends z.core.$ZodShape>(shape: Shape) => z.object({ ...shape, id, tick });
  const link = { type: z.enum(['disconnect', 'reconnect']), slot };
  const end = { type: z.literal('end') };
  const join = { type: z.literal('join'), slot, name: entrant.name, colour: entrant.colour };
  const intervention = z.discriminatedUnion('type', [
    z.object({ type: z.literal('away'), slot, away: z.boolean() }),
    z.object({ type: z.literal('lag'), slot, lagging: z.boolean() }),
    z.object(link),
    z.object({ type: z.literal('retire'), slot, reason }),
    z.object(drone),
    z.object(join),
    z.object(end),
  ]);
  const launch = { shot: whole(7), x: coordinate, y: coordinate, headingRad: coordinate, segment: whole(16383) };
  const events = z.discriminatedUnion('type', [
    event({ type: z.literal('countdown'), startTick: tick }),
    event({ type: z.enum(['split', 'lap', 'finish']), slot, timeMs: number }),
    event({ type: z.literal('retire'), slot, reason, distanceM: number }),
    event(link),
    event(end),
    event({ type: z.literal('rocket'), slot, ...launch }),
    event(drone),
    event({ type: z.literal('score'), slot, rocket: id, drone: id }),
    event({ type: z.literal('hit'), slot, by: z.enum(['rocket', 'drone']), cause: id }),
    event({ type: z.literal('off'), slot }),
    event({ type: z.literal('cut'), slot, timeMs: number, gainedMs: id, penaltyMs: id }),
    event({ type: z.literal('run'), slot, timeMs: z.nullable(number) }),
    event(join),
  ]);
  const result = z.object({
    ...entrant,
    slot,
    position: whole(cars, 1),
    status: z.enum(['racing', 'finished', ...RETIREMENTS]),
    timeMs: z.nullable(number),
    bestLapMs: z.nullable(number),
    lapsMs: z.array(number),
    points: id,
    invalidLaps: z.optional(z.array(id)),
    cutPenaltyMs: z.optional(id),
  });
  return z.object({
    physicsVersion: id,
    ticks: tick,
    interventions: z.array(z.object({ tick, intervention })),
    events: z.array(events),
    contacts: z.array(z.object({ tick, slot, other: whole(cars - 1, -1), x: number, y: number, impulseNs: number })),
    results: z.array(result).check(z.minLength(cars - spares), z.maxLength(cars)),
    stateDigest: id,
  });
}

function parse<Value>(schema: z.ZodMiniType<Value>, value: unknown): Value {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  throw new ReplayError(
    `The replay is damaged: ${parsed.error.issues[0].path.join('.') || 'its header'} is not valid.`,
  );
}

function readFacts(ascii: Uint8Array): ReplayFacts {
  let text = '';
  for (let at = 0; at < ascii.length; at += 4096) text += String.fromCharCode(...ascii.subarray(at, at + 4096));
  try {
    const json: unknown = JSON.parse(text);
    const { setup } = parse(z.object({ setup: setupSchema }), json);
    return {
      ...parse(factsSchema(setup.entrants.length, setup.entrants.filter(({ spare }) => spare).length), json),
      setup: { ...setup, track: checkTrackSource(setup.track) },
    };
  } catch (error) {
    if (error instanceof ReplayError || !(error instanceof Error)) throw error;
    throw new ReplayError(`The replay is damaged: ${error.message}`, { cause: error });
  }
}

/** Throws a `ReplayError` for anything but a whole replay of a version that it knows. */
export function decodeReplay(bytes: Uint8Array): Replay {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  if (bytes.length < 10 || view.getUint32(0) !== REPLAY_MAGIC) throw new ReplayError('This is not a Chicane replay.');
  const version = view.getUint16(4);
  if (version !== REPLAY_VERSION) {
    throw new ReplayError(
      `The replay's format is version ${version}, and this Chicane reads version ${REPLAY_VERSION}. Upgrade it.`,
    );
  }
  const end = bytes.length - 4;
  if (view.getUint32(end) !== checksum(bytes.subarray(0, end))) {
    throw new ReplayError('The replay is damaged or cut short: its checksum is wrong. Download it again.');
  }
  let at = 6;
  const section = () => {
    const start = at + 4;
    at = start + (start <= end ? view.getUint32(at) : 0);
    if (at > end) throw new ReplayError('The replay is damaged: a section runs past its end.');
    return bytes.subarray(start, at);
  };
  const replay = { ...readFacts(section()), inputs: section(), poses: section() };
  // Every car takes at least a bit in every row, so a small file cannot ask for a long wait or a large array.
  if (replay.ticks * replay.setup.entrants.length > 8 * replay.inputs.length) {
    throw new ReplayError('The replay is damaged: it has fewer inputs than ticks.');
  }
  return replay;
}

export class TableReader {
  readonly #reader: BitReader;
  readonly #orders: readonly number[];
  readonly #rows: Int32Array[];

  constructor(bytes: Uint8Array, cars: number, orders: readonly number[]) {
    this.#reader = new BitReader(bytes);
    this.#orders = orders;
    this.#rows = Array.from({ length: cars }, () => new Int32Array(orders.length));
  }

  /** Call it for every car in turn, row after row. The next row overwrites what it returns. */
  next(slot: number): Int32Array {
    const columns = this.#rows[slot];
    if (this.#reader.flag())
      for (let i = 0; i < columns.length; i++) columns[i] += this.#reader.signedExpGolomb(this.#orders[i]);
    if (this.#reader.failed) throw new ReplayError('The replay is damaged: a table ends too soon.');
    return columns;
  }
}
