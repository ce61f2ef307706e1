import type { Frame } from '../../engine/game.ts';
import type { Owner } from '../../engine/topologies/peer/peer-rules.ts';
import { length } from '../../math/scalar.ts';
import { encodeTelemetry } from '../../protocol/telemetry.ts';
import { readCars } from '../frame.ts';
import { BoardFollower } from '../rules/board-follower.ts';
import type { EventPayload, RaceEvent } from '../rules/events.ts';
import { overlap } from '../rules/footprint.ts';
import { ghostNudge } from '../rules/nudge.ts';
import { isLapSpoiled, type Scoreboard } from '../rules/scoreboard.ts';
import type { Course, RaceSetup } from '../rules/setup.ts';
import { Steward } from '../rules/steward.ts';
import { CAR } from '../sim/car.ts';
import { type Input, NO_INPUT } from '../sim/input.ts';
import { createGrid } from '../sim/placement.ts';
import { createPose, type Pose, readPose } from '../sim/pose.ts';
import * as Car from '../sim/state.ts';
import { advanceTick, type SimObserver } from '../sim/step.ts';
import { STEPS_PER_TICK, TICK_MS, TICKS_PER_S } from '../sim/time.ts';
import type { OnTouch } from '../touches.ts';
import type { Track } from '../track/track.ts';
import { telemetryOf } from './car-telemetry.ts';

/** The one car that a peer simulates. Opponents are in its state only as drawn, to give it a slipstream. */
export class OwnCar implements Owner<RaceEvent> {
  readonly state: Car.SimState;
  readonly #slot: number;
  readonly #steward: Steward;
  readonly #setup: RaceSetup;
  readonly #track: Track;
  readonly #onTouch: OnTouch | undefined;
  readonly #boards: BoardFollower;
  readonly #inputs: Int32Array;
  readonly #drawn: Pose[];
  readonly #pose = createPose();
  readonly #nudge = { dvx: 0, dvy: 0 };
  readonly #observer: SimObserver = {
    stepped: (step) => {
      this.state[this.#slot * Car.STRIDE + Car.VX] += this.#nudge.dvx / STEPS_PER_TICK;
      this.state[this.#slot * Car.STRIDE + Car.VY] += this.#nudge.dvy / STEPS_PER_TICK;
      this.#steward.afterStep(this.#tick, step);
    },
    touched: (...touch) => this.#onTouch?.(this.#tick, ...touch),
  };
  #touching = false;
  #tick = 0;

  constructor({ setup, track }: Course, slot: number, announce: (payload: EventPayload) => void, onTouch?: OnTouch) {
    const state = createGrid(track, setup.entrants.length, setup.startTick);
    this.state = state;
    this.#slot = slot;
    this.#setup = setup;
    this.#track = track;
    this.#onTouch = onTouch;
    this.#boards = new BoardFollower(setup);
    this.#inputs = new Int32Array(setup.entrants.length).fill(NO_INPUT);
    this.#drawn = setup.entrants.map(createPose);
    this.#steward = new Steward({ setup, track, state, announce, isClear: () => !this.#touching }, slot);
  }

  get progress(): number | null {
    return this.#tick > this.#setup.startTick ? Math.floor(this.#steward.progress.distanceM) : null;
  }

  /** After a reload, the gates come from the room's log, and the place between them from where the car was last seen. */
  resume(tick: number, distanceM: number | null, events: readonly RaceEvent[]): void {
    const score = this.#boards.boardOf(events).scores[this.#slot];
    const { splitsMs, status } = score;
    this.#steward.lapSpoiled = isLapSpoiled(score);
    if (tick > this.#setup.startTick) this.#steward.resume(splitsMs.length, distanceM, tick);
    if (status !== 'racing') this.#steward.withdraw();
  }

  /** A car that has left the grid starts again from rest. */
  skipTo(tick: number): void {
    const { startTick } = this.#setup;
    const onGrid = this.#tick <= startTick && this.#steward.progress.distanceM < 0;
    this.#tick = tick;
    if (onGrid) this.state[this.#slot * Car.STRIDE + Car.HOLD] = Math.max(startTick - tick, 0);
    else if (!this.#isGone()) this.#steward.putBack(tick);
  }

  step(input: Input, tick: number, screen: Frame<RaceEvent>): void {
    const board = this.#boards.boardOf(screen.events);
    this.#tick = tick;
    this.#withdrawIfRetired(board);
    this.#collideWith(readCars(screen, board, this.#drawn));
    this.#inputs[this.#slot] = input;
    advanceTick(this.state, this.#track, this.#inputs, this.#observer);
    this.#steward.afterTick(++this.#tick);
  }

  telemetry(tick: number, previous: Car.SimState): ((sequence: number) => Uint8Array) | null {
    if (this.#isGone()) return null;
    const { vx, vy } = readPose(previous, this.#slot, this.#pose);
    const pose = readPose(this.state, this.#slot, this.#pose);
    const gainMps2 = (length(pose.vx, pose.vy) - length(vx, vy)) * TICKS_PER_S;
    const telemetry = telemetryOf(this.#track, pose, gainMps2, {
      sequence: 0,
      timeMs: tick * TICK_MS,
      slot: this.#slot,
    });
    return (sequence) => encodeTelemetry({ ...telemetry, sequence });
  }

  surrender(): void {
    this.#steward.retire('surrendered');
  }

  #isGone(): boolean {
    return Car.hasFlag(this.state, this.#slot, Car.GONE);
  }

  /** The room may retire a car too. */
  #withdrawIfRetired({ scores }: Scoreboard): void {
    const { status } = scores[this.#slot];
    if (status !== 'racing' && status !== 'finished') this.#steward.withdraw();
  }

  #collideWith(drawn: readonly Pose[]): void {
    const own = readPose(this.state, this.#slot, this.#pose);
    this.#nudge.dvx = 0;
    this.#nudge.dvy = 0;
    this.#touching = false;
    for (const [slot, other] of drawn.entries()) {
      if (slot === this.#slot) continue;
      const isSolid = (other.flags & (Car.GONE | Car.GHOST)) === 0;
      this.#placePhantom(slot, other, isSolid);
      const contact = isSolid && overlap(this.#track, own, other);
      if (!contact) continue;
      this.#touching = true;
      // A car that is held on the grid stays there, whatever a peer says of its own.
      const isFree = this.#tick >= this.#setup.startTick && (own.flags & (Car.GONE | Car.GHOST)) === 0;
      const nudge = isFree && ghostNudge(own, other, contact);
      if (!nudge) continue;
      this.#nudge.dvx += nudge.dvx;
      this.#nudge.dvy += nudge.dvy;
      const [x, y] = [(own.x + other.x) / 2, (own.y + other.y) / 2];
      this.#steward.noteContact(this.#tick, x, y);
      this.#onTouch?.(this.#tick, this.#slot, slot, x, y, CAR.massKg * length(nudge.dvx, nudge.dvy));
    }
  }

  #placePhantom(slot: number, pose: Pose, isSolid: boolean): void {
    const state = this.state;
    const car = slot * Car.STRIDE;
    state[car + Car.X] = pose.x;
    state[car + Car.Y] = pose.y;
    state[car + Car.VX] = pose.vx;
    state[car + Car.VY] = pose.vy;
    state[car + Car.HEADING] = pose.headingRad;
    state[car + Car.SEGMENT] = pose.segment;
    state[car + Car.FLAGS] = isSolid ? Car.PHANTOM : Car.GONE;
  }
}
