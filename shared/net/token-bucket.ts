/** A token bucket: a steady rate, and a burst for what an outage has held up. */
export class TokenBucket {
  readonly #perMs: number;
  readonly #burst: number;
  #left: number;
  #atMs = -Infinity;

  constructor(perS: number, burstS: number) {
    this.#perMs = perS / 1000;
    this.#burst = perS * burstS;
    this.#left = this.#burst;
  }

  /** False, and nothing spent, if there is not enough. */
  spend(amount: number, nowMs: number): boolean {
    if (this.#left < this.#burst) this.#left = Math.min(this.#left + (nowMs - this.#atMs) * this.#perMs, this.#burst);
    this.#atMs = nowMs;
    if (amount > this.#left) return false;
    this.#left -= amount;
    return true;
  }
}
