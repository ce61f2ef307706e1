import type { PlayerNotice, Rules, State } from '../engine/game.ts';
import { Random } from '../math/random.ts';
import { gridBots } from './bots/grid-bots.ts';
import { DroneSpawner } from './rules/arcade/spawner.ts';
import type { RaceEvent } from './rules/events.ts';
import type { Race } from './rules/race.ts';
import { type Input, markMissing } from './sim/input.ts';

/** A `Race` as the engine's `Rules`, with what is decided at random: the server's bots, and the drones. */
export class RaceRules implements Rules<RaceEvent> {
  readonly state: State;
  readonly events: readonly RaceEvent[];
  readonly bots: ReadonlyMap<number, () => Input>;
  readonly #race: Race;
  readonly #spawner: DroneSpawner | null;
  readonly #received: Int32Array;

  constructor(race: Race, seed: number, botSkill = 0.5) {
    const random = new Random(seed);
    this.state = race.state;
    this.events = race.board.log;
    this.bots = gridBots(race, botSkill, random);
    this.#race = race;
    this.#spawner = race.setup.rules === 'arcade' ? new DroneSpawner(random.seed()) : null;
    this.#received = new Int32Array(race.setup.entrants.length);
  }

  advance(inputs: Int32Array, inputAges: Int32Array): void {
    const spawn = this.#spawner?.next(this.#race);
    if (spawn) this.#race.intervene(spawn);
    this.#race.advance(markMissing(inputs, inputAges, this.#received));
  }

  notify(slot: number, notice: PlayerNotice): void {
    const race = this.#race;
    const { type } = notice;
    if (type === 'disconnect' || type === 'reconnect') race.intervene({ type, slot });
    // In a timed session a car that is out may come back, so its lag and away flags are kept up to date.
    else if (race.board.scores[slot].status !== 'racing' && !race.setup.timed) return;
    else if (notice.type === 'lag' || notice.type === 'away') race.intervene({ ...notice, slot });
    else race.intervene({ type: 'retire', slot, reason: type === 'leave' ? 'disconnected' : 'surrendered' });
  }
}
