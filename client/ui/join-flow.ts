import { isTrial, type Lobby } from '../../shared/connection/lobby.ts';
import type { Platform } from '../../shared/connection/platform.ts';
import { Session } from '../../shared/connection/session.ts';
import type { Driver } from '../../shared/racing/frame.ts';
import type { Destination, JoinRequest } from '../../shared/room/messages.ts';
import { Refusal } from '../../shared/room/refusal.ts';
import { Keyring } from './driver/keyring.ts';
import { KeptSeats, type PeerRoute } from './kept-seats.ts';
import { withPeerConsent } from './peer-consent.ts';
import { trialInAddress } from './trial/address.ts';

/** A race says when it next needs to run, so inputs leave on time even when frames are slow. This is the longest wait. */
const IDLE_PUMP_MS = 50;

/** Joins and leaves rooms. It keeps the session or the refusal, updates the address bar, and resumes a kept seat. */
export class JoinFlow {
  session: Session | null = null;
  joining = false;
  /** Why the last join failed or the last session ended, until it is dismissed. */
  refusal: Refusal | null = null;
  /** Null until the player has chosen, for this room. */
  peerRoute: PeerRoute | null = null;
  onChange = (): void => {};
  readonly keyring = new Keyring();

  readonly #platform: Platform;
  readonly #driver: Driver;
  readonly #seats = new KeptSeats();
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

  /** Lets a request of the API past a server that keeps its results to those who know its password. */
  get credentials(): RequestInit {
    if (!this.#password) return {};
    const bytes = new TextEncoder().encode(`:${this.#password}`);
    return { headers: { authorization: `Basic ${btoa(String.fromCharCode(...bytes))}` } };
  }

  /** A room that is asked for by its code is entered in this browser's old seat, if that is still kept. */
  join(request: JoinRequest): void {
    this.#request = request;
    void this.#enter(request);
  }

  /** Like `join`, but an old seat is left alone, since it may be another driver's. */
  joinAsAnother(request: JoinRequest): void {
    this.#request = request;
    void this.#enter(request, { inNewSeat: true });
  }

  retryAs(name: string): void {
    this.join({ ...this.#request, name });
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
    this.#seats.release();
    showInAddress(null);
    this.onChange();
  }

  async #enter(request: JoinRequest, { inNewSeat = false } = {}): Promise<void> {
    const attempt = ++this.#attempt;
    this.joining = true;
    this.refusal = null;
    this.onChange();

    const kept = request.to === 'code' && !inNewSeat ? await this.#seats.find(request.code) : undefined;
    if (attempt !== this.#attempt) return;
    const granted = new Promise<void>((resolve) => {
      this.#grantPeers = resolve;
    });
    // Whoever makes a room has just read what its mode means.
    this.peerRoute = request.to === 'new' ? 'direct' : (kept?.peerRoute ?? null);
    if (this.peerRoute === 'direct') this.#grantPeers();

    const platform = withPeerConsent(this.#platform, granted);
    const secrets = { ...this.keyring.credentialsFor(request.name ?? ''), password: this.#password };
    // A key that comes without a name takes over from wherever else its driver is in the room.
    const name = inNewSeat ? undefined : request.name;
    const joinAfresh = () => Session.join(platform, { ...request, ...secrets, name }, this.#driver);
    const opening = kept ? Session.resume(platform, kept.ticket, this.#driver).catch(joinAfresh) : joinAfresh();
    const outcome = await opening.catch((cause) =>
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
      showInAddress(outcome.lobby);
    } else {
      this.refusal = outcome;
    }
    this.#update();
  }

  #update(): void {
    const { session, peerRoute } = this;
    if (session?.ended) {
      const { code, quick, me, track } = session.lobby;
      const room = isTrial(session.lobby) ? ({ to: 'trial', track } as const) : ({ to: 'code', code } as const);
      this.#request = { name: me.name, colour: me.colour, ...(quick ? { to: 'quick' } : room) };
      this.refusal = session.ended === 'left' ? null : session.ended;
      this.session = null;
      this.#seats.release();
    } else if (session) {
      this.#seats.hold({ code: session.lobby.code, id: session.lobby.me.id, ticket: session.ticket, peerRoute });
    }
    this.#keepPumping(Boolean(this.session?.race));
    this.onChange();
  }

  #keepPumping(racing: boolean): void {
    clearTimeout(this.#pumping);
    if (racing) this.#pumping = window.setTimeout(this.#pump);
  }

  readonly #pump = (): void => {
    const waitMs = document.hidden || !this.session ? IDLE_PUMP_MS : this.session.pump();
    this.#pumping = window.setTimeout(this.#pump, Math.ceil(Math.min(waitMs, IDLE_PUMP_MS)));
  };
}

export function destinationInAddress(): Destination | null {
  const code = new URLSearchParams(location.search).get('room')?.toUpperCase();
  return code ? { to: 'code', code } : trialInAddress();
}

/** The address bar is an invite link, and is what a reload comes back to. */
function showInAddress(lobby: Lobby | null): void {
  const url = new URL(location.href);
  if (lobby && isTrial(lobby)) url.searchParams.set('trial', lobby.track);
  else {
    for (const key of ['room', 'trial', 'ghost']) url.searchParams.delete(key);
    if (lobby) url.searchParams.set('room', lobby.code);
  }
  history.replaceState(null, '', url);
}
