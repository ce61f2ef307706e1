import { Coordinator, type Participant, type Referee } from '../../engine/topologies/peer/coordinator.ts';
import { RACE_PAYLOADS } from '../event-codec.ts';
import { deadlineTick } from '../rules/deadline.ts';
import type { EventPayload, Retirement } from '../rules/events.ts';
import { Scoreboard } from '../rules/scoreboard.ts';
import type { Course, RaceSetup } from '../rules/setup.ts';
import { IDLE_TICKS } from '../rules/steward.ts';
import { TICK_MS } from '../sim/time.ts';
import { buildTrack } from '../track/build.ts';
import { canHappen, nextGateM, record } from './standings.ts';

/** Racing's rules at the room's end of a peer-to-peer race. It sees no car: only what each driver says of their own. */
export class RaceReferee implements Referee<EventPayload> {
  readonly codec = RACE_PAYLOADS;
  readonly board: Scoreboard;
  readonly #course: Course;
  /** By slot, as each driver last reported. */
  readonly #distancesM = new Map<number, number>();

  constructor(setup: RaceSetup) {
    this.board = new Scoreboard(setup);
    this.#course = { setup, track: buildTrack(setup.track) };
  }

  /** Slots from first place to last. */
  order(): number[] {
    return this.board.order((slot) => this.#distanceM(slot));
  }

  judge(author: number, event: EventPayload, atMs: number) {
    const score = this.board.scores.at(author);
    if (score && score.status !== 'racing') return 'late';
    if (!canHappen(this.#course, this.board, author, event, atMs)) return 'impossible';
    record(this.board, event, atMs);
    return 'accepted';
  }

  noteProgress(address: number, distanceM: number): void {
    if (address < this.board.scores.length) this.#distancesM.set(address, distanceM);
  }

  progressOf(address: number): number | null {
    return this.#distancesM.has(address) ? this.#distanceM(address) : null;
  }

  review(participants: ReadonlyMap<number, Participant>, atMs: number, stop: boolean): EventPayload[] {
    const { board } = this;
    const { setup, track } = this.#course;
    const events: EventPayload[] = [];
    const announce = (event: EventPayload) => {
      record(board, event, atMs);
      events.push(event);
    };
    const retire = (slot: number, reason: Retirement) => {
      if (board.scores[slot].status !== 'racing') return;
      announce({ type: 'retire', slot, reason, distanceM: this.#distanceM(slot) });
    };
    if (board.ended) return events;
    if (board.log.length === 0) announce({ type: 'countdown', startTick: setup.startTick });

    for (const [slot, score] of board.scores.entries()) {
      const driver = participants.get(slot);
      const connected = driver?.connected ?? false;
      if (connected !== score.connected) announce({ type: connected ? 'reconnect' : 'disconnect', slot });
      if (!driver) retire(slot, 'disconnected');
      else if (connected && atMs - driver.heardAtMs >= IDLE_TICKS * TICK_MS) retire(slot, 'idle');
    }

    if (stop || atMs >= deadlineTick(setup, track, board) * TICK_MS) {
      for (const slot of board.scores.keys()) retire(slot, 'timeout');
      announce({ type: 'end' });
    }
    return events;
  }

  /** Within a lap of the next gate on record, whatever the driver says. */
  #distanceM(slot: number): number {
    const gateM = nextGateM(this.#course, this.board, slot);
    const reportedM = Math.min(this.#distancesM.get(slot) ?? 0, gateM);
    return Math.floor(Math.max(reportedM, gateM - this.#course.track.lengthM));
  }
}

/** The room's end of a peer-to-peer race. It is driven just as an `Authority` is. */
export class RaceCoordinator extends Coordinator<EventPayload> {
  readonly #referee: RaceReferee;

  /** `nowMs` is tick 0. */
  constructor(setup: RaceSetup, nowMs: number) {
    const referee = new RaceReferee(setup);
    super(referee, { match: setup.heat, nowMs, players: setup.entrants.length });
    this.#referee = referee;
  }

  get board(): Scoreboard {
    return this.#referee.board;
  }

  /** Slots from first place to last. */
  order(): number[] {
    return this.#referee.order();
  }
}
