/** The last few values of a measurement. Ask for a statistic only when there is at least one. */
export class Recent {
  readonly #values: Float64Array;
  /** The same values, least first. */
  readonly #sorted: Float64Array;
  #added = 0;

  constructor(capacity: number) {
    this.#values = new Float64Array(capacity);
    this.#sorted = new Float64Array(capacity);
  }

  get count(): number {
    return Math.min(this.#added, this.#values.length);
  }

  add(value: number): void {
    const sorted = this.#sorted;
    const slot = this.#added++ % sorted.length;
    const last = this.count - 1;
    // The new value takes the oldest one's place, and moves from there to where it belongs.
    let at = this.#added > sorted.length ? sorted.indexOf(this.#values[slot]) : last;
    for (; at < last && sorted[at + 1] < value; at++) sorted[at] = sorted[at + 1];
    for (; at > 0 && sorted[at - 1] > value; at--) sorted[at] = sorted[at - 1];
    sorted[at] = value;
    this.#values[slot] = value;
  }

  max(): number {
    return this.#sorted[this.count - 1];
  }

  median(): number {
    return this.#sorted[this.count >> 1];
  }
}
