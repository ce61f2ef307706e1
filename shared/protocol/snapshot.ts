// Server to client, unreliable: every car at one tick.
//
//   bits       field
//   8          header
//   16         sequence number, counted for each client
//   32         tick
//   varying 3  the server's clock, in 1/4 ms after the tick's nominal time
//   varying 3  ticks back to the baseline, a snapshot that the client has acknowledged; 0 for none
//   1          the server is running late
//   1          an input is acknowledged
//   signed 3     the newest input's tick, from the snapshot's
//   signed 6     the least that an input was early by, since the last snapshot, in ms
//   4          cars, less one
//              for each car:
//   car          its state (car-delta.ts)
//   run          up to 6 inputs that the server holds for the coming ticks (input-run.ts), from the car's last
//   list       up to 4 events that the client has not acknowledged (events.ts)
import type { RaceEvent } from '../racing/rules/events.ts';
import type { Input } from '../racing/sim/input.ts';
import { INPUT, STRIDE } from '../racing/sim/state.ts';
import { TICK_MS } from '../racing/sim/time.ts';
import { type Baseline, readCar, writeCar } from './car-delta.ts';
import { readEventList, writeEventList } from './events.ts';
import { Kind } from './header.ts';
import { readInputRun, writeInputRun } from './input-run.ts';
import { openPacket, startPacket } from './packet.ts';

/** With these two limits, the longest snapshot of 16 cars still fits in a datagram. */
export const MAX_COMING_INPUTS = 6;
export const MAX_RIDING_EVENTS = 4;

const CLOCK_UNITS_PER_MS = 4;

export interface Snapshot extends Baseline {
  sequence: number;
  serverTimeMs: number;
  overloaded: boolean;
  /** `earlyMs` is negative when an input came too late for its tick. */
  inputAck: { tick: number; earlyMs: number } | null;
  /** By slot, from `tick` on. */
  coming: readonly (readonly Input[])[];
  events: readonly RaceEvent[];
}

export function encodeSnapshot(heat: number, snapshot: Snapshot, baseline: Baseline | null): Uint8Array {
  const { tick, inputAck, cars, coming } = snapshot;
  const writer = startPacket(Kind.snapshot, heat);
  writer.bits(snapshot.sequence, 16);
  writer.bits(tick, 32);
  writer.expGolomb(Math.max(Math.round((snapshot.serverTimeMs - tick * TICK_MS) * CLOCK_UNITS_PER_MS), 0), 3);
  writer.expGolomb(baseline ? tick - baseline.tick : 0, 3);
  writer.flag(snapshot.overloaded);
  writer.flag(inputAck !== null);
  if (inputAck) {
    writer.signedExpGolomb(inputAck.tick - tick, 3);
    writer.signedExpGolomb(Math.floor(inputAck.earlyMs), 6);
  }
  writer.bits(coming.length - 1, 4);
  for (let slot = 0; slot < coming.length; slot++) {
    writeCar(writer, snapshot, slot, baseline);
    writeInputRun(writer, cars[slot * STRIDE + INPUT], coming[slot]);
  }
  writeEventList(writer, snapshot.events);
  return writer.finish();
}

/** Null if it is malformed, or if `baselineAt` no longer has the state that it was coded against. */
export function decodeSnapshot(bytes: Uint8Array, baselineAt: (tick: number) => Baseline | null): Snapshot | null {
  const reader = openPacket(Kind.snapshot, bytes);
  const sequence = reader.bits(16);
  const tick = reader.bits(32);
  const serverTimeMs = tick * TICK_MS + reader.expGolomb(3) / CLOCK_UNITS_PER_MS;
  const ticksBack = reader.expGolomb(3);
  const baseline = ticksBack > 0 ? baselineAt(tick - ticksBack) : null;
  const overloaded = reader.flag();
  const inputAck = reader.flag()
    ? { tick: tick + reader.signedExpGolomb(3), earlyMs: reader.signedExpGolomb(6) }
    : null;
  const count = reader.bits(4) + 1;
  if (!reader.require(ticksBack === 0 || baseline?.cars.length === count * STRIDE)) return null;

  const state = { tick, cars: new Int32Array(count * STRIDE) };
  const coming = [];
  for (let slot = 0; slot < count; slot++) {
    readCar(reader, state, slot, baseline);
    coming.push(readInputRun(reader, state.cars[slot * STRIDE + INPUT], MAX_COMING_INPUTS));
  }
  const events = readEventList(reader);
  if (!reader.finished()) return null;
  return { sequence, tick, serverTimeMs, overloaded, inputAck, cars: state.cars, coming, events };
}
