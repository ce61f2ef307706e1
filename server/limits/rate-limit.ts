import { networkOf } from './network-of.ts';

const WINDOW_MS = 60_000;

/** Counts something by address, such as wrong guesses. One that has used up its minute's share is blocked until it ends. */
export class RateLimit {
  readonly #perMinute: number;
  readonly #now: () => number;
  /** Oldest first. */
  readonly #windows = new Map<string, { used: number; endsAtMs: number }>();

  constructor(perMinute: number, now = () => performance.now()) {
    this.#perMinute = perMinute;
    this.#now = now;
  }

  isBlocked(address: string): boolean {
    this.#forget();
    return (this.#windows.get(networkOf(address))?.used ?? 0) >= this.#perMinute;
  }

  count(address: string): void {
    this.#forget();
    const network = networkOf(address);
    const window = this.#windows.get(network) ?? { used: 0, endsAtMs: this.#now() + WINDOW_MS };
    window.used++;
    this.#windows.set(network, window);
  }

  #forget(): void {
    for (const [network, { endsAtMs }] of this.#windows) {
      if (endsAtMs > this.#now()) return;
      this.#windows.delete(network);
    }
  }
}
