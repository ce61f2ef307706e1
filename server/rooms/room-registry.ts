import { setTimeout as sleep } from 'node:timers/promises';
import type { RoomListing, SeatReply } from '../../shared/room/messages.ts';
import { startMatchmaker, stopMatchmaker } from '../colyseus/matchmaker.ts';
import { UdpListener } from '../transport/udp-listener.ts';
import { Admission } from './admission.ts';
import type { GuardedRoom } from './guarded-room.ts';
import { Occupancy } from './occupancy.ts';
import { RaceRoom } from './race-room.ts';
import type { RoomReport } from './room-report.ts';
import { RoundRoom } from './round-room.ts';
import { Scheduler } from './scheduler.ts';
import { Counters, type RegistryOptions, type ServerContext } from './server-context.ts';
import { TrackPlanner } from './track-planner.ts';

/** A socket that is cut while its player still sends is reset, and the reason for the close is lost with it. */
const CLOSE_WAIT_MS = 300;

const DRAIN_POLL_MS = 100;

/** All the rooms of one server, with their scheduler and their UDP port. Colyseus allows one in a process at a time. */
export class RoomRegistry {
  static #isOpen = false;

  /** Rejects with the error of `bind` if the UDP port can't be had. */
  static async open(options: RegistryOptions): Promise<RoomRegistry> {
    if (RoomRegistry.#isOpen)
      throw new Error('A server is already running in this process. Stop it, or start another process.');
    RoomRegistry.#isOpen = true;
    try {
      const udpListener = await UdpListener.open(options.settings);
      await startMatchmaker(options).catch(async (error) => {
        await udpListener.close();
        throw error;
      });
      return new RoomRegistry(options, udpListener);
    } catch (error) {
      RoomRegistry.#isOpen = false;
      throw error;
    }
  }

  readonly counters = new Counters();
  readonly #context: ServerContext;
  readonly #openRooms = new Map<string, GuardedRoom>();
  readonly #admission: Admission;
  #closed = false;

  private constructor(options: RegistryOptions, udpListener: UdpListener) {
    const { settings, observer, log } = options;
    this.#context = {
      ...options,
      udpListener,
      scheduler: new Scheduler((latenessMs) => observer?.tickRan?.(latenessMs)),
      occupancy: new Occupancy(settings, {
        seat: (code, id) => this.#openRooms.get(code)?.expel(id, 'idle'),
        room: (code) => void this.#openRooms.get(code)?.close('idle'),
      }),
      planner: new TrackPlanner(log, () => {
        for (const room of this.#raceRooms()) room.startIfDue();
      }),
      draining: false,
      counters: this.counters,
    };
    this.#admission = new Admission({ context: this.#context, openRooms: this.#openRooms });
  }

  get udpPort(): number {
    return this.#context.udpListener.port;
  }

  get draining(): boolean {
    return this.#context.draining;
  }

  /** Answers `POST api/seats`. `address` is the player's own, not a proxy's. Never rejects. */
  async reserve(body: unknown, address: string): Promise<SeatReply> {
    const seating = this.#closed
      ? Promise.resolve<SeatReply>({ refused: 'shut-down' })
      : this.#admission.seat(body, address);
    const reply = await seating.catch((err): SeatReply => {
      this.#context.log.error({ err }, 'a seat could not be reserved');
      return { refused: 'unavailable' };
    });
    if ('refused' in reply) this.counters.refuse(reply.refused);
    return reply;
  }

  /** Those of every server on the same Redis; of this one alone while Redis does not answer. */
  publicRooms(): Promise<RoomListing[]> {
    return this.#admission.publicRooms().catch((err) => {
      this.#context.log.warn({ err }, "the other servers' rooms could not be listed");
      return this.#raceRooms().flatMap((room) => (room.state.private ? [] : [room.metadata as RoomListing]));
    });
  }

  /** This server's own, private ones included. */
  rooms(): RoomReport[] {
    return this.#raceRooms().map((room) => room.report());
  }

  /** False if there is no such player. */
  kick(playerId: string): boolean {
    const found = this.#players().find(({ id }) => id === playerId);
    found?.room.expel(playerId, 'kicked');
    return found !== undefined;
  }

  /** Replaces the banned addresses and IPv6 networks, and sends away everyone who is at one. */
  setBans(addresses: readonly string[]): void {
    const { occupancy } = this.#context;
    occupancy.bans.clear();
    for (const address of addresses) occupancy.bans.add(address);
    for (const { id, address, room } of this.#players()) if (occupancy.isBanned(address)) room.expel(id, 'banned');
  }

  /** Sets a room's next track, by default to the next of the rotation. False for no such room or track. */
  nextTrack(code: string, track?: string): boolean {
    return this.#raceRoom(code)?.nextTrack(track) ?? false;
  }

  /** Ends a race with the results so far. False if the room has none on. */
  endRace(code: string): boolean {
    return this.#raceRoom(code)?.endRace() ?? false;
  }

  /** False if the room has a session on, or nobody to drive. */
  startSession(code: string): boolean {
    return this.#raceRoom(code)?.startSession() ?? false;
  }

  roundRoom(code: string): RoundRoom | undefined {
    const room = this.#openRooms.get(code);
    return room instanceof RoundRoom ? room : undefined;
  }

  /** Seats nobody and starts no race from now on. Resolves when the last room has closed, or after `--drain-s`. */
  async drain(cancel?: AbortSignal): Promise<void> {
    const { settings, log } = this.#context;
    if (settings.drainS === 0 || this.#closed) return;
    this.#context.draining = true;
    const races = this.#raceRooms().filter((room) => room.holdsUpDrain).length;
    log.info({ races, limitS: settings.drainS }, 'waiting for the races to end before stopping');
    const endsAtMs = performance.now() + settings.drainS * 1000;
    while (this.#openRooms.size > 0 && performance.now() < endsAtMs && !cancel?.aborted) await sleep(DRAIN_POLL_MS);
  }

  /** Ends and stores the races that are on, tells every player, and frees the UDP port. */
  async close(): Promise<void> {
    if (this.#closed) return;
    this.#closed = true;
    for (const room of this.#raceRooms()) room.endRace('shut-down');
    await Promise.all(this.#raceRooms().map((room) => room.announced));
    const playersTold = this.#players().length > 0 && sleep(CLOSE_WAIT_MS);
    await stopMatchmaker(
      this.#context,
      [...this.#openRooms.values()].map((room) => room.close('shut-down')),
    );
    await Promise.all([this.#context.udpListener.close(), this.#context.planner.close(), playersTold]);
    RoomRegistry.#isOpen = false;
  }

  #raceRooms(): RaceRoom[] {
    return [...this.#openRooms.values()].filter((room) => room instanceof RaceRoom);
  }

  #raceRoom(code: string): RaceRoom | undefined {
    return this.#raceRooms().find((room) => room.roomId === code);
  }

  #players() {
    return this.#raceRooms().flatMap((room) => room.report().players.map((player) => ({ ...player, room })));
  }
}
