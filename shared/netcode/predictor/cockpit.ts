import type { ArcadeView } from '../../racing/arcade-view.ts';
import type { Driver, RaceClient } from '../../racing/race-client.ts';
import { ROCKET_RELOAD_TICKS } from '../../racing/rules/arcade/rocket.ts';
import { type Input, shotsOf, withShots } from '../../racing/sim/input.ts';
import { createPose, type Pose } from '../../racing/sim/pose.ts';
import { HOLD, INPUT, STRIDE } from '../../racing/sim/state.ts';
import type { InputStream } from './input-stream.ts';
import type { Picture } from './picture.ts';

/**
 * Shows a driver the race and takes an input for each tick. The shot counter on the wire is its own: it passes on
 * only the shots that the server will fire, and carries on from the server's count after a reload.
 */
export class Cockpit {
  readonly #client: RaceClient;
  readonly #slot: number;
  readonly #driver: Driver;
  readonly #inputs: InputStream;
  readonly #arcade: ArcadeView;
  readonly #poses: Pose[];
  #shots: { wanted: number; sent: number } | null = null;
  #readyTick = 0;

  constructor(client: RaceClient, slot: number, driver: Driver, inputs: InputStream, arcade: ArcadeView) {
    this.#client = client;
    this.#slot = slot;
    this.#driver = driver;
    this.#inputs = inputs;
    this.#arcade = arcade;
    this.#poses = client.setup.entrants.map(createPose);
  }

  /** Returns whether any tick was due. */
  drive(picture: Picture, nowMs: number): boolean {
    const { setup, view, taps, board } = this.#client;
    const { prediction } = picture;
    const slot = this.#slot;
    let drove = false;
    for (let due = this.#inputs.due(nowMs); due; due = this.#inputs.due(nowMs)) {
      drove = true;
      if (view.prediction) prediction.runTo(due.tick);
      const timeMs = picture.draw(nowMs, this.#poses);
      const wanted = this.#driver(
        due.atMs,
        this.#poses,
        slot,
        setup.rules === 'arcade' ? this.#arcade.drones(timeMs) : [],
      );

      this.#shots ??= { wanted: shotsOf(wanted), sent: shotsOf(prediction.snapshot.cars[slot * STRIDE + INPUT]) };
      const isFree = prediction.state[slot * STRIDE + HOLD] === 0 && board.scores[slot].status === 'racing';
      const fires =
        setup.rules === 'arcade' && isFree && due.tick >= this.#readyTick && shotsOf(wanted) !== this.#shots.wanted;
      const input: Input = withShots(wanted, this.#shots.sent + (fires ? 1 : 0));
      this.#shots.wanted = shotsOf(wanted);
      this.#shots.sent = shotsOf(input);
      this.#inputs.add(input, due.atMs);
      taps.sampled?.(due.tick, input, due.atMs);

      if (fires) this.#readyTick = due.tick + ROCKET_RELOAD_TICKS;
      if (fires && view.prediction) {
        prediction.runTo(due.tick + 1);
        this.#arcade.launch(prediction.state, slot, shotsOf(input), prediction.tick);
      }
    }
    return drove;
  }
}
