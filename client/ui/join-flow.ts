import type { Platform } from '../../shared/connection/platform.ts';
import { Session } from '../../shared/connection/session.ts';
import type { Driver } from '../../shared/racing/race-client.ts';
import type { JoinRequest } from '../../shared/room/messages.ts';
import { Refusal } from '../../shared/room/refusal.ts';
import type { Profile } from '../../shared/room/view.ts';
import { withPeerConsent } from './peer-consent.ts';
import { StoredRecord } from './storage.ts';

/** How the player lets peers reach them. A direct path shows each end the other's address. */
type PeerRoute = 'direct' | 'relayed';

/** The shortest interval that browsers keep. Inputs leave on time even when frames are slow. */
const PUMP_MS = 4;
const SEAT_FORMAT_VERSION = 1;

/** The page's way into a room and out again: joining, refusals, the address bar, and the seat across a reload. */
export class JoinFlow {
  session: Session | null = null;
  joining = false;
  /** Why the last join failed or the last session ended, until it is dismissed. */
  refusal: Refusal | null = null;
  /** Null until the player has chosen, for this room. */
  peerRoute: PeerRoute | null = null;
  onChange = (): void => {};

  readonly #platform: Platform;
  readonly #driver: Driver;
  /** In the tab's own storage, so that two tabs are two players. */
  readonly #seat = new StoredRecord(() => sessionStorage, 'chicane.seat', SEAT_FORMAT_VERSION);
  #request: JoinRequest = { to: 'quick' };
  #password: string | undefined;
  /** Counts joins, so that one which was cancelled can tell when it completes. */
  #attempt = 0;
  #grantPeers = (): void => {};
  #pumping: number | undefined;

  constructor(platform: Platform, driver: Driver) {
    this.#platform = platform;
    this.#driver = driver;
  }

  /** Enters the room that the address names: in the tab's old seat if that is still kept, else in a new one. */
  arrive(profile: Partial<Profile>): void {
    const code = new URLSearchParams(location.search).get('room');
    if (!code) return;
    const kept = this.#seat.read();
    if (kept.code !== code) {
      this.join({ to: 'code', code, ...profile });
      return;
    }
    this.#request = { to: 'code', code, ...profile };
    const route = kept.peerRoute === 'direct' || kept.peerRoute === 'relayed' ? kept.peerRoute : null;
    void this.#enter(route, (platform) =>
      Session.resume(platform, kept.ticket, this.#driver).catch(() => this.#ask(platform)),
    );
  }

  join(request: JoinRequest): void {
    this.#request = request;
    // Whoever makes a room has just read what its mode means.
    void this.#enter(request.to === 'new' ? 'direct' : null, (platform) => this.#ask(platform));
  }

  /** Asks again for the room that was refused or lost. */
  retry(password = this.#password): void {
    this.#password = password;
    this.join(this.#request);
  }

  choosePeerRoute(route: PeerRoute): void {
    this.peerRoute = route;
    if (route === 'direct') this.#grantPeers();
    this.#update();
  }

  /** Back to the menu: out of a room, a join that is under way, or a refusal. */
  leave(): void {
    this.#attempt++;
    this.joining = false;
    this.refusal = null;
    this.session?.leave();
    this.#seat.write(null);
    showInAddress(null);
    this.onChange();
  }

  #ask(platform: Platform): Promise<Session> {
    return Session.join(platform, { ...this.#request, password: this.#password }, this.#driver);
  }

  async #enter(route: PeerRoute | null, open: (platform: Platform) => Promise<Session>): Promise<void> {
    const attempt = ++this.#attempt;
    const granted = new Promise<void>((resolve) => {
      this.#grantPeers = resolve;
    });
    if (route === 'direct') this.#grantPeers();
    this.peerRoute = route;
    this.joining = true;
    this.refusal = null;
    this.onChange();

    const outcome = await open(withPeerConsent(this.#platform, granted)).catch((cause) =>
      cause instanceof Refusal ? cause : new Refusal('unavailable', { cause }),
    );
    if (attempt !== this.#attempt) {
      if (outcome instanceof Session) outcome.leave();
      return;
    }
    this.joining = false;
    if (outcome instanceof Session) {
      this.session = outcome;
      outcome.subscribe(() => this.#update());
      showInAddress(outcome.lobby.code);
    } else {
      this.refusal = outcome;
    }
    this.#update();
  }

  #update(): void {
    const { session, peerRoute } = this;
    if (session?.ended) {
      const { code, quick, me } = session.lobby;
      this.#request = { name: me.name, colour: me.colour, ...(quick ? { to: 'quick' } : { to: 'code', code }) };
      this.refusal = session.ended === 'left' ? null : session.ended;
      this.session = null;
      this.#seat.write(null);
    } else if (session) {
      this.#seat.write({ code: session.lobby.code, ticket: session.ticket, peerRoute });
    }
    this.#keepPumping(Boolean(this.session?.race));
    this.onChange();
  }

  #keepPumping(racing: boolean): void {
    if (racing) {
      this.#pumping ??= window.setInterval(() => document.hidden || this.session?.pump(), PUMP_MS);
    } else {
      clearInterval(this.#pumping);
      this.#pumping = undefined;
    }
  }
}

/** The address bar is an invite link, and is what a reload comes back to. */
function showInAddress(code: string | null): void {
  const url = new URL(location.href);
  if (code) url.searchParams.set('room', code);
  else url.searchParams.delete('room');
  history.replaceState(null, '', url);
}
