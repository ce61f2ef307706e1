// Colyseus encodes a message afresh for each client. For a long track and a full room, that takes longer than a tick.
import { type Client, getMessageBytes, Protocol } from '@colyseus/core';

/** Stands in for the payload while the rest is encoded. No player's text can hold a control character. */
const PLACEHOLDER = '\0payload\0';
/** A frame whose type is a small number starts with its code and that number. */
const HEADER_BYTES = 2;

const encode = (value: unknown) => getMessageBytes.raw(Protocol.ROOM_DATA, 0, value).subarray(HEADER_BYTES);

const PLACEHOLDER_BYTES = encode(PLACEHOLDER);
const encoded = new WeakMap<object, Buffer>();

/** Sends what `client.send(type, around(payload))` would, but encodes `payload` only once, so it must not change. */
export function sendWithPayload(
  client: Client,
  type: string,
  payload: object,
  around: (payload: unknown) => object,
): void {
  const payloadBytes = encoded.get(payload) ?? encode(payload);
  encoded.set(payload, payloadBytes);
  const frame = getMessageBytes.raw(Protocol.ROOM_DATA, type, around(PLACEHOLDER));
  const at = frame.indexOf(PLACEHOLDER_BYTES);
  client.enqueueRaw(
    Buffer.concat([frame.subarray(0, at), payloadBytes, frame.subarray(at + PLACEHOLDER_BYTES.length)]),
  );
}
