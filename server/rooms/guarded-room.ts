import { randomBytes } from 'node:crypto';
import type { EventEmitter } from 'node:events';
import { setImmediate } from 'node:timers/promises';
import { type Client, CloseCode, matchMaker, Room, type RoomException } from '@colyseus/core';
import type { z } from 'zod';
import { PACKET, type SeatReply } from '../../shared/room/messages.ts';
import { closeCodeOf, type RefusalReason } from '../../shared/room/refusal.ts';
import type { Profile } from '../../shared/room/view.ts';
import { ClientConnection } from '../transport/client-connection.ts';
import { udpOffer } from './messages.ts';
import { UNUSED_SEAT_S } from './occupancy.ts';
import type { ServerContext } from './server-context.ts';

const SWEEP_MS = 1000;

/** Someone who has been let in, as the server knows them. Nothing here is taken from the WebSocket. */
export interface Guest extends Partial<Profile> {
  address: string;
}

export interface RoomSetup {
  context: ServerContext;
  /** The server's open rooms. A room enters and removes itself. */
  register: Map<string, GuardedRoom>;
}

/** What every room has: seats within the limits, a connection to each player, and a failure that is its own alone. */
export abstract class GuardedRoom extends Room {
  /** Of those who are connected, by session id. */
  readonly connections = new Map<string, ClientConnection>();
  protected context!: ServerContext;
  /** Set while the room is being closed. */
  protected closing: Promise<unknown> | null = null;
  #register!: RoomSetup['register'];

  protected abstract onPacket(id: string, bytes: Uint8Array, nowMs: number): void;
  /** Once a second. */
  protected abstract sweep(nowMs: number): void;

  override onCreate({ context, register }: RoomSetup): void {
    this.context = context;
    this.#register = register;
    register.set(this.roomId, this);
    this.seatReservationTimeout = UNUSED_SEAT_S;
    // With a timestep and no patch rate this is the room's only timer, and patches go out when something changes.
    this.setTimestep(() => this.#sweep(), SWEEP_MS);
    this.patchRate = null;
    this.onMessageBytes(PACKET, (client, bytes: Uint8Array) =>
      this.#connectionOf(client)?.receive(bytes, 'ws', performance.now()),
    );
    this.listen('offer', udpOffer, (connection, offer) => connection.answer(offer));
    this.onMessage('*', () => context.counters.drop('malformed'));
  }

  /** Called by whichever server was asked for the seat. The limits are those of the server that has the room. */
  async admit(guest: Guest, fewerThan = this.maxClients): Promise<SeatReply> {
    const { occupancy } = this.context;
    const refused = this.closing ? 'unknown-code' : occupancy.seatRefusal(guest.address);
    if (refused) return { refused };
    if (this.hasReachedMaxClients() || occupancy.seatsIn(this.roomId) >= fewerThan) return { refused: 'full' };
    const sessionId = `p${randomBytes(9).toString('base64url')}`;
    const { processId, publicAddress } = matchMaker;
    const place = { name: this.roomName, roomId: this.roomId, processId, publicAddress };
    occupancy.reserveSeat(sessionId, this.roomId, guest.address);
    await matchMaker.reserveSeatFor({ ...place, clients: 0, maxClients: 0 }, guest, {
      sessionId,
      address: guest.address,
    });
    return { seat: { ...place, sessionId } };
  }

  override onJoin(client: Client, _guest: Guest): void {
    this.openConnection(client);
  }

  override onLeave(client: Client): void {
    this.closeConnection(client);
    this.context.occupancy.freeSeat(client.sessionId);
  }

  override onDispose(): void {
    for (const connection of this.connections.values()) connection.close();
    this.#register.delete(this.roomId);
    this.context.occupancy.closeRoom(this.roomId);
  }

  override onUncaughtException(error: RoomException): void {
    this.fail(error.cause ?? error);
  }

  override onBeforeShutdown(): void {
    void this.close('shut-down');
  }

  /** Sends a player away for good, and says why. */
  expel(id: string, reason: RefusalReason): void {
    this.connections.get(id)?.close(reason);
    // A client may never answer the close.
    this.kickClient(id, CloseCode.CONSENTED);
  }

  close(reason: RefusalReason): Promise<unknown> {
    this.closing ??= Promise.resolve().then(() => this.#disconnect(reason));
    return this.closing;
  }

  fail(err: unknown): void {
    this.context.log.error({ err, room: this.roomId }, 'a room failed, and is closed');
    if (!this.closing) this.context.counters.roomsFailed++;
    void this.close('room-failed');
  }

  /** A message that does not fit its shape is dropped and counted. */
  protected listen<Message>(
    type: string,
    shape: z.ZodType<Message>,
    handle: (connection: ClientConnection, message: Message) => unknown,
  ): void {
    this.onMessage(type, (client: Client, message: unknown) => {
      const connection = this.#connectionOf(client);
      const checked = shape.safeParse(message);
      if (!checked.success) this.context.counters.drop('malformed');
      return connection && checked.success ? handle(connection, checked.data) : null;
    });
  }

  protected openConnection(client: Client): ClientConnection {
    const { settings, udpListener, counters, occupancy } = this.context;
    const { sessionId: id, auth } = client;
    const connection = new ClientConnection(client, auth.address, {
      settings,
      udpListener,
      onPacket: (bytes, nowMs) => this.onPacket(id, bytes, nowMs),
      onDrop: (cause) => counters.drop(cause),
      onFlood: () => this.expel(id, 'flooding'),
      onError: (error) => this.fail(error),
    });
    this.connections.set(id, connection);
    occupancy.takeSeat(id, this.roomId, connection.address);
    return connection;
  }

  protected closeConnection({ sessionId }: Client): void {
    this.connections.get(sessionId)?.close();
    this.connections.delete(sessionId);
  }

  /** Colyseus would keep the room until its unused seats expire: past a shutdown, and into the process's next server. */
  async #disconnect(reason: RefusalReason): Promise<void> {
    const disposed = this.disconnect(closeCodeOf(reason));
    await setImmediate();
    const seatTimers: Record<string, NodeJS.Timeout> = Reflect.get(this, '_reservedSeatTimeouts');
    const events: EventEmitter = Reflect.get(this, '_events');
    for (const timer of Object.values(seatTimers)) clearTimeout(timer);
    events.emit('dispose');
    await disposed;
  }

  #connectionOf(client: Client): ClientConnection | undefined {
    const connection = this.connections.get(client.sessionId);
    return connection?.client === client ? connection : undefined;
  }

  #sweep(): void {
    const nowMs = performance.now();
    for (const [id, connection] of this.connections) {
      // It may have been dropped, or not yet seated, when the ban fell.
      if (this.context.occupancy.isBanned(connection.address)) this.expel(id, 'banned');
      else connection.check(nowMs);
    }
    this.sweep(nowMs);
  }
}
