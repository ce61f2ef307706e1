import { type FromRoom, PACKET, type Reservation, type RoomState } from '../room/messages.ts';
import { RECONNECT_GRACE_MS } from '../room/presence.ts';
import { Refusal, reasonOfClose } from '../room/refusal.ts';
import { type Platform, pause, type RoomSocket } from './platform.ts';
import { type Ticket, takeSeat, ticketFor } from './seat.ts';
import { ServerLink } from './server-link.ts';

export type RoomMessage = { [Type in keyof FromRoom]: [Type, FromRoom[Type]] }[keyof FromRoom];

interface RoomWiring {
  /** Whether the join has completed. Until it has, the room keeps no seat for a player who drops. */
  hasJoined(): boolean;
  onState(state: RoomState): void;
  onMessage(message: RoomMessage): void;
  onPacket(bytes: Uint8Array, nowMs: number): void;
  onReconnect(): void;
  /** The seat is lost for good. Not called after `leave`. */
  onEnd(refusal: Refusal): void;
}

const RECONNECT_EVERY_MS = 500;

/** Holds a seat in a room. When the connection drops, it reconnects for as long as the room keeps the seat. */
export class RoomConnection {
  readonly #platform: Platform;
  readonly #wiring: RoomWiring;
  #ticket: Ticket;
  #socket: RoomSocket | null = null;
  #link: ServerLink | null = null;
  #closed = false;

  /** `socket` is the one with which `seat` has just been taken. */
  constructor(platform: Platform, seat: Reservation, socket: RoomSocket, wiring: RoomWiring) {
    this.#platform = platform;
    this.#wiring = wiring;
    this.#ticket = ticketFor(seat, socket);
    this.#attach(socket);
  }

  /** Changes with each reconnection. */
  get ticket(): Ticket {
    return this.#ticket;
  }

  /** Null while reconnecting, and after the end. */
  get link(): ServerLink | null {
    return this.#link;
  }

  /** Call it after checking the link, since a broken network closes no socket. */
  reconnectIfDead(): void {
    if (this.#link?.dead) void this.#reconnect();
  }

  /** Gives up the seat for good. */
  leave(): void {
    if (this.#socket?.connection.isOpen) void this.#socket.leave();
    this.#close();
  }

  /** The handlers of a socket that has since been replaced do nothing. */
  #attach(socket: RoomSocket): void {
    const { onState, onMessage, onPacket } = this.#wiring;
    const link = new ServerLink(this.#platform, socket, onPacket);
    this.#socket = socket;
    this.#link = link;
    socket.onStateChange((state) => this.#link === link && onState(state.toJSON() as RoomState));
    socket.onMessage('*', (type, message) => {
      if (this.#link !== link) return;
      if (type === PACKET) link.receiveByWebSocket(message as Uint8Array);
      else onMessage([type, message] as RoomMessage);
    });
    socket.onLeave((closeCode) => {
      if (this.#link !== link) return;
      const reason = reasonOfClose(closeCode);
      if (reason) this.#end(new Refusal(reason));
      else void this.#reconnect();
    });
  }

  async #reconnect(): Promise<void> {
    this.#socket?.connection.close();
    this.#detach();
    const giveUpAtMs = this.#wiring.hasJoined() ? this.#platform.now() + RECONNECT_GRACE_MS : 0;
    while (!this.#closed && this.#platform.now() < giveUpAtMs) {
      try {
        const socket = await takeSeat(this.#platform, this.#ticket.seat);
        if (this.#closed) {
          void socket.leave();
          return;
        }
        this.#ticket = ticketFor(this.#ticket.seat, socket);
        this.#attach(socket);
        this.#wiring.onReconnect();
        return;
      } catch (error) {
        if (error instanceof Refusal && error.reason === 'expired') this.#end(error);
        else await pause(this.#platform, RECONNECT_EVERY_MS);
      }
    }
    this.#end(new Refusal('lost'));
  }

  #detach(): void {
    this.#link?.closeRtc();
    this.#link = null;
    this.#socket = null;
  }

  #close(): void {
    this.#closed = true;
    this.#detach();
  }

  #end(refusal: Refusal): void {
    if (this.#closed) return;
    this.#close();
    this.#wiring.onEnd(refusal);
  }
}
