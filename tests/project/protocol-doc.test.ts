import { readFileSync } from 'node:fs';
import { Layout } from '../../shared/engine/layout.ts';
import { decodeBodyState, encodeBodyState } from '../../shared/protocol/body-state.ts';
import { decodeEvents, encodeEvents } from '../../shared/protocol/event-list.ts';
import { decodeInputs, encodeInputs } from '../../shared/protocol/inputs.ts';
import { decodePeerInputs, encodePeerInputs } from '../../shared/protocol/peer-inputs.ts';
import { decodePeerMessage, encodePeerMessage } from '../../shared/protocol/peer-message.ts';
import { decodeProbe, decodeProbeReply, encodeProbe, encodeProbeReply } from '../../shared/protocol/probe.ts';
import { decodeSnapshot, encodeSnapshot } from '../../shared/protocol/snapshot.ts';
import { decodeTelemetry, encodeTelemetry } from '../../shared/protocol/telemetry.ts';
import { decodeRaceEvent, encodeRaceEvent, RACE_PAYLOADS } from '../../shared/racing/event-codec.ts';
import { raceGame } from '../../shared/racing/game.ts';
import { setupOf } from '../support/virtual.ts';

const page = readFileSync(new URL('../../docs/protocol.md', import.meta.url), 'utf8');
const examples = [...page.matchAll(/```text (\w+)\n(.+)\n([^`]+)```/g)].map(([, ...parts]) => parts);

const setup = setupOf({ players: 1 });
const game = raceGame(setup);
const layout = new Layout(game);
const { input } = game;
const { fields } = game.bodies[0];

// The second snapshot is coded against the first.
let baseline = null;
function encodeNextSnapshot(match, snapshot) {
  baseline ??= { tick: snapshot.tick, ...snapshot.body };
  return encodeSnapshot(layout, match, snapshot);
}

function decodeRaceEvents(bytes) {
  const { firstId, events } = decodeEvents(bytes);
  return events.map((event, i) => decodeRaceEvent({ setup, track: game.track }, event, firstId + i));
}

/** Typed arrays as plain ones, and a baseline as its tick. */
const plain = (key, value) =>
  ArrayBuffer.isView(value) ? [...value] : key === 'baseline' ? (value?.tick ?? null) : value;

const FORMATS = {
  inputs: [decodeInputs.bind(null, input), encodeInputs.bind(null, input)],
  snapshot: [(bytes) => decodeSnapshot(layout, bytes, () => baseline), encodeNextSnapshot],
  events: [
    decodeRaceEvents,
    (match, all) => encodeEvents(match, { firstId: all[0].id, events: all.map(encodeRaceEvent) }),
  ],
  probe: [decodeProbe, encodeProbe],
  probeReply: [decodeProbeReply, encodeProbeReply],
  telemetry: [decodeTelemetry, (_match, telemetry) => encodeTelemetry(telemetry)],
  peerMessage: [
    (bytes) => decodePeerMessage(bytes, RACE_PAYLOADS),
    (match, message) => encodePeerMessage(match, message, RACE_PAYLOADS),
  ],
  bodyState: [decodeBodyState.bind(null, fields), encodeBodyState.bind(null, fields)],
  peerInputs: [decodePeerInputs.bind(null, input), encodePeerInputs.bind(null, input)],
};

test('the page has an example of every format', () => {
  expect([...new Set(examples.map(([format]) => format))]).toEqual(Object.keys(FORMATS));
});

test.each(examples)('its %s example decodes to what it says, and back', (format, hex, json) => {
  const [decode, encode] = FORMATS[format];
  const bytes = Uint8Array.from(hex.split(' '), (pair) => Number.parseInt(pair, 16));
  const decoded = decode(bytes);
  if (decoded.serverTimeMs) decoded.serverTimeMs = Math.round(4 * decoded.serverTimeMs) / 4;
  expect(JSON.parse(JSON.stringify(decoded, plain))).toEqual(JSON.parse(json));
  expect(encode(1, decoded)).toEqual(bytes);
});
