import { randomBytes } from 'node:crypto';
import type { EventEmitter } from 'node:events';
import { setImmediate } from 'node:timers/promises';
import { type Client, CloseCode, matchMaker, Room, type RoomException } from '@colyseus/core';
import type { z } from 'zod';
import { closeCodeOf, type RefusalReason } from '../../shared/protocol/refusal.ts';
import { PACKET, type SeatReply } from '../../shared/protocol/room.ts';
import type { Profile } from '../../shared/race/meeting-view.ts';
import { Line } from '../transport/line.ts';
import { udpOffer } from './messages.ts';
import { UNUSED_SEAT_S } from './occupancy.ts';
import type { Venue } from './venue.ts';

const SWEEP_MS = 1000;

/** Someone who has been let in, as the server knows them. Nothing here is taken from the WebSocket. */
export interface Guest extends Partial<Profile> {
  address: string;
}

export interface RoomSetup {
  venue: Venue;
  /** The server's open rooms. A room enters and removes itself. */
  register: Map<string, GuardedRoom>;
}

/** What every room has: seats within the limits, a line to each player, and a failure that is its own alone. */
export abstract class GuardedRoom extends Room {
  /** Of those who are connected, by session id. */
  readonly lines = new Map<string, Line>();
  protected venue!: Venue;
  /** Set while the room is being closed. */
  protected closing: Promise<unknown> | null = null;
  #register!: RoomSetup['register'];

  protected abstract onPacket(id: string, bytes: Uint8Array, nowMs: number): void;
  /** Once a second. */
  protected abstract sweep(nowMs: number): void;

  override onCreate({ venue, register }: RoomSetup): void {
    this.venue = venue;
    this.#register = register;
    register.set(this.roomId, this);
    this.seatReservationTimeout = UNUSED_SEAT_S;
    // With a timestep and no patch rate this is the room's only timer, and patches go out when something changes.
    this.setTimestep(() => this.#sweep(), SWEEP_MS);
    this.patchRate = null;
    this.onMessageBytes(PACKET, (client, bytes: Uint8Array) =>
      this.#lineOf(client)?.receive(bytes, 'ws', performance.now()),
    );
    this.listen('offer', udpOffer, (line, offer) => line.answer(offer));
    this.onMessage('*', () => venue.counters.drop('malformed'));
  }

  /** Called by whichever server was asked for the seat. The limits are those of the server that has the room. */
  async admit(guest: Guest, fewerThan = this.maxClients): Promise<SeatReply> {
    const { occupancy } = this.venue;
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
    this.openLine(client);
  }

  override onLeave(client: Client): void {
    this.closeLine(client);
    this.venue.occupancy.freeSeat(client.sessionId);
  }

  override onDispose(): void {
    for (const line of this.lines.values()) line.close();
    this.#register.delete(this.roomId);
    this.venue.occupancy.closeRoom(this.roomId);
  }

  override onUncaughtException(error: RoomException): void {
    this.fail(error.cause ?? error);
  }

  override onBeforeShutdown(): void {
    void this.close('shut-down');
  }

  /** Sends a player away for good, and says why. */
  expel(id: string, reason: RefusalReason): void {
    this.lines.get(id)?.close(reason);
    // A client may never answer the close.
    this.kickClient(id, CloseCode.CONSENTED);
  }

  close(reason: RefusalReason): Promise<unknown> {
    this.closing ??= Promise.resolve().then(() => this.#disconnect(reason));
    return this.closing;
  }

  fail(err: unknown): void {
    this.venue.log.error({ err, room: this.roomId }, 'a room failed, and is closed');
    if (!this.closing) this.venue.counters.roomsFailed++;
    void this.close('room-failed');
  }

  /** A message that does not fit its shape is dropped and counted. */
  protected listen<Message>(
    type: string,
    shape: z.ZodType<Message>,
    handle: (line: Line, message: Message) => unknown,
  ): void {
    this.onMessage(type, (client: Client, message: unknown) => {
      const line = this.#lineOf(client);
      const checked = shape.safeParse(message);
      if (!checked.success) this.venue.counters.drop('malformed');
      return line && checked.success ? handle(line, checked.data) : null;
    });
  }

  protected openLine(client: Client): Line {
    const { settings, door, counters, occupancy } = this.venue;
    const { sessionId: id, auth } = client;
    const line = new Line(client, auth.address, {
      settings,
      door,
      onPacket: (bytes, nowMs) => this.onPacket(id, bytes, nowMs),
      onDrop: (cause) => counters.drop(cause),
      onFlood: () => this.expel(id, 'flooding'),
      onError: (error) => this.fail(error),
    });
    this.lines.set(id, line);
    occupancy.takeSeat(id, this.roomId, line.address);
    return line;
  }

  protected closeLine({ sessionId }: Client): void {
    this.lines.get(sessionId)?.close();
    this.lines.delete(sessionId);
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

  #lineOf(client: Client): Line | undefined {
    const line = this.lines.get(client.sessionId);
    return line?.client === client ? line : undefined;
  }

  #sweep(): void {
    const nowMs = performance.now();
    for (const [id, line] of this.lines) {
      // It may have been dropped, or not yet seated, when the ban fell.
      if (this.venue.occupancy.isBanned(line.address)) this.expel(id, 'banned');
      else line.check(nowMs);
    }
    this.sweep(nowMs);
  }
}
