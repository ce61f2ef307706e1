import { randomBytes } from 'node:crypto';
import { type Client, CloseCode, Room, type RoomException } from '@colyseus/core';
import type { z } from 'zod';
import { type Headless, PACKET, type SeatReply } from '../../shared/room/messages.ts';
import { closeCodeOf, type RefusalReason } from '../../shared/room/refusal.ts';
import type { Profile } from '../../shared/room/view.ts';
import { reserveSeat } from '../colyseus/matchmaker.ts';
import { disposeRoom } from '../colyseus/room.ts';
import { ClientConnection } from '../transport/client-connection.ts';
import { udpOffer } from './messages.ts';
import { UNUSED_SEAT_S } from './occupancy.ts';
import type { ServerContext } from './server-context.ts';

const SWEEP_MS = 1000;
/** On a draining server, a room stays open this long after its race, so that the results can be read. */
const RESULTS_BEFORE_STOP_MS = 10_000;
/** A page sends these by itself, so they do not show that anyone is there. */
const AUTOMATIC_MESSAGES = ['offer', 'transport', 'signal'];

/** Someone who has been let in, as the server knows them. Nothing here is taken from the WebSocket. */
export interface Guest extends Partial<Profile> {
  address: string;
  headless?: Headless;
  keyHash?: string;
  /** Set if the key is a driver's. */
  driverId?: string;
  /** They came by the key alone, and mean to replace that driver in the room. */
  takesOver?: boolean;
}

export interface RoomSetup {
  context: ServerContext;
  /** By room id. A room adds and removes itself. */
  openRooms: Map<string, GuardedRoom>;
}

/** What every room has: seats within the limits, a connection to each player, and errors that close only this room. */
export abstract class GuardedRoom extends Room {
  /** By session id. A dropped player has none. */
  readonly connections = new Map<string, ClientConnection>();
  protected context!: ServerContext;
  /** Set while the room is being closed. */
  protected closing: Promise<unknown> | null = null;
  #openRooms!: RoomSetup['openRooms'];
  #racingAtMs = -Infinity;

  protected abstract onPacket(id: string, bytes: Uint8Array, nowMs: number): void;
  /** Once a second. */
  protected abstract sweep(nowMs: number): void;

  override onCreate({ context, openRooms }: RoomSetup): void {
    this.context = context;
    this.#openRooms = openRooms;
    openRooms.set(this.roomId, this);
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
  async admit(guest: Guest, seatLimit = this.maxClients): Promise<SeatReply> {
    const { occupancy } = this.context;
    if (this.closing) return { refused: 'unknown-code' };
    if (this.context.draining) return { refused: 'draining' };
    if (this.hasReachedMaxClients() || occupancy.seatsIn(this.roomId) >= seatLimit) return { refused: 'full' };
    const sessionId = `p${randomBytes(9).toString('base64url')}`;
    const refused = occupancy.reserveSeat(sessionId, this.roomId, guest.address);
    return refused ? { refused } : { seat: await reserveSeat(this, sessionId, guest, { address: guest.address }) };
  }

  /** Whether a session is on. Such a room is never idle. */
  get raceIsOn(): boolean {
    return false;
  }

  /** Whether a draining server waits for the room. */
  get holdsUpDrain(): boolean {
    return false;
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
    this.#openRooms.delete(this.roomId);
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
    this.closing ??= Promise.resolve().then(() => disposeRoom(this, closeCodeOf(reason)));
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
      else if (!AUTOMATIC_MESSAGES.includes(type)) this.context.occupancy.markActive(client.sessionId);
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

  #connectionOf(client: Client): ClientConnection | undefined {
    const connection = this.connections.get(client.sessionId);
    return connection?.client === client ? connection : undefined;
  }

  #sweep(): void {
    const nowMs = performance.now();
    if (this.holdsUpDrain) this.#racingAtMs = nowMs;
    if (this.context.draining && nowMs - this.#racingAtMs > RESULTS_BEFORE_STOP_MS) void this.close('draining');
    for (const [id, connection] of this.connections) {
      if (this.raceIsOn) this.context.occupancy.markActive(id);
      // The player may have been dropped, or not yet seated, when the ban was made.
      if (this.context.occupancy.isBanned(connection.address)) this.expel(id, 'banned');
      else connection.check(nowMs);
    }
    this.sweep(nowMs);
  }
}
