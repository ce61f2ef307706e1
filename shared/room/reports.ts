// The server sees nothing of a peer-to-peer race. From the drivers' reports, which it does not trust, it decides
// when the race is over and whose account is kept.

import type { Result } from '../racing/rules/scoreboard.ts';
import type { RaceSetup } from '../racing/rules/setup.ts';
import { TICK_MS } from '../racing/sim/time.ts';
import { SEAT_KEPT_MS } from './lifecycle.ts';

/** A driver's account of the race so far. */
export interface Account {
  /** Whether the race has ended. */
  final: boolean;
  /** Whether the driver says it is the host. */
  host: boolean;
  /** From first place to last. */
  places: Pick<Result, 'slot' | 'status' | 'timeMs' | 'lapsMs'>[];
}

/** A driver reports this often. */
export const REPORT_EVERY_MS = 2000;
/** One who has missed three reports has a hidden tab or a dead link, and is not waited for. */
const SILENT_MS = 3 * REPORT_EVERY_MS;
/** Once most drivers say it is over, the others have this long to agree. */
const MAJORITY_GRACE_MS = 3000;
/** No car averages more over a lap, and no race that is still being driven averages less. */
const PACE_MPS = { fastest: 150, slowest: 5 };
/** Covers the wait for stragglers, and a host's clock that started a little before the server's. */
const SLACK_MS = { deadline: 120_000, clock: 2000 };

export class Reports {
  readonly #setup: RaceSetup;
  readonly #lapM: number;
  readonly #lightsAtMs: number;
  /** By the driver's slot; final accounts in order of arrival. */
  readonly #accounts = new Map<number, Account>();
  readonly #heardAtMs: number[];
  #majorityAtMs = Infinity;

  constructor(setup: RaceSetup, lapM: number, nowMs: number) {
    this.#setup = setup;
    this.#lapM = lapM;
    this.#lightsAtMs = nowMs + setup.startTick * TICK_MS;
    this.#heardAtMs = setup.entrants.map(() => nowMs);
  }

  /** False for an account that cannot be true. A driver's first final account stands. */
  add(slot: number, account: Account, nowMs: number): boolean {
    if (slot >= this.#heardAtMs.length || !this.#isPossible(account, nowMs)) return false;
    if (this.#accounts.get(slot)?.final) return true;
    this.#accounts.delete(slot);
    this.#accounts.set(slot, account);
    this.#heardAtMs[slot] = nowMs;
    return true;
  }

  /** The driver has gone for good, and is not waited for. */
  forget(slot: number): void {
    if (slot < this.#heardAtMs.length) this.#heardAtMs[slot] = -Infinity;
  }

  /** No one driver can end the others' race, or keep it from ending. */
  isOver(nowMs: number): boolean {
    const finals = this.#finals().length;
    const racing = this.#heardAtMs.filter((atMs, slot) => !this.#accounts.get(slot)?.final && nowMs - atMs < SILENT_MS);
    if (finals > racing.length) this.#majorityAtMs = Math.min(this.#majorityAtMs, nowMs);
    const longestMs = (1000 * this.#setup.laps * this.#lapM) / PACE_MPS.slowest + SLACK_MS.deadline;
    return (
      (finals > 0 && racing.length === 0) ||
      nowMs >= this.#majorityAtMs + MAJORITY_GRACE_MS ||
      nowMs >= Math.max(...this.#heardAtMs) + SEAT_KEPT_MS ||
      nowMs >= this.#lightsAtMs + longestMs
    );
  }

  /** Those still racing are timed out. With no report at all, that is everyone, in grid order. */
  results(): Result[] {
    const { entrants } = this.#setup;
    const places =
      this.#best()?.places ??
      entrants.map((_, slot) => ({ slot, status: 'racing' as const, timeMs: null, lapsMs: [] }));
    return places.map(({ slot, status, timeMs, lapsMs }, index) => ({
      ...entrants[slot],
      slot,
      position: index + 1,
      status: status === 'racing' ? 'timeout' : status,
      timeMs,
      bestLapMs: lapsMs.length > 0 ? Math.min(...lapsMs) : null,
      lapsMs,
      points: 0,
    }));
  }

  #finals(): Account[] {
    return [...this.#accounts.values()].filter((account) => account.final);
  }

  /** The account that most drivers give; between equals the host's, and then the first final one or the newest. */
  #best(): Account | undefined {
    const finals = this.#finals();
    const accounts = finals.length > 0 ? finals : [...this.#accounts.values()].reverse();
    const texts = accounts.map(({ places }) => JSON.stringify(places));
    const votes = texts.map(
      (text, index) => texts.filter((other) => other === text).length + (accounts[index].host ? 0.5 : 0),
    );
    return accounts[votes.indexOf(Math.max(...votes))];
  }

  #isPossible({ places }: Account, nowMs: number): boolean {
    const { entrants, laps } = this.#setup;
    const elapsedMs = Math.max(nowMs - this.#lightsAtMs + SLACK_MS.clock, 0);
    const fastestLapMs = (1000 * this.#lapM) / PACE_MPS.fastest;
    if (places.length !== entrants.length || !entrants.every((_, slot) => places.some((place) => place.slot === slot)))
      return false;
    return places.every(({ status, timeMs, lapsMs }, index) => {
      const totalMs = lapsMs.reduce((sum, lapMs) => sum + lapMs, 0);
      if (totalMs > elapsedMs || lapsMs.some((lapMs) => lapMs < fastestLapMs)) return false;
      if (status !== 'finished') return timeMs === null && lapsMs.length < laps;
      const aheadMs = index === 0 ? 0 : (places[index - 1].timeMs ?? Infinity);
      return timeMs !== null && timeMs >= aheadMs && lapsMs.length === laps && Math.abs(timeMs - totalMs) < 1;
    });
  }
}
