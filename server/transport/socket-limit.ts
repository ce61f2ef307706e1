// The cap on TCP connections that hold no seat. With the cap on seats, it keeps file descriptors free for the store.
import type { Settings } from '../config/settings.ts';
import { networkOf } from '../limits/network-of.ts';
import type { Log } from '../log.ts';
import { trustsProxy } from './trusted-proxies.ts';

/** A WebSocket counts for this long. By then it has been closed, or it holds a seat and counts as that. */
export const UPGRADE_COUNTED_MS = 5000;
/** Past half the cap, an address gets only as many sockets as two browsers open, so a few can't take all the rest. */
const CROWDED_SHARE = 12;
const WARN_EVERY_MS = 60_000;

export class SocketLimit {
  readonly #settings: Settings;
  readonly #log: Log;
  readonly #isProxy: (address: string) => boolean;
  readonly #byNetwork = new Map<string, number>();
  #total = 0;
  #warnedAtMs = -Infinity;

  constructor(settings: Settings, log: Log) {
    this.#settings = settings;
    this.#log = log;
    this.#isProxy = trustsProxy(settings);
  }

  /** Counts a new socket. False, and nothing counted, if it must be closed. A trusted proxy has only the total cap. */
  open(address: string): boolean {
    const { maxSockets, maxSocketsPerAddress } = this.#settings;
    const network = networkOf(address);
    const held = this.#byNetwork.get(network) ?? 0;
    const share = Math.min(maxSocketsPerAddress, 2 * this.#total >= maxSockets ? CROWDED_SHARE : Infinity);
    if (this.#total >= maxSockets || (held >= share && !this.#isProxy(address))) {
      this.#warn(address, held);
      return false;
    }
    this.#total++;
    this.#byNetwork.set(network, held + 1);
    return true;
  }

  /**
   * uWebSockets.js does not say whose socket closed. With no address, every address is credited, so that none is ever
   * refused for more than it holds. The total stays exact.
   */
  close(address?: string): void {
    this.#total--;
    for (const network of address === undefined ? this.#byNetwork.keys() : [networkOf(address)]) {
      const held = this.#byNetwork.get(network) ?? 0;
      if (held > 1) this.#byNetwork.set(network, held - 1);
      else this.#byNetwork.delete(network);
    }
  }

  #warn(address: string, held: number): void {
    const nowMs = performance.now();
    if (nowMs - this.#warnedAtMs < WARN_EVERY_MS) return;
    this.#warnedAtMs = nowMs;
    this.#log.warn(
      { address, held, total: this.#total },
      'connections are being refused: see --max-sockets and --max-sockets-per-address',
    );
  }
}
