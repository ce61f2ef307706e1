import { Random } from '../math/random.ts';

/** Latency and loss that a player adds on purpose, to feel their effect. */
export interface AddedTrouble {
  /** Added to the round trip: half each way. */
  lagMs: number;
  /** Of unreliable packets, each way. */
  lossPct: number;
}

/** Delays and drops the packets of one direction, and keeps their order. */
export class Impairment {
  readonly #trouble: AddedTrouble;
  readonly #random: Random;
  readonly #held: { dueAtMs: number; deliver: (atMs: number) => void }[] = [];

  constructor(trouble: AddedTrouble, seed: number) {
    this.#trouble = trouble;
    this.#random = new Random(seed);
  }

  pass(nowMs: number, reliable: boolean, deliver: (atMs: number) => void): void {
    const { lagMs, lossPct } = this.#trouble;
    if (!reliable && lossPct > 0 && this.#random.chance(lossPct / 100)) return;
    this.release(nowMs);
    const last = this.#held.at(-1);
    if (lagMs > 0 || last) this.#held.push({ dueAtMs: Math.max(nowMs + lagMs / 2, last?.dueAtMs ?? 0), deliver });
    else deliver(nowMs);
  }

  /** When the next packet that is held falls due. */
  get nextAtMs(): number {
    return this.#held[0]?.dueAtMs ?? Number.POSITIVE_INFINITY;
  }

  release(nowMs: number): void {
    while (this.#held.length > 0 && this.#held[0].dueAtMs <= nowMs) {
      const [{ dueAtMs, deliver }] = this.#held.splice(0, 1);
      deliver(dueAtMs);
    }
  }
}
