// What a room needs of a client's WebSocket, and Colyseus leaves different between the two libraries.
import type { Client } from '@colyseus/core';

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

/** Stands before Colyseus, which answers its own pings without limit and would let a throw end the process. */
export function screenMessages(client: Client, screen: (message: Uint8Array, deliver: () => void) => void): void {
  const { ref } = client;
  const emit = ref.emit.bind(ref);
  ref.emit = (event, ...args) => {
    if (event !== 'message') return emit(event, ...args);
    screen(args[0], () => emit(event, ...args));
    return true;
  };
}
