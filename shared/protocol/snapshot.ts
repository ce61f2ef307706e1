// Server to client, unreliable: what the client needs to know the true state at one tick. That is usually the inputs
// since a snapshot that the client has acknowledged (the baseline), from which it computes the state. Otherwise it is
// the state itself.
//
//   bits           field
//   8              header
//   16             sequence number, counted for each client
//   Exp-Golomb 14  tick
//   Exp-Golomb 3   the server's clock, in 1/4 ms after the tick's nominal time
//   Exp-Golomb 3   ticks back to the baseline; 0 for none
//   1              the server is running late
//   1              an input is acknowledged
//   signed 3         the newest input's tick, from the snapshot's
//   signed 6         the least that an input was early by, since the last snapshot, in ms
//   1              it answers a clock probe
//   72               the reply (probe.ts)
//   16             the checksum of the state
//   3 each player  how many inputs the server holds for the coming ticks (the pending inputs)
//   1              it carries state
//                  if it does:
//   state            the state (state-delta.ts)
//   run              for each player, the pending inputs (input-run.ts), from their last input in that state
//                  if not:
//   run              for each player, the inputs after the baseline's pending ones, up to the last that is now pending
//   Exp-Golomb 0     how many interventions, and for each:
//   Exp-Golomb 3       ticks back to the state that it changed
//   Exp-Golomb 6       the field's index
//   its bits           the field's new value
//   list           events that the client has not acknowledged (event-list.ts)
import type { BitReader, BitWriter } from './bits.ts';
import { type EventList, readEventList, writeEventList } from './event-list.ts';
import { Kind } from './header.ts';
import { type Input, type InputLayout, readInputRun, writeInputRun } from './input-run.ts';
import { openPacket, startPacket, TICK_ORDER } from './packet.ts';
import { type ProbeReply, readProbeReply, writeProbeReply } from './probe.ts';
import { readState, writeState } from './state-delta.ts';
import { type Field, type WireState, wrapToField } from './wire-grid.ts';

const PENDING_BITS = 3;
export const MAX_PENDING_INPUTS = (1 << PENDING_BITS) - 1;
/** More than this cost about as much as the state does. */
export const MAX_INTERVENTIONS = 32;
/** About two seconds at 60 Hz. Over a longer round trip, the state goes whole. */
export const MAX_BASELINE_TICKS = 127;
const CLOCK_UNITS_PER_MS = 4;

/** What a codec must know of a game. */
export interface WireFormat {
  readonly tickMs: number;
  readonly players: number;
  readonly input: InputLayout;
  /** Of a whole wire state. */
  readonly fields: readonly Field[];
  /** Where a wire state holds the first player's last input. The other players' follow it. */
  readonly lastInputsAt: number;
}

/** The true state at one tick, as both ends hold it once a snapshot has been applied. */
export interface Baseline {
  tick: number;
  wire: WireState;
  /** By player, from `tick` on. */
  pendingInputs: readonly (readonly Input[])[];
}

/** A field that the server's rules left different from what the game's step made it, in the state of `tick`. */
export interface Intervention {
  tick: number;
  field: number;
  value: number;
}

export type SnapshotBody =
  | { type: 'state'; wire: WireState; pendingInputs: Baseline['pendingInputs'] }
  /** `newInputs` are by player: those after the baseline's pending ones, up to the last that is now pending. */
  | { type: 'inputs'; newInputs: readonly (readonly Input[])[]; interventions: readonly Intervention[] };

export interface Snapshot {
  sequence: number;
  tick: number;
  serverTimeMs: number;
  overloaded: boolean;
  probeReply?: ProbeReply;
  /** `earlyMs` is negative when an input came too late for its tick. */
  inputAck: { tick: number; earlyMs: number } | null;
  checksum: number;
  baseline: Baseline | null;
  body: SnapshotBody;
  events: EventList;
}

/** The first tick for which the baseline has no input of the player's. */
export const firstNewTick = ({ tick, pendingInputs }: Baseline, player: number): number =>
  tick + pendingInputs[player].length;

const lastKnownInput = ({ lastInputsAt }: WireFormat, { wire, pendingInputs }: Baseline, player: number): Input =>
  pendingInputs[player].at(-1) ?? wire[lastInputsAt + player];

