import { RttEstimator } from './rtt-estimator.ts';
import { Slew } from './slew.ts';

/** Enough for the quickest trip each way to be near the path's floor; few enough that drift stays under 1 ms. */
const PROBES_KEPT = 128;
/** Two ordinary crystals drift apart by less than this share of the time that passes. */
const MAX_DRIFT = 100e-6;
/** Some browsers round their clocks to this. */
const RESOLUTION_MS = 1;
const SLEW_RATE = 0.02;
/** Further out than this, a slow clock jumps ahead, and a fast one runs at half speed. */
const FAR_MS = 100;
const FAR_RATE = 0.5;
/** After this long with no probe, the rolling average of `hint`s stands in. */
const STALE_MS = 10_000;
const HINT_WEIGHT = 0.05;

/**
 * Follows a remote clock from four-timestamp probes.
 *
 * No packet arrives before it was sent, so each probe bounds the offset from both sides. The estimate is the middle
 * of what all recent probes allow: only the quickest trip in each direction counts, and a delayed probe drops out by
 * itself. Half of a link's asymmetry remains, as it must.
 */
export class ClockSync {
  readonly #bounds: { lowMs: number; highMs: number; atMs: number }[] = [];
  readonly #rtt = new RttEstimator();
  readonly #slew = new Slew();
  #known = false;
  #probedAtMs = Number.NEGATIVE_INFINITY;
  #hintedMs: number | null = null;

  /** The median of the last few probes. Null until there is one. */
  get rttMs(): number | null {
    return this.#rtt.rttMs;
  }

  /** The remote time. It never runs backwards. Null until the first probe or hint. */
  timeMs(nowMs: number): number | null {
    return this.#known ? nowMs + this.#slew.offsetMs(nowMs) : null;
  }

  /** The first and last times are on the local clock, and the two between them on the remote one. */
  addProbe(sentAtMs: number, arrivedAtMs: number, repliedAtMs: number, nowMs: number): void {
    const probe = { lowMs: repliedAtMs - nowMs, highMs: arrivedAtMs - sentAtMs, atMs: nowMs };
    this.#rtt.add(probe.highMs - probe.lowMs, nowMs);
    this.#probedAtMs = nowMs;
    if (this.#bounds.unshift(probe) > PROBES_KEPT) this.#bounds.pop();

    let { lowMs, highMs } = probe;
    for (const [age, older] of this.#bounds.entries()) {
      // On a short path, drift and rounding alone make the bounds cross. Their middle is still the best estimate.
      const slackMs = RESOLUTION_MS + MAX_DRIFT * (nowMs - older.atMs);
      if (age > 0 && (older.lowMs > highMs + slackMs || older.highMs < lowMs - slackMs)) {
        // One of the clocks has stepped since: this probe and all before it are out of date.
        this.#bounds.length = age;
        break;
      }
      lowMs = Math.max(lowMs, older.lowMs);
      highMs = Math.min(highMs, older.highMs);
    }
    this.#follow((lowMs + highMs) / 2, nowMs);
  }

  /** Some other packet left at `remoteMs`, and is thought to have spent half of `rttMs` on its way. */
  hint(remoteMs: number, rttMs: number, nowMs: number): void {
    const offsetMs = remoteMs + rttMs / 2 - nowMs;
    this.#hintedMs = this.#hintedMs === null ? offsetMs : this.#hintedMs + (offsetMs - this.#hintedMs) * HINT_WEIGHT;
    if (nowMs - this.#probedAtMs > STALE_MS) this.#follow(this.#hintedMs, nowMs);
  }

  #follow(offsetMs: number, nowMs: number): void {
    const behindMs = offsetMs - this.#slew.offsetMs(nowMs);
    if (!this.#known || behindMs > FAR_MS) this.#slew.jump(offsetMs);
    else this.#slew.steer(offsetMs, behindMs < -FAR_MS ? FAR_RATE : SLEW_RATE, nowMs);
    this.#known = true;
  }
}
