// Replies that are too long to hold in memory: each is sent as fast as its visitor reads, and no faster.
import type { Response } from 'express';
import { networkOf } from '../limits/network-of.ts';
import { refuse } from './replies.ts';
import { turnTaker } from './turn-taker.ts';

const DOWNLOAD_LIMITS = {
  /** Each holds about a tenth of a megabyte. */
  atOnce: 400,
  atOnceByAddress: 128,
  /** A visitor who takes nothing for this long is cut off. */
  stallMs: 30_000,
};

export class Downloads {
  readonly #limits: typeof DOWNLOAD_LIMITS;
  readonly #running = new Set<{ network: string }>();
  readonly #takeTurn = turnTaker();

  constructor(limits = DOWNLOAD_LIMITS) {
    this.#limits = limits;
  }

  /**
   * `setHeaders` is called once the first part is at hand, so that a failure before then can still be answered.
   * The next part is asked for only when the socket has taken the last.
   */
  async send(response: Response, parts: AsyncIterable<string | Uint8Array>, setHeaders: () => unknown): Promise<void> {
    const download = { network: networkOf(response.req.ip ?? '') };
    const { atOnce, atOnceByAddress } = this.#limits;
    if ([...this.#running].filter(({ network }) => network === download.network).length >= atOnceByAddress) {
      refuse(429, `Your address has ${atOnceByAddress} downloads under way. Try again when one has ended.`);
    }
    if (this.#running.size >= atOnce) refuse(503, `The server has ${atOnce} downloads under way. Try again soon.`);
    this.#running.add(download);
    try {
      for await (const part of parts) {
        if (!response.headersSent) setHeaders();
        if (response.req.method === 'HEAD') break;
        await this.#takeTurn();
        await this.#write(response, part);
        if (response.req.socket.destroyed) break;
      }
      response.end();
    } finally {
      this.#running.delete(download);
    }
  }

  /** Resolves when the socket has taken the part, or has closed. */
  #write(response: Response, part: string | Uint8Array): Promise<void> {
    return new Promise((resolve) => {
      const stall = setTimeout(() => response.destroy(), this.#limits.stallMs);
      const done = () => {
        clearTimeout(stall);
        response.off('close', done);
        resolve();
      };
      response.once('close', done).write(part, done);
    });
  }
}
