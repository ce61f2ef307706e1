import type { Baseline } from '../protocol/car-delta.ts';

/** Two seconds. Over a longer round trip, snapshots go whole. */
const BASELINE_TICKS = 128;

/** Recent states that a snapshot may be coded against. The server has one store, and each client has one. */
export class Baselines {
  readonly #ring: (Baseline | undefined)[] = new Array(BASELINE_TICKS);

  add(baseline: Baseline): void {
    this.#ring[baseline.tick % BASELINE_TICKS] = baseline;
  }

  readonly at = (tick: number): Baseline | null => {
    const baseline = this.#ring[tick % BASELINE_TICKS];
    return baseline?.tick === tick ? baseline : null;
  };
}
