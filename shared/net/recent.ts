/** The last few values of a measurement. Ask for a statistic only when there is at least one. */
export class Recent {
  readonly #values: Float64Array;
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
    this.#values[this.#added++ % this.#values.length] = value;
  }

  clear(): void {
    this.#added = 0;
  }

  max(): number {
    let max = Number.NEGATIVE_INFINITY;
    for (let i = this.count - 1; i >= 0; i--) max = Math.max(max, this.#values[i]);
    return max;
  }

  median(): number {
    const { count } = this;
    this.#sorted.set(this.#values);
    return this.#sorted.fill(Number.POSITIVE_INFINITY, count).sort()[count >> 1];
  }
}
