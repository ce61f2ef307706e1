/** A seeded stream of numbers that is the same on every engine (a Weyl sequence through an integer hash). */
export class Random {
  #counter: number;

  constructor(seed: number) {
    this.#counter = scramble(seed | 0);
  }

  /** Uniform in [0, 1). */
  next(): number {
    this.#counter = (this.#counter + 0x9e3779b9) | 0;
    return (scramble(this.#counter) >>> 0) / 0x1_0000_0000;
  }

  between(low: number, high: number): number {
    return low + (high - low) * this.next();
  }

  /** A whole number from 0 up to, but not including, `count`. */
  below(count: number): number {
    return Math.floor(this.next() * count);
  }

  chance(probability: number): boolean {
    return this.next() < probability;
  }

  /** A seed for another stream, so that what one part draws never shifts the numbers of another. */
  seed(): number {
    return this.below(0x1_0000_0000);
  }
}

function scramble(word: number): number {
  let mixed = Math.imul(word ^ (word >>> 16), 0x21f0aaad);
  mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
  return mixed ^ (mixed >>> 15);
}
