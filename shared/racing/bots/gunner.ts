import { cos, sin } from '../../math/trig.ts';
import { ROCKET_RELOAD_TICKS } from '../rules/arcade/rocket.ts';
import type { Pose } from '../sim/pose.ts';
import { GHOST, GONE } from '../sim/state.ts';

const DRONE_RANGE_M = 130;
/** Further off, a car has left the line of fire before the rocket gets there. */
const CAR_RANGE_M = 45;
const AIM_M = 1.5;
/** Bots shoot at cars only after this long with nothing better to do, or a race would be all stuns. */
const CAR_SHOT_AFTER_TICKS = 5 * ROCKET_RELOAD_TICKS;

/** Decides when a bot fires a rocket. */
export class Gunner {
  #shots = 0;
  #ticksSinceShot = 0;

  /** Call it once a tick. Returns the shot counter for the input. */
  aim(cars: readonly Pose[], slot: number, drones: Iterable<{ x: number; y: number }>): number {
    if (++this.#ticksSinceShot <= ROCKET_RELOAD_TICKS) return this.#shots;
    const own = cars[slot];
    const [forwardX, forwardY] = [cos(own.headingRad), sin(own.headingRad)];
    const isLinedUp = ({ x, y }: { x: number; y: number }, rangeM: number) => {
      const aheadM = (x - own.x) * forwardX + (y - own.y) * forwardY;
      return aheadM > 0 && aheadM < rangeM && Math.abs((y - own.y) * forwardX - (x - own.x) * forwardY) < AIM_M;
    };
    const isTarget = (car: Pose) => (car.flags & (GONE | GHOST)) === 0 && isLinedUp(car, CAR_RANGE_M);
    const atDrone = [...drones].some((drone) => isLinedUp(drone, DRONE_RANGE_M));
    if (atDrone || (this.#ticksSinceShot > CAR_SHOT_AFTER_TICKS && cars.some(isTarget))) {
      this.#shots++;
      this.#ticksSinceShot = 0;
    }
    return this.#shots;
  }
}
