import * as fc from 'fast-check';
import { BitReader, BitWriter } from '../../../shared/protocol/bits.ts';
import { decodeBodyState, encodeBodyState } from '../../../shared/protocol/body-state.ts';
import { decodeEvents, encodeEvents } from '../../../shared/protocol/event-list.ts';
import { fromFloat16, toFloat16 } from '../../../shared/protocol/float16.ts';
import { MAX_DATAGRAM_BYTES } from '../../../shared/protocol/header.ts';
import { decodeInputs, encodeInputs } from '../../../shared/protocol/inputs.ts';
import { decodePeerInputs, encodePeerInputs } from '../../../shared/protocol/peer-inputs.ts';
import { decodePeerMessage, encodePeerMessage } from '../../../shared/protocol/peer-message.ts';
import { decodeProbe, decodeProbeReply, encodeProbe, encodeProbeReply } from '../../../shared/protocol/probe.ts';
import { decodeSnapshot, encodeSnapshot } from '../../../shared/protocol/snapshot.ts';
import { wholeStateBits, writeState } from '../../../shared/protocol/state-delta.ts';
import { decodeTelemetry, encodeTelemetry } from '../../../shared/protocol/telemetry.ts';
import { RACE_PAYLOADS } from '../../../shared/racing/event-codec.ts';
import * as some from './arbitraries.ts';

const check = (...args) => fc.assert(fc.property(...args), { seed: 1, numRuns: 150 });

const { input, fields } = some.FORMAT;

const FORMATS = {
  inputs: [some.inputPacket, encodeInputs.bind(null, input), decodeInputs.bind(null, input)],
  'peer inputs': [some.peerInputs, encodePeerInputs.bind(null, input), decodePeerInputs.bind(null, input)],
  'body state': [some.bodyState, encodeBodyState.bind(null, fields), decodeBodyState.bind(null, fields)],
  events: [some.eventList(16), encodeEvents, decodeEvents],
  probe: [some.bits(16), encodeProbe, decodeProbe],
  'probe reply': [some.probeReply, encodeProbeReply, decodeProbeReply],
  'peer message': [
    some.peerMessage,
    (heat, message) => encodePeerMessage(heat, message, RACE_PAYLOADS),
    (bytes) => decodePeerMessage(bytes, RACE_PAYLOADS),
  ],
};

function expectOnlyWhole(bytes, decode) {
  expect(bytes.length).toBeLessThanOrEqual(MAX_DATAGRAM_BYTES);
  const cuts = [0, 1, bytes.length >> 1, bytes.length - 1].map((length) => bytes.subarray(0, length));
  for (const wrong of [...cuts, Uint8Array.of(...bytes, 0), Uint8Array.of(...bytes, ...new Uint8Array(2000))]) {
    expect(decode(wrong)).toBeNull();
  }
}

describe.each(Object.entries(FORMATS))('%s', (_name, [values, encode, decode]) => {
  test('round-trips', () => check(values, (value) => void expect(decode(encode(3, value))).toEqual(value)));
  test('is refused when cut short or too long', () =>
    check(values, (value) => expectOnlyWhole(encode(3, value), decode)));
});

test('a snapshot of state or of inputs round-trips against any baseline, and only whole', () =>
  check(some.snapshot, (snapshot) => {
    const { baseline } = snapshot;
    const bytes = encodeSnapshot(some.FORMAT, 3, snapshot);
    const decode = (given) => decodeSnapshot(some.FORMAT, given, (tick) => (tick === baseline?.tick ? baseline : null));
    expect(decode(bytes)).toEqual(snapshot);
    expectOnlyWhole(bytes, decode);
    if (baseline) expect(decodeSnapshot(some.FORMAT, bytes, () => null)).toBeNull();
  }));

test('a delta is never longer than the whole state', () =>
  check(some.wire, some.wire, (wire, baseline) => {
    const writer = new BitWriter();
    writeState(writer, fields, wire, baseline);
    expect(writer.bitLength).toBeLessThanOrEqual(wholeStateBits(fields));
  }));

describe('telemetry', () => {
  test('is 32 bytes, and keeps each field to its resolution', () =>
    check(some.telemetry, (sent) => {
      const bytes = encodeTelemetry(sent);
      const { position, velocity, orientation, yawRateRadS, steerRad, throttle, ...exact } = decodeTelemetry(bytes);
      expect(bytes.length).toBe(32);
      expectOnlyWhole(bytes, decodeTelemetry);
      expect(sent).toMatchObject(exact);
      for (const axis of [0, 1, 2]) {
        expect(Math.abs(position[axis] - sent.position[axis])).toBeLessThanOrEqual(1 / 64);
        expect(Math.abs(velocity[axis] - sent.velocity[axis])).toBeLessThanOrEqual(1 / 16);
      }
      const dot = orientation.reduce((sum, part, i) => sum + part * sent.orientation[i], 0);
      expect(2 * Math.acos(Math.min(Math.abs(dot), 1))).toBeLessThan(0.001);
      expect(yawRateRadS).toBeCloseTo(sent.yawRateRadS, 2);
      expect(steerRad).toBeCloseTo(sent.steerRad, 2);
      expect(throttle).toBeCloseTo(sent.throttle, 2);
    }));

  test("float16 agrees with the engine's own on every pattern", () => {
    const view = new DataView(new ArrayBuffer(2));
    const wrong = [];
    for (let pattern = 0; pattern < 65536; pattern++) {
      view.setUint16(0, pattern);
      const value = view.getFloat16(0);
      const isRight = Number.isFinite(value)
        ? fromFloat16(pattern) === value && (value === 0 || toFloat16(value) === pattern)
        : Number.isNaN(fromFloat16(pattern));
      if (!isRight) wrong.push(pattern);
    }
    expect(wrong).toEqual([]);
  });
});

test('a peer message is never as long as telemetry', () =>
  check(some.peerMessage, (message) => void expect(encodePeerMessage(3, message, RACE_PAYLOADS).length).not.toBe(32)));

test('varying numbers of every order round-trip', () =>
  check(fc.array(fc.tuple(some.signed(28), some.bits(4))), (items) => {
    const writer = new BitWriter();
    for (const [value, order] of items) writer.signedExpGolomb(value, order);
    const reader = new BitReader(writer.finish());
    expect(items.map(([, order]) => [reader.signedExpGolomb(order), order])).toEqual(items);
    expect(reader.finished()).toBe(true);
  }));
