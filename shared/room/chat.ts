import { TokenBucket } from '../net/token-bucket.ts';
import { printable } from './names.ts';
import type { Member } from './view.ts';

export const MAX_CHAT_LENGTH = 200;
/** A newcomer, or a page that was reloaded, is shown this many lines. */
export const CHAT_HISTORY = 30;
/** A member may say this many lines at once, and then one each interval. */
export const CHAT_PACE = { burst: 5, intervalS: 2 };

export interface ChatLine {
  /** Counts the room's lines, from 1. */
  number: number;
  name: string;
  colour: number;
  text: string;
}

/** A room's chat. It lasts as long as the room, and is stored nowhere. */
export class Chat {
  /** Oldest first. */
  history: readonly ChatLine[] = [];
  readonly #buckets = new WeakMap<Member, TokenBucket>();

  /** Null for a line with nothing visible in it. */
  say(member: Member, typed: string, nowMs: number): ChatLine | 'too-fast' | null {
    const text = printable([...typed].slice(0, MAX_CHAT_LENGTH).join(''));
    if (text === '') return null;
    const { burst, intervalS } = CHAT_PACE;
    const bucket = this.#buckets.get(member) ?? new TokenBucket(1 / intervalS, burst * intervalS);
    this.#buckets.set(member, bucket);
    if (!bucket.spend(1, nowMs)) return 'too-fast';
    const line = { number: (this.history.at(-1)?.number ?? 0) + 1, name: member.name, colour: member.colour, text };
    this.history = withLines(this.history, [line]);
    return line;
  }
}

/** Leaves out the lines that are known already, since a player who reconnects is sent the history again. */
export function withLines(history: readonly ChatLine[], lines: readonly ChatLine[]): ChatLine[] {
  const newest = history.at(-1)?.number ?? 0;
  return [...history, ...lines.filter(({ number }) => number > newest)].slice(-CHAT_HISTORY);
}
