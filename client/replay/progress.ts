import { lerp } from '../../shared/math/scalar.ts';
import type { ReplayPlayer } from '../../shared/racing/replay/replay-player.ts';
import { raceDistanceM } from '../../shared/racing/rules/places.ts';

/** Gaps are shown to a tenth of a second, and a car's speed changes little in this time. */
const SAMPLE_MS = 250;
/** A race of over 20 minutes is sampled less often, so that it opens as quickly. */
const MAX_SAMPLES = 5000;

/** When each car first reached each point of a race, so that gaps are known at any moment without playing up to it. */
export class RaceProgress {
  readonly #stepMs: number;
  /** By slot, the furthest that the car had come at each sample. */
  readonly #distancesM: number[][];

  /** It moves the player, so call it before asking for the frame to show. */
  constructor(player: ReplayPlayer) {
    this.#stepMs = Math.max(SAMPLE_MS, player.endMs / MAX_SAMPLES);
    this.#distancesM = player.replay.setup.entrants.map(() => []);
    for (let timeMs = 0; timeMs < player.endMs + this.#stepMs; timeMs += this.#stepMs) {
      const { cars } = player.frame(timeMs);
      for (const [slot, reachedM] of this.#distancesM.entries()) {
        const distanceM = raceDistanceM(player.board, player.track, cars[slot], slot);
        reachedM.push(Math.max(distanceM, reachedM.at(-1) ?? -Infinity));
      }
    }
  }

  /** The race time at which the car passed this point. Null if it started beyond it, or never got there. */
  passedAtMs(slot: number, distanceM: number): number | null {
    const reachedM = this.#distancesM[slot];
    const after = reachedM.findIndex((sampleM) => sampleM >= distanceM);
    if (after <= 0) return null;
    const share = (distanceM - reachedM[after - 1]) / (reachedM[after] - reachedM[after - 1]);
    return lerp(after - 1, after, share) * this.#stepMs;
  }
}
