// Posts to the host's Discord or Slack channel, in order, and in the background.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Log } from '../log.ts';
import { type Post, payloadOf } from './payload.ts';

/** Slack allows one message a second, and Discord a few more. */
const PACE = { gapMs: 1000, answerLimitMs: 10_000 };
/** After a failure that may pass, the wait is this many gaps, and then this many times longer each time. */
const BACKOFF = 4;
const MAX_ATTEMPTS = 5;
/** A longer `Retry-After` is taken for a mistake. */
const MAX_RETRY_AFTER_MS = 3_600_000;
export const MAX_QUEUED_POSTS = 50;

interface Failure {
  cause: string;
  isPermanent?: boolean;
  retryAfterMs?: number;
}

export class Webhook {
  readonly #url: string | null;
  readonly #site: string | null;
  readonly #log: Log;
  readonly #pace: typeof PACE;
  /** Bodies that wait, oldest first. */
  readonly #queue: string[] = [];
  readonly #closing = new AbortController();
  #isSending = false;

  /** With a null `url` nothing is posted. `site` is the server's public address, with no trailing slash. */
  constructor(url: string | null, site: string | null, log: Log, pace = PACE) {
    this.#url = url;
    this.#site = site;
    this.#log = log;
    this.#pace = pace;
  }

  get isOn(): boolean {
    return this.#url !== null && !this.#closing.signal.aborted;
  }

  /** Returns at once. A post that can't be delivered is logged, and is not the caller's concern. */
  post(post: Post): void {
    if (this.#url === null || !this.isOn) return;
    if (this.#queue.push(JSON.stringify(payloadOf(post, this.#site))) > MAX_QUEUED_POSTS) {
      this.#queue.shift();
      this.#log.warn({ cause: `${MAX_QUEUED_POSTS} newer posts are waiting` }, 'a post to the webhook was dropped');
    }
    if (!this.#isSending) void this.#sendAll(this.#url);
  }

  close(): void {
    const posts = this.#queue.splice(0).length;
    if (posts > 0) this.#log.warn({ posts }, 'stopping with posts that the webhook has not had');
    this.#closing.abort();
  }

  async #sendAll(url: string): Promise<void> {
    this.#isSending = true;
    for (let body = this.#queue.shift(); body !== undefined; body = this.#queue.shift()) await this.#deliver(url, body);
    this.#isSending = false;
  }

  async #deliver(url: string, body: string): Promise<void> {
    const { gapMs } = this.#pace;
    for (let attempt = 1; this.isOn; attempt++) {
      const failure = await this.#send(url, body);
      const isLast = !failure || failure.isPermanent || attempt === MAX_ATTEMPTS;
      if (failure && this.isOn) {
        const what = isLast ? 'a post to the webhook was dropped' : 'a post to the webhook failed, and waits';
        this.#log.warn({ cause: failure.cause }, what);
      }
      const waitMs = failure?.retryAfterMs ?? (isLast ? gapMs : gapMs * BACKOFF ** attempt);
      // Closing cuts the wait short.
      await Promise.allSettled([sleep(Math.max(waitMs, gapMs), null, { signal: this.#closing.signal })]);
      if (isLast) return;
    }
  }

  /** A cause never quotes the address, which is a secret. */
  async #send(url: string, body: string): Promise<Failure | null> {
    const signal = AbortSignal.any([this.#closing.signal, AbortSignal.timeout(this.#pace.answerLimitMs)]);
    try {
      const headers = { 'content-type': 'application/json' };
      const response = await fetch(url, { method: 'POST', headers, body, signal, redirect: 'manual' });
      await response.body?.cancel();
      if (response.ok) return null;
      const cause = `it answered with status ${response.status}`;
      if (response.status !== 429) return { cause, isPermanent: response.status < 500 };
      // Both services give it in seconds.
      const askedMs = 1000 * Number(response.headers.get('retry-after'));
      return { cause, retryAfterMs: askedMs > 0 ? Math.min(askedMs, MAX_RETRY_AFTER_MS) : undefined };
    } catch (error) {
      const { name, cause } = error as Error & { cause?: NodeJS.ErrnoException };
      return { cause: `it did not answer (${cause?.code ?? name})` };
    }
  }
}
