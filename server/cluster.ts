// Several servers that share their list of rooms through Redis. A race never depends on Redis; only joining does.
import type { Presence } from '@colyseus/core';
import { RedisConnection } from './colyseus/redis.ts';
import {
  answerServers,
  callServer,
  listOwnServer,
  otherServers,
  type RemoteServer,
  unlistDeadServers,
} from './colyseus/servers.ts';
import { namesOf } from './config/resolve.ts';
import type { Log } from './log.ts';

/** With the three seconds that two unanswered calls take, a dead server's rooms leave the list within six. */
const HEALTH_CHECK_EVERY_MS = 3000;

export class Cluster {
  readonly publicAddress: string;
  readonly #redis: RedisConnection;
  readonly #log: Log;
  #answer: (method: string, args: unknown[]) => unknown = () => null;
  #wasUp = true;
  #healthCheck: NodeJS.Timeout | undefined;

  static async connect(url: string, publicAddress: string, log: Log): Promise<Cluster> {
    const redis = await RedisConnection.open(url, log).catch((error: Error) => {
      throw new Error(`${error.message} Start it, or correct ${namesOf('redisUrl')}.`);
    });
    return new Cluster(redis, publicAddress, log);
  }

  private constructor(redis: RedisConnection, publicAddress: string, log: Log) {
    this.publicAddress = publicAddress;
    this.#redis = redis;
    this.#log = log;
  }

  get presence(): Presence {
    return this.#redis.presence;
  }

  get driver() {
    return this.#redis.driver;
  }

  get isUp(): boolean {
    return this.#redis.isUp;
  }

  /** Gives `instead` at once if Redis is down, or as soon as it goes down. */
  async whileUp<Value>(ask: () => Promise<Value>, instead: Value): Promise<Value> {
    if (!this.isUp) return instead;
    const { promise: wentDown, resolve } = Promise.withResolvers<Value>();
    const stopListening = this.#redis.on('close', () => resolve(instead));
    return Promise.race([ask(), wentDown]).finally(stopListening);
  }

  /** Null while Redis is down. */
  otherServers(): Promise<RemoteServer[] | null> {
    return this.whileUp(otherServers, null);
  }

  /** Null if that server fails, or does not answer in time. A server that was only stopped may still act later. */
  call(server: RemoteServer, method: string, args: unknown[]): Promise<unknown> {
    const ask = () =>
      callServer(server, method, args).catch((err) => {
        this.#log.warn({ err, method }, 'another server did not answer');
        return null;
      });
    return this.whileUp(ask, null);
  }

  /** Sets what answers the other servers' calls. */
  answerWith(answer: (method: string, args: unknown[]) => unknown): void {
    this.#answer = answer;
  }

  /** Call it once the matchmaker is running. */
  watch(): void {
    answerServers((method, args) => this.#answer(method, args)).catch((err) =>
      this.#log.error({ err }, 'this server could not be listed'),
    );
    this.#redis.on('close', () => {
      if (this.#wasUp) this.#log.error('Redis is down: races go on, but nobody can join one');
      this.#wasUp = false;
    });
    this.#redis.on('ready', () => {
      this.#wasUp = true;
      listOwnServer().then(
        () => this.#log.info('Redis is back, and the rooms are listed again'),
        (err) => this.#log.error({ err }, 'the rooms could not be listed again'),
      );
    });
    this.#healthCheck = setInterval(() => {
      if (!this.isUp) return;
      Promise.all([listOwnServer(), unlistDeadServers()]).catch((err) =>
        this.#log.warn({ err }, 'the other servers could not be checked'),
      );
    }, HEALTH_CHECK_EVERY_MS).unref();
  }

  close(): void {
    clearInterval(this.#healthCheck);
    this.#wasUp = false;
    this.#redis.close();
  }
}
