// Several servers that share their list of rooms through Redis. A race never depends on Redis; only joining does.
import { matchMaker } from '@colyseus/core';
import { RedisDriver } from '@colyseus/redis-driver';
import { RedisPresence } from '@colyseus/redis-presence';
import { Redis } from 'ioredis';
import { namesOf } from './config/resolve.ts';
import type { Log } from './log.ts';

const RECONNECT_EVERY_MS = 500;
/** A Redis that is frozen or cut off closes no socket, so silence for this long counts as down. */
const SILENCE_LIMIT_MS = 4000;
/** How soon the rooms of a server that was killed leave the list. */
const ROLL_CALL_EVERY_MS = 5000;

class Presence extends RedisPresence {
  /** Its second connection, on which other servers' requests arrive. */
  get subscriber() {
    return this.sub;
  }
}

export class Cluster {
  readonly presence: Presence;
  readonly driver: RedisDriver;
  readonly publicAddress: string;
  readonly #redis: Redis;
  readonly #log: Log;
  #wasUp = true;
  #rollCall: NodeJS.Timeout | undefined;

  static async connect(url: string, publicAddress: string, log: Log): Promise<Cluster> {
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
      const { host, port } = redis.options;
      throw new Error(
        `Redis at ${host}:${port} can't be used (${cause}). Start it, or correct ${namesOf('redisUrl')}.`,
      );
    }
    return new Cluster(redis, publicAddress, log);
  }

  private constructor(redis: Redis, publicAddress: string, log: Log) {
    this.publicAddress = publicAddress;
    // Every join in progress listens.
    this.#redis = redis.setMaxListeners(0);
    this.#log = log;
    this.presence = new Presence(redis);
    this.driver = new RedisDriver(redis);
    // Colyseus would log every failed attempt. One line says that Redis is down, and one that it is back.
    for (const connection of [redis, this.presence.subscriber]) {
      connection.removeAllListeners('error').on('error', (err: Error) => log.debug({ err }, 'Redis connection failed'));
    }
  }

  get isUp(): boolean {
    return this.#redis.status === 'ready';
  }

  /** Gives `instead` at once if Redis is down, or as soon as it goes down. */
  async whileUp<Value>(ask: () => Promise<Value>, instead: Value): Promise<Value> {
    if (!this.isUp) return instead;
    const { promise: wentDown, resolve } = Promise.withResolvers<Value>();
    const onClose = () => resolve(instead);
    this.#redis.once('close', onClose);
    return Promise.race([ask(), wentDown]).finally(() => this.#redis.off('close', onClose));
  }

  /** Call it once the matchmaker is running. */
  watch(): void {
    this.#redis.on('close', () => {
      if (this.#wasUp) this.#log.error('Redis is down: races go on, but nobody can join one');
      this.#wasUp = false;
    });
    this.#redis.on('ready', () => {
      this.#wasUp = true;
      // A Redis that restarts empty has forgotten this server and its rooms.
      Promise.all([matchMaker.stats.persist(true), matchMaker.restoreMissingRoomCaches()]).then(
        () => this.#log.info('Redis is back, and the rooms are listed again'),
        (err) => this.#log.error({ err }, 'the rooms could not be listed again'),
      );
    });
    this.#rollCall = setInterval(() => {
      if (this.isUp) matchMaker.healthCheckAllProcesses().catch((err) => this.#log.warn({ err }, 'roll call failed'));
    }, ROLL_CALL_EVERY_MS).unref();
  }

  close(): void {
    clearInterval(this.#rollCall);
    this.#wasUp = false;
    // Closing would fail the commands that still wait, which nobody is there to catch.
    for (const connection of [this.#redis, this.presence.subscriber]) {
      connection.sendCommand = () => new Promise(() => {});
      connection.disconnect();
    }
  }
}
