import type { Arrivals } from '../net/arrivals.ts';
import type { NetStats } from './endpoint.ts';

const POOR_LOSS_PCT = 10;
const POOR_RTT_MS = 250;
export const POOR_SILENCE_MS = 300;
/** A warning stays up for this long, so that it can be read. */
const LINGER_MS = 1500;
/** A page that does not run for this long starves the server of inputs, just as a poor link does. */
const PAGE_STALL_MS = 150;

export function isPoorLink(rttMs: number | null, arrivals: Arrivals, nowMs: number): boolean {
  return (rttMs ?? 0) > POOR_RTT_MS || arrivals.lossPct > POOR_LOSS_PCT || arrivals.silenceMs(nowMs) > POOR_SILENCE_MS;
}

/** Keeps the latest complaint about each party, and names the likeliest cause. */
export class Trouble {
  #ownAtMs = Number.NEGATIVE_INFINITY;
  #serverAtMs = Number.NEGATIVE_INFINITY;
  #opponentAtMs = Number.NEGATIVE_INFINITY;
  #opponent = 0;
  #deviceAtMs = Number.NEGATIVE_INFINITY;
  #ranAtMs = Number.POSITIVE_INFINITY;

  /** Call it whenever the client runs. A long gap between calls is this device's fault. */
  noteRunning(nowMs: number): void {
    if (nowMs - this.#ranAtMs > PAGE_STALL_MS) this.#deviceAtMs = nowMs;
    this.#ranAtMs = nowMs;
  }

  blameOwnLink(nowMs: number): void {
    if (!this.#hasStalled(nowMs)) this.#ownAtMs = nowMs;
  }

  blameServer(nowMs: number): void {
    this.#serverAtMs = nowMs;
  }

  blameOpponent(player: number, nowMs: number): void {
    if (this.#hasStalled(nowMs)) return;
    this.#opponentAtMs = nowMs;
    this.#opponent = player;
  }

  verdict(nowMs: number): NetStats['trouble'] {
    // A server that stalls also looks like a poor link, and so does a page that stalls, so those come first.
    if (nowMs - this.#serverAtMs < LINGER_MS) return { cause: 'server-load' };
    if (this.#hasStalled(nowMs)) return { cause: 'own-device' };
    if (nowMs - this.#ownAtMs < LINGER_MS) return { cause: 'own-link' };
    return nowMs - this.#opponentAtMs < LINGER_MS ? { cause: 'opponent', player: this.#opponent } : null;
  }

  /** While this holds, what is measured of any link is the stall's doing. */
  #hasStalled(nowMs: number): boolean {
    return nowMs - this.#ranAtMs > PAGE_STALL_MS || nowMs - this.#deviceAtMs < LINGER_MS;
  }
}
