import * as fc from 'fast-check';
import { TAU } from '../../../shared/math/scalar.ts';
import { RETIREMENTS } from '../../../shared/racing/rules/events.ts';
import { STRIDE, WIRE_FIELDS } from '../../../shared/racing/sim/state.ts';
import { TICK_MS } from '../../../shared/racing/sim/time.ts';

export const bits = (count) => fc.integer({ min: 0, max: 2 ** count - 1 });
export const signed = (count) => fc.integer({ min: -(2 ** (count - 1)), max: 2 ** (count - 1) - 1 });
export const record = (fields) => fc.record(fields, { noNullPrototype: true });
const type = (...names) => fc.constantFrom(...names);

const slot = bits(4);
const id = bits(20);
const distanceM = signed(32).map((units) => units / 16);
const coordinate = signed(24).map((units) => units / 1024);

const payload = fc.oneof(
  record({ type: type('countdown'), startTick: bits(32) }),
  record({ type: type('split', 'lap', 'finish'), slot, timeMs: bits(40).map((us) => us / 1000) }),
  record({ type: type('retire'), slot, reason: type(...RETIREMENTS), distanceM }),
  record({ type: type('disconnect', 'reconnect'), slot }),
  record({ type: type('end') }),
  record({
    type: type('rocket'),
    slot,
    shot: bits(3),
    x: coordinate,
    y: coordinate,
    headingRad: signed(16).map((units) => units * (TAU / 65536)),
    segment: bits(14),
  }),
  record({ type: type('drone'), distanceM, periodTicks: bits(10) }),
  record({ type: type('score'), slot, rocket: id, drone: id }),
  record({ type: type('hit'), slot, by: type('rocket', 'drone'), cause: id }),
  record({ type: type('off'), slot }),
  record({ type: type('cut'), slot, timeMs: bits(30), gainedMs: bits(24), penaltyMs: bits(24) }),
  record({ type: type('run'), slot, timeMs: fc.option(bits(30)) }),
  record({ type: type('join'), slot, name: fc.string({ unit: 'binary', maxLength: 16 }), colour: bits(4) }),
);

export const eventList = (maxLength) =>
  fc
    .tuple(id, fc.array(fc.tuple(payload, bits(32)), { maxLength, size: 'max' }))
    .map(([firstId, items]) => items.map(([what, tick], i) => ({ ...what, id: firstId + i, tick })));

const inputs = (maxLength) => fc.array(fc.oneof(bits(24), bits(3)), { maxLength, size: 'max' });

export const inputPacket = record({
  ack: fc.option(record({ sequence: bits(16), heldMs: bits(8) })),
  eventCount: id,
  firstTick: bits(32),
  inputs: inputs(32),
});

const car = fc.tuple(...WIRE_FIELDS.map((field) => (field.signed ? signed : bits)(field.bits)));
/** The same car, a slightly changed one, or any other: each takes another way through the coder. */
const carPair = car.chain((before) =>
  fc.tuple(
    fc.constant(before),
    fc.oneof(
      fc.constant(before),
      car,
      fc
        .array(bits(2), { minLength: STRIDE, maxLength: STRIDE })
        .map((flips) => before.map((value, i) => value ^ flips[i])),
    ),
  ),
);

export const snapshotWithBaseline = record({
  sequence: bits(16),
  tick: fc.integer({ min: 128, max: 2 ** 32 - 1 }),
  lateMs: bits(16),
  ticksBack: fc.integer({ min: 0, max: 127 }),
  overloaded: fc.boolean(),
  inputAck: fc.option(record({ ahead: signed(8), earlyMs: signed(14) })),
  cars: fc.array(fc.tuple(carPair, inputs(6)), { minLength: 1, maxLength: 16, size: 'max' }),
  events: eventList(4),
}).map(({ lateMs, ticksBack, inputAck, cars, ...rest }) => ({
  snapshot: {
    ...rest,
    serverTimeMs: rest.tick * TICK_MS + lateMs / 4,
    inputAck: inputAck && { tick: rest.tick + inputAck.ahead, earlyMs: inputAck.earlyMs },
    cars: Int32Array.from(cars.flatMap(([[, now]]) => now)),
    coming: cars.map(([, coming]) => coming),
  },
  baseline: ticksBack ? { tick: rest.tick - ticksBack, cars: Int32Array.from(cars.flatMap(([[then]]) => then)) } : null,
}));

const progress = signed(22);
const logEntry = record({ author: fc.option(slot), atMs: bits(32), event: payload });

export const peerMessage = fc.oneof(
  record({
    type: type('status'),
    sequence: bits(16),
    ack: fc.option(record({ sequence: bits(16), heldMs: bits(12) })),
    progress: fc.option(progress),
  }),
  record({ type: type('events'), firstId: bits(9), events: fc.array(payload, { maxLength: 6 }) }),
  record({ type: type('progress'), progress }),
  record({ type: type('log'), firstIndex: id, entries: fc.array(logEntry, { maxLength: 4 }) }),
  record({ type: type('log'), firstIndex: id, entries: fc.array(logEntry, { minLength: 40, maxLength: 40 }) }),
  record({ type: type('roster'), clockMaster: fc.option(slot), addresses: fc.array(slot, { maxLength: 16 }) }),
  record({ type: type('welcome'), progress: fc.option(progress) }),
);

const between = (min, max) => fc.double({ min, max, noNaN: true });
const part = signed(12);

export const telemetry = record({
  sequence: bits(16),
  timeMs: bits(32),
  position: fc.tuple(between(-8192, 8191.9), between(-8192, 8191.9), between(-511, 511)),
  velocity: fc.tuple(between(-140, 140), between(-140, 140), between(-140, 140)),
  orientation: fc
    .tuple(part, part, part, part)
    .filter((parts) => parts.some(Boolean))
    .map((parts) => parts.map((value) => value / Math.hypot(...parts))),
  yawRateRadS: between(-30, 30),
  steerRad: between(-0.6, 0.6),
  throttle: between(0, 1),
  nitro: fc.boolean(),
  drs: fc.boolean(),
  brake: fc.boolean(),
  slipstream: fc.boolean(),
  ghost: fc.boolean(),
  slot: bits(3),
});
