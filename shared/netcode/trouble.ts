import type { NetStats } from '../racing/race-client.ts';

export const POOR_LOSS_PCT = 10;
export const POOR_RTT_MS = 250;
export const POOR_SILENCE_MS = 300;
/** A warning stays up for this long, so that it can be read. */
const LINGER_MS = 1500;

/** Keeps the latest complaint about each party, and names the likeliest cause. */
export class Trouble {
  #ownAtMs = Number.NEGATIVE_INFINITY;
  #serverAtMs = Number.NEGATIVE_INFINITY;
  #opponentAtMs = Number.NEGATIVE_INFINITY;
  #opponent = 0;

  blameOwnLink(nowMs: number): void {
    this.#ownAtMs = nowMs;
  }

  blameServer(nowMs: number): void {
    this.#serverAtMs = nowMs;
  }

  blameOpponent(slot: number, nowMs: number): void {
    this.#opponentAtMs = nowMs;
    this.#opponent = slot;
  }

  verdict(nowMs: number): NetStats['trouble'] {
    // A server that stalls also looks like a poor link, so its own confession comes first.
    if (nowMs - this.#serverAtMs < LINGER_MS) return { cause: 'server-load' };
    if (nowMs - this.#ownAtMs < LINGER_MS) return { cause: 'own-link' };
    return nowMs - this.#opponentAtMs < LINGER_MS ? { cause: 'opponent', slot: this.#opponent } : null;
  }
}
