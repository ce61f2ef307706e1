import type { PeerStatus } from '../../protocol/peer-message.ts';
import { MAX_PEERS } from '../../racing/rules/setup.ts';
import { type Contact, STALL_MS } from './contact.ts';

const UNKNOWN_EPOCH = 0;
const FIRST_EPOCH = 2;
/** Nobody misses this many changes of host, so a greater leap is not believed. */
const MAX_EPOCH_LEAP = 64;

/**
 * Who the host is. The lowest address starts. When the host falls silent, the lowest driver still heard claims the
 * post, and a claim with a higher epoch, or an equal one and a lower address, wins.
 *
 * A claim that another peer can witness raises the epoch by two. A peer that hears nobody may be the one who is cut
 * off, so it claims an odd epoch just under the old one: it can finish its race, and gives way if the others return.
 */
export class Succession {
  #epoch: number;
  #host = 0;
  #sinceMs: number;
  #ranAtMs: number;
  readonly #address: number;
  readonly #contacts: ReadonlyMap<number, Contact>;

  constructor(address: number, contacts: ReadonlyMap<number, Contact>, rejoining: boolean, nowMs: number) {
    this.#address = address;
    this.#contacts = contacts;
    this.#epoch = rejoining ? UNKNOWN_EPOCH : FIRST_EPOCH;
    this.#sinceMs = nowMs;
    this.#ranAtMs = nowMs;
  }

  get epoch(): number {
    return this.#epoch;
  }

  /** Null for a peer that has just joined, and heard from no host yet. */
  get host(): number | null {
    return this.#epoch === UNKNOWN_EPOCH ? null : this.#host;
  }

  /** When the host last changed. */
  get sinceMs(): number {
    return this.#sinceMs;
  }

  /** Returns whether the host changed. */
  hear(from: number, { epoch, host }: PeerStatus, nowMs: number): boolean {
    const isClaim = host === from && from < MAX_PEERS && epoch !== UNKNOWN_EPOCH;
    if (!isClaim || (this.host !== null && epoch > this.#epoch + MAX_EPOCH_LEAP)) return false;
    const outranks = epoch > this.#epoch || (epoch === this.#epoch && host < this.#host);
    if (host !== this.host && !outranks && !this.#isVacant(nowMs)) return false;
    return this.#install(host, epoch, nowMs);
  }

  /** Call it whenever the peer runs. Returns whether it has just become the host. */
  review(nowMs: number): boolean {
    const contacts = [...this.#contacts.values()];
    // After a stall of its own, a peer cannot tell who else has been silent.
    if (nowMs - this.#ranAtMs > STALL_MS) this.#sinceMs = nowMs;
    this.#ranAtMs = nowMs;
    if (this.host === this.#address || this.#address >= MAX_PEERS || !this.#isVacant(nowMs)) return false;
    const hasLeft = this.host !== null && this.#contacts.get(this.host)?.presence !== 'present';
    if (!hasLeft && nowMs - this.#sinceMs <= STALL_MS) return false;

    const witnesses = contacts.filter((contact) => contact.address !== this.host && contact.isLive(nowMs));
    const knowsRace = ({ status }: Contact) => status?.epoch !== UNKNOWN_EPOCH;
    const goesFirst = (other: Contact) =>
      other.address < MAX_PEERS &&
      (knowsRace(other) === (this.host !== null) ? other.address < this.#address : knowsRace(other));
    if (witnesses.some(goesFirst)) return false;
    const evenEpoch = Math.max(this.#epoch + (this.#epoch % 2), FIRST_EPOCH);
    return this.#install(this.#address, witnesses.length > 0 ? evenEpoch + 2 : evenEpoch - 1, nowMs);
  }

  #isVacant(nowMs: number): boolean {
    if (this.host === this.#address) return nowMs - this.#ranAtMs > STALL_MS;
    const host = this.host === null ? undefined : this.#contacts.get(this.host);
    if (!host?.isLive(nowMs)) return true;
    return host.status !== null && (host.status.epoch === UNKNOWN_EPOCH || host.status.host !== host.address);
  }

  #install(host: number, epoch: number, nowMs: number): boolean {
    const changed = host !== this.host;
    this.#host = host;
    this.#epoch = epoch;
    if (changed) this.#sinceMs = nowMs;
    return changed;
  }
}
