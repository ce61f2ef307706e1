// How a race room looks from outside: in the list of rooms, and to the host.
import type { RoomLifecycle } from '../../shared/room/lifecycle.ts';
import type { RoomListing, Transport } from '../../shared/room/messages.ts';
import { type Member, ROOM_SEATS } from '../../shared/room/view.ts';

interface PlayerReport extends Member {
  address: string;
  /** Null while dropped. */
  transport: Transport | null;
  rttMs: number | null;
}

/** A room as its host sees it. */
export interface RoomReport extends Omit<RoomListing, 'players'> {
  private: boolean;
  players: PlayerReport[];
}

export function listingOf(code: string, { mode, quick, phase, choice, raced, members }: RoomLifecycle): RoomListing {
  const shown = { ...(raced ?? choice), nextTrack: choice.track };
  return { code, mode, quick, phase, ...shown, players: members.size, seats: ROOM_SEATS[mode] };
}