function writeBody(writer: BitWriter, format: WireFormat, { tick, baseline, body }: Snapshot): void {
  if (body.type === 'state') {
    for (const pending of body.pendingInputs) writer.bits(pending.length, PENDING_BITS);
    writer.flag(true);
    writeState(writer, format.fields, body.wire, baseline?.wire);
    for (const [player, pending] of body.pendingInputs.entries()) {
      writeInputRun(writer, format.input, body.wire[format.lastInputsAt + player], pending);
    }
    return;
  }
  if (!baseline) throw new TypeError('A snapshot of inputs needs a baseline');
  for (let player = 0; player < format.players; player++) {
    writer.bits(firstNewTick(baseline, player) + body.newInputs[player].length - tick, PENDING_BITS);
  }
  writer.flag(false);
  for (let player = 0; player < format.players; player++) {
    writeInputRun(writer, format.input, lastKnownInput(format, baseline, player), body.newInputs[player]);
  }
  writer.expGolomb(body.interventions.length, 0);
  for (const intervention of body.interventions) {
    writer.expGolomb(tick - intervention.tick, 3);
    writer.expGolomb(intervention.field, 6);
    writer.bits(intervention.value, format.fields[intervention.field].bits);
  }
}

function readBody(reader: BitReader, format: WireFormat, tick: number, baseline: Baseline | null): SnapshotBody | null {
  const pendingCounts = Array.from({ length: format.players }, () => reader.bits(PENDING_BITS));
  if (reader.flag()) {
    const wire = readState(reader, format.fields, baseline?.wire);
    const pendingInputs = pendingCounts.map((count, player) =>
      readInputRun(reader, format.input, wire[format.lastInputsAt + player], count),
    );
    return { type: 'state', wire, pendingInputs };
  }
  if (!baseline) return null;
  const newInputs = pendingCounts.map((pending, player) => {
    const count = tick + pending - firstNewTick(baseline, player);
    reader.require(count >= 0);
    return readInputRun(reader, format.input, lastKnownInput(format, baseline, player), count);
  });
  const interventions = Array.from({ length: reader.count(MAX_INTERVENTIONS) }, () => {
    const ticksBack = reader.count(tick - baseline.tick - 1, 3);
    const field = reader.count(format.fields.length - 1, 6);
    const value = wrapToField(reader.bits(format.fields[field].bits), format.fields[field]);
    return { tick: tick - ticksBack, field, value };
  });
  return { type: 'inputs', newInputs, interventions };
}

export function encodeSnapshot(format: WireFormat, match: number, snapshot: Snapshot): Uint8Array {
  const { tick, inputAck, probeReply, baseline } = snapshot;
  const writer = startPacket(Kind.snapshot, match);
  writer.bits(snapshot.sequence, 16);
  writer.expGolomb(tick, TICK_ORDER);
  writer.expGolomb(Math.max(Math.round((snapshot.serverTimeMs - tick * format.tickMs) * CLOCK_UNITS_PER_MS), 0), 3);
  writer.expGolomb(baseline ? tick - baseline.tick : 0, 3);
  writer.flag(snapshot.overloaded);
  writer.flag(inputAck !== null);
  if (inputAck) {
    writer.signedExpGolomb(inputAck.tick - tick, 3);
    writer.signedExpGolomb(Math.floor(inputAck.earlyMs), 6);
  }
  writer.flag(probeReply !== undefined);
  if (probeReply) writeProbeReply(writer, probeReply);
  writer.bits(snapshot.checksum, 16);
  writeBody(writer, format, snapshot);
  writeEventList(writer, snapshot.events);
  return writer.finish();
}

/** Null if it is malformed, or if `baselineAt` no longer has the state that it was coded against. */
export function decodeSnapshot(
  format: WireFormat,
  bytes: Uint8Array,
  baselineAt: (tick: number) => Baseline | null,
): Snapshot | null {
  const reader = openPacket(Kind.snapshot, bytes);
  const sequence = reader.bits(16);
  const tick = reader.expGolomb(TICK_ORDER);
  const serverTimeMs = tick * format.tickMs + reader.expGolomb(3) / CLOCK_UNITS_PER_MS;
  const ticksBack = reader.count(MAX_BASELINE_TICKS, 3);
  const baseline = ticksBack > 0 ? baselineAt(tick - ticksBack) : null;
  const overloaded = reader.flag();
  const inputAck = reader.flag()
    ? { tick: tick + reader.signedExpGolomb(3), earlyMs: reader.signedExpGolomb(6) }
    : null;
  const probeReply = reader.flag() ? readProbeReply(reader) : undefined;
  const checksum = reader.bits(16);
  if (!reader.require(ticksBack === 0 || baseline !== null)) return null;
  const body = readBody(reader, format, tick, baseline);
  const events = readEventList(reader);
  if (!body || !reader.finished()) return null;
  return { sequence, tick, serverTimeMs, overloaded, inputAck, probeReply, checksum, baseline, body, events };
}
