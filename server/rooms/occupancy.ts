import type { RefusalReason } from '../../shared/room/refusal.ts';
import type { Settings } from '../config/settings.ts';
import { networkOf } from '../limits/network-of.ts';
import { RateLimit } from '../limits/rate-limit.ts';

/** A seat that is reserved and not taken is given up after this. */
export const UNUSED_SEAT_S = 8;
/**
 * In a minute, an address may make this many times `maxRoomsPerAddress`. Otherwise it could get round the limit on how
 * often a room starts a race by making new rooms.
 */
const ROOM_TURNOVER_PER_MINUTE = 3;

interface Seat {
  network: string;
  room: string;
  expiresAtMs: number;
  activeAtMs: number;
}

/** How a full server takes back what sits idle. */
export interface Evictions {
  seat(room: string, id: string): void;
  room(code: string): void;
}

/** Who holds this server's rooms and seats, and who may have more. On a full server, idle ones give way. */
export class Occupancy {
  /** Addresses, and IPv6 networks. */
  readonly bans = new Set<string>();
  readonly #settings: Settings;
  readonly #evict: Evictions;
  readonly #now: () => number;
  readonly #rooms = new Map<string, { network: string }>();
  readonly #seats = new Map<string, Seat>();
  readonly #roomsMade: RateLimit;

  constructor(settings: Settings, evict: Evictions, now = () => performance.now()) {
    this.#settings = settings;
    this.#evict = evict;
    this.#now = now;
    this.#roomsMade = new RateLimit(ROOM_TURNOVER_PER_MINUTE * settings.maxRoomsPerAddress, now);
  }

  isBanned(address: string): boolean {
    return this.bans.has(networkOf(address)) || this.bans.has(address);
  }

  /** Taken, kept or reserved. */
  seatsIn(code: string): number {
    return this.#seatsOf(code).length;
  }

  /** Counts the room, or says why it may not be made. Without `mayEvict`, nothing gives way to it. */
  openRoom(code: string, address: string, mayEvict: boolean): RefusalReason | null {
    const { maxRooms, maxRoomsPerAddress, maxSeats } = this.#settings;
    const network = networkOf(address);
    if (heldBy(this.#rooms, network) >= maxRoomsPerAddress) return 'too-many-rooms';
    if (this.#roomsMade.isBlocked(address)) return 'too-many-rooms';
    const refused = this.#addressRefusal(address);
    if (refused) return refused;
    if (this.#rooms.size >= maxRooms && !(mayEvict && this.#evictIdleRoom(network))) return 'server-full';
    if (this.#seats.size >= maxSeats && !(mayEvict && this.#evictIdleSeat(network, code))) return 'server-full';
    this.#rooms.set(code, { network });
    this.#roomsMade.count(address);
    return null;
  }

  closeRoom(code: string): void {
    this.#rooms.delete(code);
    for (const [id, seat] of this.#seats) if (seat.room === code) this.#seats.delete(id);
  }

  /** Holds a seat for `UNUSED_SEAT_S`, or says why not. */
  reserveSeat(id: string, room: string, address: string): RefusalReason | null {
    const network = networkOf(address);
    const refused = this.#addressRefusal(address);
    if (refused) return refused;
    if (this.#seats.size >= this.#settings.maxSeats && !this.#evictIdleSeat(network, room)) return 'server-full';
    const nowMs = this.#now();
    this.#seats.set(id, { network, room, expiresAtMs: nowMs + UNUSED_SEAT_S * 1000, activeAtMs: nowMs });
    return null;
  }

  /** Coming back to a seat is no sign of use: a page does that by itself. */
  takeSeat(id: string, room: string, address: string): void {
    const activeAtMs = this.#seats.get(id)?.activeAtMs ?? this.#now();
    this.#seats.set(id, { network: networkOf(address), room, expiresAtMs: Infinity, activeAtMs });
  }

  /** The seat's holder has done something, or is in a room where a race is on. */
  markActive(id: string): void {
    const seat = this.#seats.get(id);
    if (seat) seat.activeAtMs = this.#now();
  }

  freeSeat(id: string): void {
    this.#seats.delete(id);
  }

  #addressRefusal(address: string): RefusalReason | null {
    const nowMs = this.#now();
    for (const [id, seat] of this.#seats) if (seat.expiresAtMs < nowMs) this.#seats.delete(id);
    if (this.isBanned(address)) return 'banned';
    return heldBy(this.#seats, networkOf(address)) >= this.#settings.maxSeatsPerAddress ? 'too-many-seats' : null;
  }

  /** The last seat of the room that is being joined stays, or the room would close under the newcomer. */
  #evictIdleSeat(network: string, joining: string): boolean {
    const spared = this.seatsIn(joining) === 1 ? joining : null;
    const id = this.#firstToGo(this.#seats, network, (_, seat) => (seat.room === spared ? Infinity : seat.activeAtMs));
    const seat = id && this.#seats.get(id);
    if (!seat) return false;
    this.freeSeat(id);
    this.#evict.seat(seat.room, id);
    return true;
  }

  /** A room is idle when all its seats are. One with no seat yet is still being made. */
  #evictIdleRoom(network: string): boolean {
    const code = this.#firstToGo(this.#rooms, network, (code) => {
      const times = this.#seatsOf(code).map(({ activeAtMs }) => activeAtMs);
      return times.length > 0 ? Math.max(...times) : Infinity;
    });
    if (!code) return false;
    this.closeRoom(code);
    this.#evict.room(code);
    return true;
  }

  /**
   * Of the idle holdings, the longest idle of the address that holds most. An address that holds fewer than the
   * newcomer's loses none, so a large holder can't use its own newcomers to push others out.
   */
  #firstToGo<Holding extends { network: string }>(
    holdings: ReadonlyMap<string, Holding>,
    newcomer: string,
    activeAtMs: (key: string, holding: Holding) => number,
  ): string | undefined {
    const idleBeforeMs = this.#now() - this.#settings.idleSeatS * 1000;
    const byNetwork = Map.groupBy(holdings.values(), ({ network }) => network);
    const countOf = (network: string) => byNetwork.get(network)?.length ?? 0;
    return [...holdings]
      .map(([key, holding]) => ({ key, held: countOf(holding.network), atMs: activeAtMs(key, holding) }))
      .filter(({ held, atMs }) => atMs <= idleBeforeMs && held >= countOf(newcomer))
      .sort((a, b) => b.held - a.held || a.atMs - b.atMs)[0]?.key;
  }

  #seatsOf(code: string): Seat[] {
    return [...this.#seats.values()].filter(({ room }) => room === code);
  }
}

function heldBy(holdings: ReadonlyMap<string, { network: string }>, network: string): number {
  let count = 0;
  for (const holding of holdings.values()) if (holding.network === network) count++;
  return count;
}
