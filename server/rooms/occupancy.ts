import type { RefusalReason } from '../../shared/room/refusal.ts';
import type { Settings } from '../config/settings.ts';
import { networkOf } from './guess-limit.ts';

/** A seat that is reserved and not taken is given up after this. */
export const UNUSED_SEAT_S = 8;

/** Who holds this server's rooms and seats, and who may have more. */
export class Occupancy {
  /** Addresses, and IPv6 networks. */
  readonly bans = new Set<string>();
  readonly #settings: Settings;
  readonly #rooms = new Map<string, { network: string }>();
  readonly #seats = new Map<string, { network: string; room: string; expiresAtMs: number }>();

  constructor(settings: Settings) {
    this.#settings = settings;
  }

  isBanned(address: string): boolean {
    return this.bans.has(networkOf(address)) || this.bans.has(address);
  }

  roomRefusal(address: string): RefusalReason | null {
    if (heldBy(this.#rooms, address) >= this.#settings.maxRoomsPerAddress) return 'too-many-rooms';
    return this.#rooms.size >= this.#settings.maxRooms ? 'server-full' : this.seatRefusal(address);
  }

  seatRefusal(address: string): RefusalReason | null {
    const nowMs = performance.now();
    for (const [id, seat] of this.#seats) if (seat.expiresAtMs < nowMs) this.#seats.delete(id);
    if (this.isBanned(address)) return 'banned';
    if (heldBy(this.#seats, address) >= this.#settings.maxSeatsPerAddress) return 'too-many-seats';
    return this.#seats.size >= this.#settings.maxSeats ? 'server-full' : null;
  }

  /** Taken, kept or reserved. */
  seatsIn(code: string): number {
    return [...this.#seats.values()].filter(({ room }) => room === code).length;
  }

  openRoom(code: string, address: string): void {
    this.#rooms.set(code, { network: networkOf(address) });
  }

  closeRoom(code: string): void {
    this.#rooms.delete(code);
    for (const [id, seat] of this.#seats) if (seat.room === code) this.#seats.delete(id);
  }

  reserveSeat(id: string, room: string, address: string): void {
    this.#seats.set(id, { network: networkOf(address), room, expiresAtMs: performance.now() + UNUSED_SEAT_S * 1000 });
  }

  takeSeat(id: string, room: string, address: string): void {
    this.#seats.set(id, { network: networkOf(address), room, expiresAtMs: Infinity });
  }

  freeSeat(id: string): void {
    this.#seats.delete(id);
  }
}

function heldBy(holdings: ReadonlyMap<string, { network: string }>, address: string): number {
  const network = networkOf(address);
  let count = 0;
  for (const holding of holdings.values()) if (holding.network === network) count++;
  return count;
}
