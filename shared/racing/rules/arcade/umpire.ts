import { shotsOf } from '../../sim/input.ts';
import * as Car from '../../sim/state.ts';
import { TICKS_PER_S } from '../../sim/time.ts';
import { roundToGrid } from '../../sim/wire-grid.ts';
import type { EventPayload } from '../events.ts';
import type { Arena, Flight } from './arena.ts';
import { launchFrom, ROCKET_RELOAD_TICKS, type RocketPath, sweeps } from './rocket.ts';

const ROCKET_REACH_M = 1.8;
const DRONE_REACH_M = 1.6;
/** A hit costs about a second: enough to lose a place, not the race. */
const STUN_TICKS = (3 * TICKS_PER_S) / 4;
const SPEED_KEPT = 0.75;

/** The server's side of the arcade rules: it fires rockets, and says what they and the drones hit. */
export class Umpire {
  readonly #state: Car.SimState;
  readonly #arena: Arena;
  readonly #announce: (payload: EventPayload) => void;
  readonly #guns: { shots: number; readyTick: number }[];

  /** `announce` must apply each event to `arena`. */
  constructor(state: Car.SimState, arena: Arena, announce: (payload: EventPayload) => void) {
    this.#state = state;
    this.#arena = arena;
    this.#announce = announce;
    this.#guns = Array.from({ length: Car.carCount(state) }, () => ({ shots: 0, readyTick: 0 }));
  }

  afterTick(tick: number, isRacing: (slot: number) => boolean): void {
    this.#arena.forget(tick);
    for (const rocket of this.#arena.rockets.values()) this.#fly(rocket, tick);
    for (const drone of this.#arena.drones.values()) {
      if (drone.exploded) continue;
      const { x, y } = drone.path.at(tick);
      const slot = this.#findCar(
        (carX, carY, segment, dx, dy) =>
          sweeps(carX - x, carY - y, dx, dy, DRONE_REACH_M) && drone.path.isLevelWith(segment),
      );
      if (slot !== null) this.#hit(slot, 'drone', drone.id);
    }
    for (const [slot, gun] of this.#guns.entries()) {
      const shots = shotsOf(this.#state[slot * Car.STRIDE + Car.INPUT]);
      // A shot that comes before the reload is done waits for it: the one before may merely have arrived late.
      if (shots === gun.shots || tick < gun.readyTick) continue;
      gun.shots = shots;
      if (!isRacing(slot) || this.#state[slot * Car.STRIDE + Car.HOLD] > 0) continue;
      gun.readyTick = tick + ROCKET_RELOAD_TICKS;
      this.#announce(launchFrom(this.#state, slot, shots));
    }
  }

  #fly({ id, path }: Flight<RocketPath>, tick: number): void {
    const shooter = path.launch.slot;
    for (const drone of this.#arena.drones.values()) {
      if (drone.exploded || tick <= drone.path.startTick || !drone.path.isStruck(path, tick)) continue;
      this.#announce({ type: 'score', slot: shooter, rocket: id, drone: drone.id });
      return;
    }
    const slot = this.#findCar((x, y, segment) => path.passes(tick, x, y, segment, ROCKET_REACH_M), shooter);
    if (slot !== null) this.#hit(slot, 'rocket', id);
  }

  /** The first solid car that `isHit` picks, given where it is and how far it came in this tick. */
  #findCar(
    isHit: (x: number, y: number, segment: number, dx: number, dy: number) => boolean,
    except = -1,
  ): number | null {
    const state = this.#state;
    for (let slot = 0; slot < this.#guns.length; slot++) {
      const car = slot * Car.STRIDE;
      if (slot === except || Car.hasFlag(state, slot, Car.GONE | Car.GHOST)) continue;
      const [dx, dy] = [state[car + Car.VX] / TICKS_PER_S, state[car + Car.VY] / TICKS_PER_S];
      if (isHit(state[car + Car.X], state[car + Car.Y], state[car + Car.SEGMENT], dx, dy)) return slot;
    }
    return null;
  }

  #hit(slot: number, by: 'rocket' | 'drone', cause: number): void {
    const car = slot * Car.STRIDE;
    this.#state[car + Car.VX] *= SPEED_KEPT;
    this.#state[car + Car.VY] *= SPEED_KEPT;
    this.#state[car + Car.STUN] = STUN_TICKS;
    roundToGrid(this.#state);
    this.#announce({ type: 'hit', slot, by, cause });
  }
}
