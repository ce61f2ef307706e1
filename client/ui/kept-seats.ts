// The tickets by which a page takes back a seat: its own tab's after a reload, or that of a tab which was closed.
import { StoredRecord } from './storage.ts';

/** How the player lets peers reach them. A direct path shows each end the other's address. */
export type PeerRoute = 'direct' | 'relayed';

interface KeptSeat {
  code: string;
  /** The member's id in that room. */
  id: string;
  /** Unchecked: `Session.resume` checks it. */
  ticket: unknown;
  peerRoute: PeerRoute | null;
}

const FORMAT_VERSION = 1;
/** A closed tab can't remove its ticket, so only the newest are kept. */
const MAX_KEPT = 8;
/** An open tab answers at once unless it is building a track, which takes about a second on a slow phone. */
const TAB_REPLY_MS = 1500;

/** One tab asks who holds a member's seat, and the tab that does answers. */
type TabMessage = { asks: string } | { holds: string };

function checked(stored: unknown): KeptSeat[] {
  const { code, id, ticket, peerRoute } = Object(stored);
  if (typeof code !== 'string' || typeof id !== 'string') return [];
  return [{ code, id, ticket, peerRoute: peerRoute === 'direct' || peerRoute === 'relayed' ? peerRoute : null }];
}

/** A seat that an open tab holds is never offered to another, so two tabs are two players. */
export class KeptSeats {
  readonly #ofTab = new StoredRecord(() => sessionStorage, 'chicane.seat', FORMAT_VERSION);
  readonly #ofBrowser = new StoredRecord(() => localStorage, 'chicane.seats', FORMAT_VERSION);
  /** Web Locks would tell of a closed tab with no wait, but plain HTTP has none. */
  readonly #tabs = new BroadcastChannel('chicane.seats');
  #held: KeptSeat | null = null;

  constructor() {
    this.#tabs.addEventListener('message', ({ data }: MessageEvent<TabMessage>) => {
      if ('asks' in data && data.asks === this.#held?.id) this.#tabs.postMessage({ holds: data.asks });
    });
  }

  hold(seat: KeptSeat): void {
    if (JSON.stringify(seat) === JSON.stringify(this.#held)) return;
    this.#held = seat;
    this.#ofTab.write(seat);
    this.#ofBrowser.write({ seats: [seat, ...this.#all().filter(({ id }) => id !== seat.id)].slice(0, MAX_KEPT) });
  }

  /** A tab that took the seat over has stored a newer ticket, and that one stays. */
  release(): void {
    const held = JSON.stringify(this.#held?.ticket);
    this.#held = null;
    this.#ofTab.write(null);
    if (held) this.#ofBrowser.write({ seats: this.#all().filter(({ ticket }) => JSON.stringify(ticket) !== held) });
  }

  /** A seat in that room which no other tab holds. The server may have given it up since. */
  async find(code: string): Promise<KeptSeat | undefined> {
    const isHere = (seat: KeptSeat) => seat.code === code;
    const own = checked(this.#ofTab.read()).find(isHere);
    if (own) return own;
    const seats = this.#all().filter(isHere);
    const held = await Promise.all(seats.map(({ id }) => this.#isHeld(id)));
    return seats[held.indexOf(false)];
  }

  #all(): KeptSeat[] {
    const { seats } = this.#ofBrowser.read();
    return Array.isArray(seats) ? seats.flatMap(checked) : [];
  }

  #isHeld(id: string): Promise<boolean> {
    return new Promise((resolve) => {
      const hear = ({ data }: MessageEvent<TabMessage>) => 'holds' in data && data.holds === id && settle(true);
      const settle = (held: boolean) => {
        this.#tabs.removeEventListener('message', hear);
        resolve(held);
      };
      this.#tabs.addEventListener('message', hear);
      this.#tabs.postMessage({ asks: id });
      setTimeout(settle, TAB_REPLY_MS, false);
    });
  }
}
