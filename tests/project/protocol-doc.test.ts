import { readFileSync } from 'node:fs';
import { Baselines } from '../../shared/netcode/baselines.ts';
import { decodeEvents, encodeEvents } from '../../shared/protocol/events.ts';
import { decodeInputs, encodeInputs } from '../../shared/protocol/inputs.ts';
import { decodePeerMessage, encodePeerMessage } from '../../shared/protocol/peer-message.ts';
import { decodeProbe, decodeProbeReply, encodeProbe, encodeProbeReply } from '../../shared/protocol/probe.ts';
import { decodeSnapshot, encodeSnapshot } from '../../shared/protocol/snapshot.ts';
import { decodeTelemetry, encodeTelemetry } from '../../shared/protocol/telemetry.ts';
import { RACE_EVENTS } from '../../shared/racing/peer/standings.ts';

const page = readFileSync(new URL('../../docs/protocol.md', import.meta.url), 'utf8');
const examples = [...page.matchAll(/```text (\w+)\n(.+)\n([^`]+)```/g)].map(([, ...parts]) => parts);

// Each snapshot is coded against the example before it.
const baselines = new Baselines();
let last = null;
function encodeNextSnapshot(heat, snapshot) {
  const bytes = encodeSnapshot(heat, snapshot, last);
  baselines.add(snapshot);
  last = snapshot;
  return bytes;
}

const FORMATS = {
  inputs: [decodeInputs, encodeInputs],
  snapshot: [(bytes) => decodeSnapshot(bytes, baselines.at), encodeNextSnapshot],
  events: [decodeEvents, encodeEvents],
  probe: [decodeProbe, encodeProbe],
  probeReply: [decodeProbeReply, encodeProbeReply],
  telemetry: [decodeTelemetry, (_heat, telemetry) => encodeTelemetry(telemetry)],
  peerMessage: [
    (bytes) => decodePeerMessage(bytes, RACE_EVENTS),
    (heat, message) => encodePeerMessage(heat, message, RACE_EVENTS),
  ],
};

test('the page has an example of every format', () => {
  expect([...new Set(examples.map(([format]) => format))]).toEqual(Object.keys(FORMATS));
});

test.each(examples)('its %s example decodes to what it says, and back', (format, hex, json) => {
  const [decode, encode] = FORMATS[format];
  const bytes = Uint8Array.from(hex.split(' '), (pair) => Number.parseInt(pair, 16));
  const decoded = decode(bytes);
  expect(decoded.cars ? { ...decoded, cars: [...decoded.cars] } : decoded).toEqual(JSON.parse(json));
  expect(encode(1, decoded)).toEqual(bytes);
});
