import type { Input } from '../../../protocol/input-run.ts';
import type { Game, State } from '../../game.ts';
import type { Layout } from '../../layout.ts';
import { type Checkpoint, checksumOf, Simulation } from '../../simulation.ts';

const CHECKSUM_EVERY_TICKS = 30;

/** The true game on one rollback peer: every player's inputs, and the state as far as all of them are known. */
export class ConfirmedGame<Event> {
  /** By player and tick, with no gaps. */
  readonly inputs: Input[][];
  readonly events: readonly Event[];
  /** Checksums of other peers that differed from this one's. */
  desyncs = 0;
  #latest: Checkpoint;
  readonly #simulation: Simulation;
  /** One for every `CHECKSUM_EVERY_TICKS`, from tick 0. */
  readonly #checksums: number[];
  /** By player: the newest tick whose checksum has been compared. */
  readonly #comparedTicks: number[];

  /** The rules run only on confirmed inputs, so they are never rolled back. */
  constructor(game: Game<Event>, layout: Layout, seed: number) {
    const rules = game.rules?.create(seed);
    this.inputs = Array.from({ length: layout.players }, () => []);
    this.events = rules?.events ?? [];
    this.#simulation = new Simulation(game, layout, rules);
    this.#latest = this.#simulation.save();
    this.#checksums = [checksumOf(this.#latest.wire)];
    this.#comparedTicks = this.inputs.map(() => -1);
  }

  get latest(): Checkpoint {
    return this.#latest;
  }

  get newestChecksum(): { tick: number; checksum: number } {
    const index = this.#checksums.length - 1;
    return { tick: index * CHECKSUM_EVERY_TICKS, checksum: this.#checksums[index] };
  }

  /** Runs one tick if every input for it is known, and returns the new state. */
  step(): State | null {
    const simulation = this.#simulation;
    if (this.inputs.some((inputs) => inputs.length <= simulation.tick)) return null;
    simulation.step((player, tick) => this.inputs[player][tick]);
    this.#latest = simulation.save();
    if (simulation.tick % CHECKSUM_EVERY_TICKS === 0) this.#checksums.push(checksumOf(this.#latest.wire));
    return simulation.state;
  }

  /** A checksum for a tick that is not yet confirmed here is ignored, since the other peer will repeat it. */
  compare(player: number, { tick, checksum }: { tick: number; checksum: number }): void {
    const own = this.#checksums[tick / CHECKSUM_EVERY_TICKS];
    if (own === undefined || tick <= this.#comparedTicks[player]) return;
    this.#comparedTicks[player] = tick;
    if (own !== checksum) this.desyncs++;
  }
}
