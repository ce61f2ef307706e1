import { createHash, timingSafeEqual } from 'node:crypto';
import { isIPv6 } from 'node:net';

const WINDOW_MS = 60_000;

/** Who a limit or a ban applies to: an IPv4 address, or the /64 that one IPv6 household can pick addresses from. */
export function networkOf(address: string): string {
  const plain = address.replace(/^::ffff:(?=\d+\.)|%.*$/i, '');
  if (!isIPv6(plain)) return plain;
  const [head, tail = []] = new URL(`http://[${plain}]`).hostname
    .slice(1, -1)
    .split('::')
    .map((half) => half.split(':').filter(Boolean));
  const groups = [...head, ...Array(8 - head.length - tail.length).fill('0'), ...tail];
  return `${groups.slice(0, 4).join(':')}::/64`;
}

/** Takes the same time wherever the two differ. */
export function secretsMatch(given: string, expected: string): boolean {
  const digest = (text: string) => createHash('sha256').update(text.normalize()).digest();
  return timingSafeEqual(digest(given), digest(expected));
}

/** Counts wrong guesses by address. One that has used up its minute's share is refused even a right guess. */
export class GuessLimit {
  readonly #perMinute: number;
  readonly #now: () => number;
  /** Oldest first. */
  readonly #windows = new Map<string, { misses: number; endsAtMs: number }>();

  constructor(perMinute: number, now = () => performance.now()) {
    this.#perMinute = perMinute;
    this.#now = now;
  }

  isBlocked(address: string): boolean {
    this.#forget();
    return (this.#windows.get(networkOf(address))?.misses ?? 0) >= this.#perMinute;
  }

  miss(address: string): void {
    this.#forget();
    const network = networkOf(address);
    const window = this.#windows.get(network) ?? { misses: 0, endsAtMs: this.#now() + WINDOW_MS };
    window.misses++;
    this.#windows.set(network, window);
  }

  #forget(): void {
    for (const [network, { endsAtMs }] of this.#windows) {
      if (endsAtMs > this.#now()) return;
      this.#windows.delete(network);
    }
  }
}
