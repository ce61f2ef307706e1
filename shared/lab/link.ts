import { Random } from '../math/random.ts';
import { log } from '../math/trig.ts';
import { Bottleneck, type BottleneckSpec } from './bottleneck.ts';

/** One direction of one stretch of network. It is read at every packet, so it may be changed during a race. */
export interface LinkSpec extends BottleneckSpec {
  delayMs: number;
  /** Uniform, either side of the delay. */
  jitterMs: number;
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
const SPELLS_KEPT = 256;

/**
 * A link's fate depends on its seed and the time alone, never on how many packets cross it. So every arm of a
 * comparison meets the same bad moments, however much it sends.
 */
export class Link {
  readonly spec: LinkSpec;
  readonly #seed: number;
  readonly #random: Random;
  readonly #bottleneck: Bottleneck;
  /** Time is cut into spells of random length. A spell is dead if its luck is under the loss rate. */
  readonly #spells = [{ untilMs: 0, luck: 1 }];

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
  cross(bytes: number, atMs: number, arrive: (atMs: number) => void): void {
    const { delayMs, jitterMs, reorderPct, duplicatePct } = this.spec;
    const leftAtMs = this.hasQueue ? this.#bottleneck.pass(bytes, atMs) : atMs;
    if (leftAtMs === null || this.#isDead(leftAtMs)) return;
    const chance = new Random(this.#seed + Math.floor(leftAtMs));
    const jitteredMs = Math.max(delayMs + chance.between(-jitterMs, jitterMs), 0);
    const arrivalMs = leftAtMs + jitteredMs + (chance.chance(reorderPct / 100) ? HELD_BACK_MS : 0);
    arrive(arrivalMs);
    if (chance.chance(duplicatePct / 100)) arrive(arrivalMs + chance.between(0, DUPLICATE_LAG_MS));
  }

  #isDead(atMs: number): boolean {
    const loss = this.spec.lossPct / 100;
    if (loss <= 0 || loss >= 1) return loss >= 1;
    const spells = this.#spells;
    // Dead spells in a row make one burst, so each is shorter than the mean burst.
    const meanMs = this.spec.burstMs * Math.max(1 - loss, 0.05);
    while (spells[spells.length - 1].untilMs <= atMs) {
      const untilMs = spells[spells.length - 1].untilMs - meanMs * log(1 - this.#random.next());
      if (spells.push({ untilMs, luck: this.#random.next() }) > 2 * SPELLS_KEPT) spells.splice(0, SPELLS_KEPT);
    }
    let index = spells.length - 1;
    while (index > 0 && spells[index - 1].untilMs > atMs) index--;
    return spells[index].luck < loss;
  }
}
