import { randomInt } from 'node:crypto';
import { RaceAuthority } from '../../shared/racing/race-authority.ts';
import { playersAreOut } from '../../shared/racing/rules/deadline.ts';
import type { RaceSetup } from '../../shared/racing/rules/setup.ts';
import { joinOf } from '../../shared/room/line-up.ts';
import type { Member } from '../../shared/room/view.ts';
import type { Match, MatchRoom } from './match.ts';
import type { Job } from './scheduler.ts';
import { TrialLaps } from './trial-laps.ts';

/** Snapshots go on this long after the end, so that the cars are seen to roll on under the results. */
const RUN_ON_MS = 1500;

/** Moves bytes and time between a room and its `Authority`. */
export class AuthoritativeMatch implements Match, Job {
  readonly tickZeroMs: number;
  readonly #room: MatchRoom;
  readonly #setup: RaceSetup;
  readonly #authority: RaceAuthority;
  readonly #trialLaps: TrialLaps | null;
  #stopsAtMs = Infinity;

  constructor(room: MatchRoom, setup: RaceSetup) {
    const { snapshotHz, lagLimitMs, botSkill } = room.context.settings;
    this.tickZeroMs = room.context.scheduler.tickZeroMs(performance.now());
    this.#room = room;
    this.#setup = setup;
    this.#trialLaps = setup.timed?.kind === 'trial' ? new TrialLaps(setup, room.storeLap) : null;
    this.#authority = new RaceAuthority(setup, {
      nowMs: this.tickZeroMs,
      seed: randomInt(0x1_0000_0000),
      snapshotHz,
      lagLimitMs,
      botSkill,
    });
  }

  get dueAtMs(): number {
    return this.#authority.nextRunAtMs;
  }

  begin(members: readonly Member[]): void {
    for (const member of members) this.connect(member);
    this.#room.context.scheduler.add(this);
  }

  connect({ id, slot }: Member): void {
    this.#room.connections.get(id)?.tell('race', { setup: this.#setup, slot, mesh: null });
    this.#authority.connect(id, slot);
  }

  enter(member: Member, members: readonly Member[]): number | null {
    const { board } = this.#authority;
    const join = this.#setup.timed && joinOf(member, board.entrants, members);
    if (!join) return null;
    if (board.scores[join.slot].status !== 'racing') this.#authority.intervene(join);
    return board.scores[join.slot].status === 'racing' ? join.slot : null;
  }

  disconnect(id: string): void {
    this.#authority.disconnect(id);
  }

  remove(id: string): void {
    this.#authority.remove(id);
  }

  receive(id: string, bytes: Uint8Array, nowMs: number): void {
    this.#authority.receive(id, bytes, nowMs);
  }

  run(nowMs: number): void {
    const authority = this.#authority;
    try {
      const outgoing = authority.advance(nowMs);
      this.#trialLaps?.storeNew(authority);
      if (authority.board.ended && this.#stopsAtMs === Infinity) {
        this.#stopsAtMs = nowMs + RUN_ON_MS;
        this.#room.finish(authority.board.results(), authority.replayDraft(), Object.fromEntries(authority.ghosts));
      }
      for (const { to, bytes, reliable } of outgoing) this.#room.connections.get(to)?.send(bytes, reliable, nowMs);
      if (nowMs >= this.#stopsAtMs) this.dispose();
    } catch (error) {
      this.dispose();
      this.#room.fail(error);
    }
  }

  sweep(): void {
    this.#room.context.counters.stateRepairs += this.#authority.repairs;
    this.#authority.repairs = 0;
    if (this.#authority.dropped === 0) return;
    this.#room.context.counters.drop('malformed', this.#authority.dropped);
    this.#authority.dropped = 0;
  }

  standings(): number[] {
    return this.#authority.order();
  }

  rttMs(id: string): number | null {
    return this.#authority.linkOf(id)?.rttMs ?? null;
  }

  onlyBotsRace(): boolean {
    return playersAreOut(this.#setup, this.#authority.board.scores);
  }

  end(): void {
    this.#authority.end();
    this.run(performance.now());
  }

  dispose(): void {
    this.sweep();
    this.#room.context.scheduler.remove(this);
  }
}
