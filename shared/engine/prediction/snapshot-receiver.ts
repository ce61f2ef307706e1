import { type Baseline, decodeSnapshot, MAX_BASELINE_TICKS, type Snapshot } from '../../protocol/snapshot.ts';
import type { Game } from '../game.ts';
import type { Layout } from '../layout.ts';
import { checksumOf, Simulation } from '../simulation.ts';

/**
 * A second mismatch within this of the last repair means that the step is not deterministic here. The client then asks
 * for state for this long, and for twice as long after each relapse.
 */
const RELAPSE_MS = 5000;

/** Turns snapshots into true states: computes each from its inputs, checks it, and asks for a repair if it is wrong. */
export class SnapshotReceiver {
  /** Checksums that did not match. */
  desyncs = 0;
  readonly #layout: Layout;
  readonly #simulation: Simulation;
  readonly #baselines: (Baseline | undefined)[] = new Array(MAX_BASELINE_TICKS + 1);
  #newest: Baseline | null = null;
  /** What the next input packet says. With no `ack`, the server sends the state whole. */
  #ack: { sequence: number; receivedAtMs: number } | null = null;
  #needsRepair = false;
  #stateUntilMs = Number.NEGATIVE_INFINITY;
  #backoffMs = 0;

  constructor(game: Game<unknown>, layout: Layout) {
    this.#layout = layout;
    this.#simulation = new Simulation(game, layout);
  }

  /** Null if it is malformed, or coded against a state that is no longer kept. */
  decode(bytes: Uint8Array): Snapshot | null {
    return decodeSnapshot(this.#layout, bytes, (tick) => {
      const baseline = this.#baselines[tick % this.#baselines.length];
      return baseline?.tick === tick ? baseline : null;
    });
  }

  /** Takes a snapshot that is newer than the last. Returns its state, or null if that is not what the server has. */
  apply(snapshot: Snapshot, nowMs: number): Baseline | null {
    const { tick, sequence, body } = snapshot;
    const truth = { tick, ...this.#resolve(snapshot) };
    if (checksumOf(truth.wire) !== snapshot.checksum) {
      this.#noteDesync(nowMs);
      // A state that comes out wrong was coded against a baseline that is wrong.
      if (body.type === 'state') this.#ack = null;
      return null;
    }
    if (body.type === 'state') this.#needsRepair = false;
    this.#baselines[tick % this.#baselines.length] = truth;
    this.#newest = truth;
    this.#ack = { sequence, receivedAtMs: nowMs };
    return truth;
  }

  feedback(nowMs: number): { ack: { sequence: number; heldMs: number } | null; wantsState: boolean } {
    const ack = this.#ack && { sequence: this.#ack.sequence, heldMs: Math.max(nowMs - this.#ack.receivedAtMs, 0) };
    return { ack, wantsState: this.#needsRepair || nowMs < this.#stateUntilMs };
  }

  #resolve({ tick, baseline, body }: Snapshot): Omit<Baseline, 'tick'> {
    if (body.type === 'state') return { wire: body.wire, pendingInputs: body.pendingInputs };
    if (!baseline) throw new TypeError('A snapshot of inputs needs a baseline');
    const simulation = this.#simulation;
    const inputs = baseline.pendingInputs.map((known, player) => known.concat(body.newInputs[player]));
    // The newest state is nearer than the baseline, and was checked just as well, so only the new ticks are run.
    simulation.restore(this.#newest && this.#newest.tick > baseline.tick ? this.#newest : baseline);
    while (simulation.tick < tick) {
      simulation.step((player, at) => inputs[player][at - baseline.tick]);
      for (const { tick: at, field, value } of body.interventions) {
        if (at === simulation.tick) simulation.state[field] = value * this.#layout.fields[field].unit;
      }
    }
    return { wire: simulation.save().wire, pendingInputs: inputs.map((all) => all.slice(tick - baseline.tick)) };
  }

  #noteDesync(nowMs: number): void {
    if (this.#needsRepair) return;
    this.desyncs++;
    this.#needsRepair = true;
    this.#backoffMs = nowMs - this.#stateUntilMs < RELAPSE_MS ? Math.max(2 * this.#backoffMs, RELAPSE_MS) : 0;
    this.#stateUntilMs = nowMs + this.#backoffMs;
  }
}
