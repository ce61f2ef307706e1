import { ROCKET_RELOAD_TICKS } from './rules/arcade/rocket.ts';
import { type Input, shotsOf, withShots } from './sim/input.ts';

/**
 * Keeps the shot counter that goes on the wire. It passes on only the shots that the server will fire, so that each
 * can be shown at once, and it carries on from the server's count after a reload.
 */
export class Trigger {
  /** The last shot fired. The caller clears it once it has shown the rocket. */
  unshown: { tick: number; shot: number } | null = null;
  #shots: { wanted: number; sent: number } | null = null;
  #readyTick = 0;

  /** `lastInput` is the one that the car is running on. */
  filter(wanted: Input, tick: number, lastInput: Input, mayFire: boolean): Input {
    this.#shots ??= { wanted: shotsOf(wanted), sent: shotsOf(lastInput) };
    const fires = mayFire && tick >= this.#readyTick && shotsOf(wanted) !== this.#shots.wanted;
    const input = withShots(wanted, this.#shots.sent + (fires ? 1 : 0));
    this.#shots.wanted = shotsOf(wanted);
    this.#shots.sent = shotsOf(input);
    if (fires) {
      this.#readyTick = tick + ROCKET_RELOAD_TICKS;
      this.unshown = { tick, shot: shotsOf(input) };
    }
    return input;
  }
}
