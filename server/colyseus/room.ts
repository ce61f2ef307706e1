import type { EventEmitter } from 'node:events';
import { setImmediate } from 'node:timers/promises';
import type { Room } from '@colyseus/core';

/**
 * Disconnects everyone and disposes of the room at once. Colyseus would keep it until its unused seats expire: past a
 * shutdown, and into the process's next server.
 */
export async function disposeRoom(room: Room, closeCode: number): Promise<void> {
  const disposed = room.disconnect(closeCode);
  await setImmediate();
  const seatTimers: Record<string, NodeJS.Timeout> = Reflect.get(room, '_reservedSeatTimeouts');
  const events: EventEmitter = Reflect.get(room, '_events');
  for (const timer of Object.values(seatTimers)) clearTimeout(timer);
  events.emit('dispose');
  await disposed;
}
