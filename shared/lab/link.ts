import { Random } from '../math/random.ts';
import { exp, log } from '../math/trig.ts';
import { Bottleneck, type BottleneckSpec } from './bottleneck.ts';

/** One direction of one stretch of network. It is read at every packet, so it may be changed during a race. */
export interface LinkSpec extends BottleneckSpec {
  /** The mean, whatever the jitter. */
  delayMs: number;
  /** Uniform, either side of the delay. */
  jitterMs: number;
  /** In place of `jitterMs`: measured differences from the mean delay, least first. Each packet draws one. */
  jitterSamplesMs: readonly number[] | null;
  /** The share of the time for which the link is dead. */
  lossPct: number;
  /** How long it stays dead, on average. */
  burstMs: number;
  duplicatePct: number;
  /** Packets held back for long enough to be overtaken. */
  reorderPct: number;
}

export const PERFECT_LINK: Readonly<LinkSpec> = {
  delayMs: 0,
  jitterMs: 0,
  jitterSamplesMs: null,
  lossPct: 0,
  burstMs: 50,
  duplicatePct: 0,
  reorderPct: 0,
  kbps: null,
  trace: null,
  queueBytes: 32_000,
};

/** Longer than the gap between two snapshots. */
const HELD_BACK_MS = 40;
const DUPLICATE_LAG_MS = 5;
/** Packets reach a link slightly out of order, so its recent past is kept. */
const INTERVALS_KEPT = 256;
/** Of a burst's length. It keeps the intervals from shrinking to nothing as the loss nears 100%. */
const MIN_INTERVAL_SHARE = 0.05;

/** How far ahead of the mean delay a link's jitter can put a packet. */
export function earliestMs({ jitterMs, jitterSamplesMs }: LinkSpec): number {
  return jitterSamplesMs ? -jitterSamplesMs[0] : jitterMs;
}

/**
 * One packet's delay, for a `draw` from 0 to 1. Where the jitter exceeds the delay, the draws crowd towards zero and
 * keep their mean. Cutting them off at zero would make a short path longer than was asked for.
 */
function drawDelayMs(spec: LinkSpec, meanMs: number, draw: number): number {
  const { jitterMs, jitterSamplesMs: samplesMs } = spec;
  if (meanMs <= 0) return 0;
  if (samplesMs) {
    const scale = meanMs / Math.max(earliestMs(spec), meanMs);
    return Math.max(meanMs + scale * samplesMs[Math.floor(draw * samplesMs.length)], 0);
  }
  if (jitterMs <= meanMs) return meanMs + (2 * jitterMs * draw - jitterMs);
  return (meanMs + jitterMs) * exp((jitterMs / meanMs) * log(draw));
}

/**
 * A link's losses and jitter depend on its seed and the time alone, never on how many packets cross it. So every
 * arm of a comparison meets the same bad moments, however much it sends.
 */
export class Link {
  readonly spec: LinkSpec;
  readonly #seed: number;
  readonly #random: Random;
  readonly #bottleneck: Bottleneck;
  /** Time is cut into intervals of random length. One is dead if its draw is under the loss rate. */
  readonly #intervals = [{ untilMs: 0, draw: 1 }];

  constructor(spec: LinkSpec, seed: number) {
    this.spec = spec;
    this.#seed = seed;
    this.#random = new Random(seed);
    this.#bottleneck = new Bottleneck(spec, this.#random.next());
  }

  /** Whether packets must be offered in the order of time. */
  get hasQueue(): boolean {
    return this.spec.kbps !== null || this.spec.trace !== null;
  }

  /** Calls `arrive` with the arrival time of each copy that gets through. */
  cross(bytes: number, atMs: number, arrive: (atMs: number) => void, delayMs = this.spec.delayMs): void {
    const { reorderPct, duplicatePct } = this.spec;
    const leftAtMs = this.hasQueue ? this.#bottleneck.pass(bytes, atMs) : atMs;
    if (leftAtMs === null || this.#isDead(leftAtMs)) return;
    const chance = new Random(this.#seed + Math.floor(leftAtMs));
    const jitteredMs = drawDelayMs(this.spec, delayMs, chance.next());
    const arrivalMs = leftAtMs + jitteredMs + (chance.chance(reorderPct / 100) ? HELD_BACK_MS : 0);
    arrive(arrivalMs);
    if (chance.chance(duplicatePct / 100)) arrive(arrivalMs + chance.between(0, DUPLICATE_LAG_MS));
  }

  #isDead(atMs: number): boolean {
    const loss = this.spec.lossPct / 100;
    if (loss <= 0 || loss >= 1) return loss >= 1;
    const intervals = this.#intervals;
    // Dead intervals in a row make one burst, so each is shorter than the mean burst.
    const meanMs = this.spec.burstMs * Math.max(1 - loss, MIN_INTERVAL_SHARE);
    while (intervals[intervals.length - 1].untilMs <= atMs) {
      const untilMs = intervals[intervals.length - 1].untilMs - meanMs * log(1 - this.#random.next());
      if (intervals.push({ untilMs, draw: this.#random.next() }) > 2 * INTERVALS_KEPT)
        intervals.splice(0, INTERVALS_KEPT);
    }
    let index = intervals.length - 1;
    while (index > 0 && intervals[index - 1].untilMs > atMs) index--;
    return intervals[index].draw < loss;
  }
}
