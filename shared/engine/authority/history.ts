import type { Input } from '../../protocol/input-run.ts';
import {
  type Baseline,
  firstNewTick,
  type Intervention,
  MAX_INTERVENTIONS,
  type SnapshotBody,
} from '../../protocol/snapshot.ts';
import type { Game, Rules } from '../game.ts';
import type { Layout } from '../layout.ts';
import { type Checkpoint, Simulation } from '../simulation.ts';

/** A client with an older baseline is sent the state, which by then costs fewer bytes than the inputs, and no CPU. */
const KEPT_TICKS = 32;

/** The true game, and its last few ticks in the form from which a client computes them: inputs and interventions. */
export class History {
  readonly truth: Simulation;
  /** Runs what a client would, so that whatever else the rules do shows up as a difference. */
  readonly #client: Simulation | null;
  readonly #layout: Layout;
  /** By player, and by tick modulo `KEPT_TICKS`. */
  readonly #inputs: Int32Array[];
  #interventions: Intervention[] = [];
  /** For the current tick. Clients with like round trips have the same baseline, and so share a body. */
  readonly #bodies = new Map<Baseline, SnapshotBody | null>();

  constructor(game: Game<unknown>, layout: Layout, rules: Rules<unknown> | undefined) {
    this.#layout = layout;
    this.truth = new Simulation(game, layout, rules);
    this.#client = rules ? new Simulation(game, layout) : null;
    this.#client?.restore(this.truth.save());
    this.#inputs = Array.from({ length: layout.players }, () => new Int32Array(KEPT_TICKS));
  }

  /** Runs one tick. `take` is asked once for each player's input, and may answer `NO_INPUT`. */
  step(take: (player: number) => Input): void {
    const index = this.truth.tick % KEPT_TICKS;
    for (let player = 0; player < this.#inputs.length; player++) this.#inputs[player][index] = take(player);
    this.#bodies.clear();
    this.truth.step(this.#inputAt);
    if (!this.#client) return;
    this.#client.step(this.#inputAt);
    this.#noteInterventions(this.#client);
  }

  /** The state as the last tick left it. What the rules have done to it since then belongs to the next tick. */
  latest(): Checkpoint {
    return (this.#client ?? this.truth).save();
  }

  /** What takes a client from `baseline` to `latest`, which is the current tick. Null if state would serve better. */
  since(baseline: Baseline, latest: Baseline): SnapshotBody | null {
    if (!this.#bodies.has(baseline)) this.#bodies.set(baseline, this.#bodyOf(baseline, latest));
    return this.#bodies.get(baseline) ?? null;
  }

  #bodyOf(baseline: Baseline, latest: Baseline): SnapshotBody | null {
    const interventions = this.#interventions.filter(({ tick }) => tick > baseline.tick);
    if (latest.tick - baseline.tick > KEPT_TICKS || interventions.length > MAX_INTERVENTIONS) return null;
    const newInputs = latest.pendingInputs.map((pending, player) => {
      const fromTick = firstNewTick(baseline, player);
      const inputs = new Array<Input>(firstNewTick(latest, player) - fromTick);
      for (let i = 0, tick = fromTick; i < inputs.length; i++, tick++) {
        inputs[i] = tick < latest.tick ? this.#inputAt(player, tick) : pending[tick - latest.tick];
      }
      return inputs;
    });
    return { type: 'inputs', newInputs, interventions };
  }

  readonly #inputAt = (player: number, tick: number): Input => this.#inputs[player][tick % KEPT_TICKS];

  #noteInterventions(client: Simulation): void {
    const { state, tick } = this.truth;
    if (this.#interventions[0]?.tick <= tick - KEPT_TICKS) {
      this.#interventions = this.#interventions.filter((old) => old.tick > tick - KEPT_TICKS);
    }
    for (let field = 0; field < state.length; field++) {
      if (state[field] === client.state[field]) continue;
      client.state[field] = state[field];
      this.#interventions.push({ tick, field, value: Math.round(state[field] / this.#layout.fields[field].unit) });
    }
  }
}
