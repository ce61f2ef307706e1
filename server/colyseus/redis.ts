// Colyseus's two connections to Redis, made to wait out an outage and to close without a stray rejection.
import { RedisDriver } from '@colyseus/redis-driver';
import { RedisPresence } from '@colyseus/redis-presence';
import { Redis } from 'ioredis';
import type { Log } from '../log.ts';

const RECONNECT_EVERY_MS = 500;
/** A Redis that is frozen or cut off closes no socket, so silence for this long counts as down. */
const SILENCE_LIMIT_MS = 4000;

class Presence extends RedisPresence {
  /** The second connection, on which other servers' requests arrive. */
  get subscriber() {
    return this.sub;
  }
}

export class RedisConnection {
  readonly presence: Presence;
  readonly driver: RedisDriver;
  readonly #redis: Redis;

  /** The error names the host, the port and the cause, and never the password. */
  static async open(url: string, log: Log): Promise<RedisConnection> {
    const redis = new Redis(url, {
      lazyConnect: true,
      // Colyseus leaves many commands' promises unhandled, so they wait for Redis to return rather than fail.
      maxRetriesPerRequest: null,
      retryStrategy: () => RECONNECT_EVERY_MS,
      connectTimeout: SILENCE_LIMIT_MS,
      socketTimeout: SILENCE_LIMIT_MS,
    });
    let cause = 'it closed the connection';
    redis.on('error', (error: NodeJS.ErrnoException) => {
      cause = error.message || String(error.code);
    });
    try {
      await redis.connect();
    } catch {
      redis.disconnect();
      throw new Error(`Redis at ${redis.options.host}:${redis.options.port} can't be used (${cause}).`);
    }
    return new RedisConnection(redis, log);
  }

  private constructor(redis: Redis, log: Log) {
    // Every join in progress listens for `close`.
    this.#redis = redis.setMaxListeners(0);
    this.presence = new Presence(redis);
    this.driver = new RedisDriver(redis);
    // Colyseus would log every failed attempt to reconnect.
    for (const connection of [redis, this.presence.subscriber]) {
      connection.removeAllListeners('error').on('error', (err: Error) => log.debug({ err }, 'Redis connection failed'));
    }
  }

  get isUp(): boolean {
    return this.#redis.status === 'ready';
  }

  /** `close` comes with every failed attempt to reconnect, too. Returns the function that stops listening. */
  on(event: 'ready' | 'close', listener: () => void): () => void {
    this.#redis.on(event, listener);
    return () => this.#redis.off(event, listener);
  }

  close(): void {
    // Closing would fail the commands that still wait, which nobody is there to catch.
    for (const connection of [this.#redis, this.presence.subscriber]) {
      connection.sendCommand = () => new Promise(() => {});
      connection.disconnect();
    }
  }
}
