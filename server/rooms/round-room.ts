import type { Client } from '@colyseus/core';
import type { Round } from '../../shared/room/championship/round.ts';
import { RoundControl } from '../../shared/room/championship/round-control.ts';
import type { StopReason } from '../../shared/room/ending.ts';
import type { SeatReply } from '../../shared/room/messages.ts';
import type { RefusalReason } from '../../shared/room/refusal.ts';
import { GRID_PLACES, ROOM_SEATS } from '../../shared/room/view.ts';
import type { KeyHolder } from '../store/finished-race.ts';
import type { Guest, RoomSetup } from './guarded-room.ts';
import { RaceRoom, type RoomPlan } from './race-room.ts';

/** The wall-clock time at which `performance.now()` was 0. It moves if the system's clock is set. */
const epochAtZeroMs = () => Date.now() - performance.now();

export function planOfRound(round: Round): RoomPlan {
  return {
    mode: 'server',
    quick: false,
    private: true,
    choice: { track: round.track, laps: 1, rules: 'classic', bots: 0 },
    sessions: round.sessions,
    round: new RoundControl(round, epochAtZeroMs()),
  };
}

/**
 * The room of a championship's round. It holds nothing that the store does not, so it opens when someone comes, closes
 * when all have left, and takes up the round where it was after a crash.
 */
export class RoundRoom extends RaceRoom {
  #control!: RoundControl;
  readonly #keyHolders = new Map<string, KeyHolder>();
  #reads: Promise<void> = Promise.resolve();
  #readsPending = 0;

  override onCreate(setup: RoomSetup & { plan: RoomPlan & { round: RoundControl } }): void {
    this.#control = setup.plan.round;
    super.onCreate(setup);
  }

  /** Watchers never take the seats of drivers who have yet to come. */
  override admit(guest: Guest): Promise<SeatReply> {
    const present = this.report().players.filter((player) => this.#control.mayDrive(player));
    const isExpected = this.#control.mayDrive(guest) && !present.some(({ driverId }) => driverId === guest.driverId);
    return super.admit(guest, ROOM_SEATS.server - (isExpected ? 0 : GRID_PLACES.server - present.length));
  }

  override onJoin(client: Client, guest: Guest): void {
    const { keyHash, driverId } = guest;
    if (keyHash) this.#keyHolders.set(client.sessionId, { keyHash, driverId });
    super.onJoin(client, guest);
  }

  override onLeave(client: Client): void {
    this.#keyHolders.delete(client.sessionId);
    super.onLeave(client);
  }

  override close(reason: RefusalReason): Promise<unknown> {
    this.#control.abandonSession();
    return super.close(reason);
  }

  /** A session that the host ends counts as it stands. One that the server cuts short is run again. */
  override endRace(reason?: StopReason): boolean {
    // No player may end a session, even while every driver is in the pits.
    if (reason === 'skipped') return false;
    if (reason === 'shut-down') this.#control.abandonSession();
    return super.endRace(reason);
  }

  /** Undefined for a player who came without a key. */
  keyHolderOf(id: string): KeyHolder | undefined {
    return this.#keyHolders.get(id);
  }

  /** Reads the round from the store, after any read that is under way. While the store is down, the round goes on. */
  refresh(): Promise<void> {
    this.#readsPending++;
    this.#reads = this.#reads
      .then(async () => this.#follow(await this.context.findRound(this.roomId)))
      .catch((err) => this.context.log.debug({ err, room: this.roomId }, 'a round could not be read'))
      .finally(() => this.#readsPending--);
    return this.#reads;
  }

  /** Penalties and the host's commands may be stored by any server. */
  protected override sweep(nowMs: number): void {
    super.sweep(nowMs);
    if (this.#readsPending === 0) void this.refresh();
  }

  #follow(round: Round | undefined): void {
    if (this.closing) return;
    if (!round) return void this.close('unknown-code');
    if (this.#control.follow(round, epochAtZeroMs())) this.endRace('host');
    this.startIfDue();
  }
}
