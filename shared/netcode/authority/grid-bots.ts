import type { Random } from '../../math/random.ts';
import { clamp } from '../../math/scalar.ts';
import { BotDriver } from '../../racing/bots/driver.ts';
import { Gunner } from '../../racing/bots/gunner.ts';
import type { Race } from '../../racing/rules/race.ts';
import { withShots } from '../../racing/sim/input.ts';
import { createPose, type Pose, readPose } from '../../racing/sim/pose.ts';
import type { InputQueue } from './input-queue.ts';

/** Bots decide this far ahead, as a player's inputs arrive early, so that snapshots can tell of their next moves. */
const LEAD_TICKS = 3;
const SKILL_SPREAD = 0.2;

/** The server's own drivers. They use the same queues as players, and see no more than poses. */
export class GridBots {
  readonly #race: Race;
  readonly #poses: Pose[];
  readonly #bots: { slot: number; driver: BotDriver; gunner: Gunner | null }[];

  constructor(race: Race, skill: number, random: Random) {
    const { entrants, rules } = race.setup;
    this.#race = race;
    this.#poses = entrants.map(createPose);
    this.#bots = [...entrants.keys()]
      .filter((slot) => entrants[slot].bot)
      .map((slot) => ({
        slot,
        driver: new BotDriver(race.track, {
          seed: random.seed(),
          skill: clamp(skill + random.between(-SKILL_SPREAD, SKILL_SPREAD), 0, 1),
        }),
        gunner: rules === 'arcade' ? new Gunner() : null,
      }));
  }

  drive(queues: readonly InputQueue[]): void {
    if (this.#bots.length === 0) return;
    const { state, tick, arena } = this.#race;
    const poses = this.#poses;
    for (const [slot, pose] of poses.entries()) readPose(state, slot, pose);
    const drones = [...arena.drones.values()].map(({ path }) => path.at(tick));
    for (const { slot, driver, gunner } of this.#bots) {
      const shots = gunner?.aim(poses, slot, drones) ?? 0;
      queues[slot].put(tick + LEAD_TICKS, withShots(driver.drive(poses, slot), shots));
    }
  }
}
