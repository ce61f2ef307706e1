import * as fc from 'fast-check';
import { Layout } from '../../../shared/engine/layout.ts';
import { TAU } from '../../../shared/math/scalar.ts';
import { RETIREMENTS } from '../../../shared/racing/rules/events.ts';
import { INPUT_LAYOUT } from '../../../shared/racing/sim/input.ts';
import { CAR_FIELDS } from '../../../shared/racing/sim/state.ts';

export const bits = (count) => fc.integer({ min: 0, max: 2 ** count - 1 });
export const signed = (count) => fc.integer({ min: -(2 ** (count - 1)), max: 2 ** (count - 1) - 1 });
export const record = (fields) => fc.record(fields, { noNullPrototype: true });
const type = (...names) => fc.constantFrom(...names);

const slot = bits(4);
const id = bits(20);
const distanceM = signed(32).map((units) => units / 16);
const coordinate = signed(24).map((units) => units / 1024);

export const payload = fc.oneof(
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
  record({
    firstId: id,
    events: fc.array(fc.uint8Array({ minLength: 1, maxLength: 64 }), { maxLength, size: 'max' }),
  }).map(({ firstId, events }) => ({ firstId: events.length > 0 ? firstId : 0, events }));

const input = fc.oneof(bits(24), bits(2));
const inputOrGap = fc.oneof(input, fc.constant(-1));
const inputs = (maxLength) => fc.array(input, { maxLength, size: 'max' });

const sixteenths = (count) => bits(count).map((units) => units / 16);
export const probeReply = record({ id: bits(16), arrivedAtMs: sixteenths(40), heldMs: sixteenths(16) });

export const inputPacket = record({
  ack: fc.option(record({ sequence: bits(16), heldMs: bits(8) })),
  wantsState: fc.boolean(),
  probeId: fc.option(bits(16), { nil: undefined }),
  eventCount: id,
  firstTick: bits(31),
  inputs: inputs(32),
});

export const peerInputs = record({
  sequence: bits(16),
  firstTick: bits(24),
  neededTick: bits(24),
  confirmed: record({ tick: bits(24), checksum: bits(16) }),
  inputs: fc.array(inputOrGap, { maxLength: 128, size: 'max' }),
});

const CARS = 3;
export const FORMAT = new Layout({
  tickHz: 60,
  input: INPUT_LAYOUT,
  bodies: Array.from({ length: CARS }, (_, owner) => ({ owner, fields: CAR_FIELDS })),
});

const fieldValue = (field) => (field.signed ? signed : bits)(field.bits);
const exactly = (count, item) => fc.array(item, { minLength: count, maxLength: count });
export const wire = fc.tuple(...FORMAT.fields.map(fieldValue)).map((values) => Int32Array.from(values));
export const bodyState = record({ sequence: bits(16), tick: bits(32), wire });

/** The same state, a slightly changed one, or any other: each takes another way through the coder. */
const stateBody = (before) =>
  record({
    type: type('state'),
    wire: fc.oneof(
      fc.constant(before),
      wire,
      exactly(before.length, bits(2)).map((flips) => before.map((value, i) => value ^ flips[i])),
    ),
    pendingInputs: exactly(CARS, inputs(7)),
  });

function inputsBody(baseline, tick) {
  const news = (known) =>
    fc.nat(7).chain((pending) => exactly(tick + pending - baseline.tick - known.length, inputOrGap));
  const intervention = fc.nat(FORMAT.stateLength - 1).chain((field) =>
    record({
      tick: fc.integer({ min: baseline.tick + 1, max: tick }),
      field: fc.constant(field),
      value: fieldValue(FORMAT.fields[field]),
    }),
  );
  return record({
    type: type('inputs'),
    newInputs: fc.tuple(...baseline.pendingInputs.map(news)),
    interventions: fc.array(intervention, { maxLength: 32 }),
  });
}

export const snapshot = record({
  baseline: record({ tick: bits(31), wire, pendingInputs: exactly(CARS, inputs(7)) }),
  ticks: fc.integer({ min: 7, max: 32 }),
  kind: type('whole', 'delta', 'inputs'),
}).chain(({ baseline, ticks, kind }) => {
  const tick = baseline.tick + ticks;
  return record({
    sequence: bits(16),
    tick: fc.constant(tick),
    serverTimeMs: bits(16).map((late) => tick * FORMAT.tickMs + late / 4),
    overloaded: fc.boolean(),
    probeReply: fc.option(probeReply, { nil: undefined }),
    inputAck: fc.option(record({ tick: signed(8).map((ahead) => tick + ahead), earlyMs: signed(14) })),
    checksum: bits(16),
    baseline: fc.constant(kind === 'whole' ? null : baseline),
    body: kind === 'inputs' ? inputsBody(baseline, tick) : stateBody(baseline.wire),
    events: eventList(4),
  });
});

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
