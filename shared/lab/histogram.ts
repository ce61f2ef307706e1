export interface Percentiles {
  p50: number;
  p95: number;
  p99: number;
}

/** Counts by bucket. It is plain data, so it can cross between threads. */
export type Histogram = Map<number, number>;

/** A bucket is a float32 cut to 9 bits of fraction, so a percentile is within 0.1% of the sample's own. */
const DROPPED_BITS = 14;
/** A micrometre or a nanosecond: it keeps rounding noise out of thousands of buckets. */
const NOTHING = 1e-6;

const asFloat = new Float32Array(1);
const asBits = new Int32Array(asFloat.buffer);

export function count(histogram: Histogram, value: number): void {
  asFloat[0] = Math.abs(value) < NOTHING ? 0 : value;
  const bucket = (asBits[0] + (1 << (DROPPED_BITS - 1))) >> DROPPED_BITS;
  histogram.set(bucket, (histogram.get(bucket) ?? 0) + 1);
}

export function pool(histograms: readonly Histogram[]): Histogram {
  const pooled: Histogram = new Map();
  for (const histogram of histograms) {
    for (const [bucket, samples] of histogram) pooled.set(bucket, (pooled.get(bucket) ?? 0) + samples);
  }
  return pooled;
}

/** By nearest rank. Null if nothing was counted. */
export function percentiles(histogram: Histogram): Percentiles | null {
  let total = 0;
  const buckets = [...histogram].map(([bucket, samples]) => {
    asBits[0] = bucket << DROPPED_BITS;
    total += samples;
    return { value: asFloat[0], samples };
  });
  if (total === 0) return null;
  buckets.sort((a, b) => a.value - b.value);
  const at = (share: number) => {
    let index = 0;
    for (let seen = buckets[0].samples; seen < share * total; seen += buckets[index].samples) index++;
    return Number(buckets[index].value.toPrecision(4));
  };
  return { p50: at(0.5), p95: at(0.95), p99: at(0.99) };
}
