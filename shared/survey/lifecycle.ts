import type { IceServer } from '../room/messages.ts';
import { freeName } from '../room/names.ts';
import type { Measurements, SurveyedPair, SurveyMember, SurveyResult, SurveyView, ToSurvey } from './messages.ts';

export const MEASURING_MS = 30_000;
/** Someone who arrives during a run, or comes back to it, makes it last at least this much longer... */
const LATE_JOINER_MS = 15_000;
/** ...but no run is longer than this, so that the others still have their verdict in about a minute. */
const MAX_MEASURING_MS = 45_000;
/** With less time than this, a direct path that is slow to open would pass for one that cannot. */
const MIN_PRESENT_MS = 10_000;
/** A page whose network has been cut never sends its measurements. */
const COLLECTING_MS = 5000;

interface Member extends SurveyMember {
  key: string;
  joinedAtMs: number;
  measurements: Measurements | null;
}

/** A survey as its room holds it: who is there, whether a run is on, and what the last one found. */
export class SurveyLifecycle {
  phase: SurveyView['phase'] = 'waiting';
  readonly #code: string;
  readonly #iceServers: IceServer[];
  /** By connection, in order of arrival. */
  readonly #members = new Map<string, Member>();
  /** By key: the names of those who have left during this run, and have not come back. */
  readonly #leavers = new Map<string, string>();
  #nextAddress = 0;
  #run = 0;
  #startedAtMs = 0;
  #endsAtMs = 0;
  #result: SurveyResult | null = null;
  /** Of the result's players. */
  #resultKeys: string[] = [];

  constructor(code: string, iceServers: IceServer[]) {
    this.#code = code;
    this.#iceServers = iceServers;
  }

  /** Returns the earlier connection of the same player, which has lost its place. */
  join(id: string, { key, name, sharesAddress }: ToSurvey['hello'], nowMs: number): string | null {
    if (this.#members.has(id)) return null;
    const [replaced] = [...this.#members].find(([, member]) => member.key === key) ?? [null];
    if (replaced !== null) this.#members.delete(replaced);
    this.#leavers.delete(key);
    const taken = [...this.#members.values()].map((member) => member.name);
    const profile = { name: freeName(name, taken), sharesAddress };
    this.#members.set(id, { ...profile, key, address: this.#nextAddress++, joinedAtMs: nowMs, measurements: null });
    if (this.phase === 'measuring') {
      const wantedMs = Math.min(nowMs + LATE_JOINER_MS, this.#startedAtMs + MAX_MEASURING_MS);
      this.#endsAtMs = Math.max(this.#endsAtMs, wantedMs);
    }
    return replaced;
  }

  leave(id: string): void {
    const member = this.#members.get(id);
    if (member && this.phase !== 'waiting') this.#leavers.set(member.key, member.name);
    this.#members.delete(id);
  }

  /** Any member may start a run, unless one is on. */
  start(id: string, nowMs: number): void {
    if (this.phase !== 'waiting' || !this.#members.has(id)) return;
    this.phase = 'measuring';
    this.#run++;
    this.#startedAtMs = nowMs;
    this.#endsAtMs = nowMs + MEASURING_MS;
    this.#result = null;
    this.#resultKeys = [];
    this.#leavers.clear();
    for (const member of this.#members.values()) member.measurements = null;
  }

  report(id: string, measurements: Measurements): void {
    const member = this.#members.get(id);
    if (member && this.phase === 'collecting' && measurements.run === this.#run) member.measurements = measurements;
  }

  /** Returns whether the phase has changed. */
  advance(nowMs: number): boolean {
    if (this.phase === 'waiting' || nowMs < this.#endsAtMs) return false;
    if (this.phase === 'measuring') {
      this.phase = 'collecting';
      return true;
    }
    const isAwaited = (member: Member) => !member.measurements && !this.#isLate(member);
    if ([...this.#members.values()].some(isAwaited) && nowMs < this.#endsAtMs + COLLECTING_MS) return false;
    this.#conclude();
    return true;
  }

  /** Where a signal goes, and under which address. Null unless a run is on, and both ends share their addresses. */
  routeSignal(id: string, toAddress: number): { to: string; fromAddress: number } | null {
    const sender = this.#members.get(id);
    const [to, receiver] = [...this.#members].find(([, { address }]) => address === toAddress) ?? [];
    if (this.phase !== 'measuring' || !to || !sender?.sharesAddress || !receiver?.sharesAddress) return null;
    return { to, fromAddress: sender.address };
  }

  /** Null for a connection that has not joined. */
  viewFor(id: string, nowMs: number): SurveyView | null {
    const me = this.#members.get(id);
    if (!me) return null;
    const shown = ({ name, sharesAddress, address }: Member): SurveyMember => ({ name, sharesAddress, address });
    return {
      code: this.#code,
      phase: this.phase,
      run: this.#run,
      remainingMs: this.phase === 'measuring' ? Math.max(this.#endsAtMs - nowMs, 0) : 0,
      members: [...this.#members.values()].map(shown),
      me: shown(me),
      iceServers: me.sharesAddress ? this.#iceServers : [],
      result: this.#result,
      myIndex: this.#resultKeys.includes(me.key) ? this.#resultKeys.indexOf(me.key) : null,
    };
  }

  #isLate({ joinedAtMs }: Member): boolean {
    return this.#endsAtMs - joinedAtMs < MIN_PRESENT_MS;
  }

  #conclude(): void {
    const measured: Member[] = [];
    const players: SurveyResult['players'] = [];
    const leftOut: SurveyResult['leftOut'] = [...this.#leavers.values()].map((name) => ({ name, why: 'left' }));
    for (const member of this.#members.values()) {
      const { name, sharesAddress, measurements } = member;
      if (this.#isLate(member)) leftOut.push({ name, why: 'late' });
      else if (!measurements?.server) leftOut.push({ name, why: 'silent' });
      else {
        measured.push(member);
        players.push({ name, sharesAddress, transport: measurements.transport, server: measurements.server });
      }
    }
    const pairs = measured.flatMap((first, a) =>
      measured.flatMap((second, b): SurveyedPair[] =>
        a < b ? [{ players: [a, b], direct: directPath(first, second) }] : [],
      ),
    );
    this.phase = 'waiting';
    this.#result = { run: this.#run, players, pairs, leftOut, hadIceServers: this.#iceServers.length > 0 };
    this.#resultKeys = measured.map(({ key }) => key);
  }
}

/** Both ends measure the same round trip. The one that had more answers is believed. */
function directPath(first: Member, second: Member): SurveyedPair['direct'] {
  if (!first.sharesAddress || !second.sharesAddress) return 'declined';
  const seenBy = (from: Member, to: Member) =>
    from.measurements?.peers.find(({ address }) => address === to.address)?.path ?? [];
  const paths = [seenBy(first, second), seenBy(second, first)].flat();
  return paths.sort((a, b) => b.sent - b.lost - (a.sent - a.lost)).at(0) ?? 'failed';
}
