// What a room needs of a client's WebSocket, and Colyseus leaves different between the two libraries.
import { type Client, Protocol } from '@colyseus/core';
import { decode } from '@colyseus/schema';
import { PACKET } from '../../shared/room/messages.ts';

type RawSocket = { bufferedAmount: number; terminate(): void } | { ws: { getBufferedAmount(): number; close(): void } };

const rawSocketOf = (client: Client) => client.ref as unknown as RawSocket;

export const isOpen = (client: Client): boolean => Reflect.get(client, 'readyState') === WebSocket.OPEN;

/** What the client has been sent and the operating system has not yet taken. */
export function backlogBytes(client: Client): number {
  if (!isOpen(client)) return 0;
  const socket = rawSocketOf(client);
  return 'ws' in socket ? socket.ws.getBufferedAmount() : socket.bufferedAmount;
}

/** Closes at once: a polite close would wait behind the backlog. */
export function cutOff(client: Client): void {
  if (!isOpen(client)) return;
  const socket = rawSocketOf(client);
  if ('ws' in socket) socket.ws.close();
  else socket.terminate();
}

/**
 * Passes each frame to `screen` before Colyseus sees it. Colyseus answers its own pings without limit, and would let a
 * throw end the process.
 */
export function screenMessages(client: Client, screen: (message: Uint8Array, deliver: () => void) => void): void {
  const { ref } = client;
  const emit = ref.emit.bind(ref);
  ref.emit = (event, ...args) => {
    if (event !== 'message') return emit(event, ...args);
    screen(args[0], () => emit(event, ...args));
    return true;
  };
}

/** MessagePack's mark for a string of under 32 bytes, whose low bits are the length. */
const SHORT_STRING = { mark: 0xa0, length: 0x1f };

/** Null for a frame that no player sends. Colyseus would write to the console about a type that is not text. */
export function kindOfFrame(frame: Uint8Array): 'packet' | 'message' | null {
  const [code] = frame;
  if (code === Protocol.ROOM_DATA_BYTES) return frame[1] === PACKET ? 'packet' : null;
  if (code === Protocol.JOIN_ROOM || code === Protocol.LEAVE_ROOM) return 'message';
  if (code !== Protocol.ROOM_DATA && code !== Protocol.ROOM_REQUEST) return null;
  const cursor = { offset: 1 };
  if (code === Protocol.ROOM_REQUEST) decode.number(frame, cursor);
  const head = frame[cursor.offset++];
  const type = frame.subarray(cursor.offset, cursor.offset + (head & SHORT_STRING.length));
  return (head & ~SHORT_STRING.length) === SHORT_STRING.mark && type.every((byte) => byte < 0x80) ? 'message' : null;
}
