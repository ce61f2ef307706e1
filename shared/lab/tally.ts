import { type Histogram, type Percentiles, percentiles, pool } from './histogram.ts';

export const SPREAD_METRICS = [
  'inputToOwnScreenMs',
  'inputToRemoteScreenMs',
  'opponentErrorM',
  'ownCarAgeMs',
  'correctionM',
  'clockErrorMs',
] as const;

export const RATE_METRICS = [
  'frozenFramePct',
  'contactDisagreementPct',
  'finishDisagreementPct',
  'downBytesPerS',
  'upBytesPerS',
  'telemetryBytesPerS',
  'meanSpeedMps',
  'contactsPerMinute',
  'lostControlPct',
  'ownJumpsPerMinute',
  'serverBytesPerS',
] as const;

export type SpreadMetric = (typeof SPREAD_METRICS)[number];
export type RateMetric = (typeof RATE_METRICS)[number];

/** What was observed, in a form that adds up over players and races. */
export type Tally = Record<SpreadMetric, Histogram> & Record<RateMetric, { sum: number; per: number }>;

/** A figure is null when the run gave nothing to observe: a share of nothing is not zero. */
export interface Metrics extends Record<SpreadMetric, Percentiles | null>, Record<RateMetric, number | null> {
  /** The counts behind `contactDisagreementPct`. */
  contacts: { seen: number; disputed: number };
}

function byKey<Key extends string, Value>(keys: readonly Key[], make: (key: Key) => Value): Record<Key, Value> {
  return Object.fromEntries(keys.map((key) => [key, make(key)])) as Record<Key, Value>;
}

/** With no tallies, an empty one. */
export function poolTallies(tallies: readonly Tally[] = []): Tally {
  const total = (key: RateMetric, part: 'sum' | 'per') => tallies.reduce((sum, tally) => sum + tally[key][part], 0);
  return {
    ...byKey(SPREAD_METRICS, (key) => pool(tallies.map((tally) => tally[key]))),
    ...byKey(RATE_METRICS, (key) => ({ sum: total(key, 'sum'), per: total(key, 'per') })),
  };
}

export function addRate(tally: Tally, key: RateMetric, sum: number, per: number): void {
  tally[key].sum += sum;
  tally[key].per += per;
}

export function metricsOf(tally: Tally): Metrics {
  const rate = (key: RateMetric) => {
    const { sum, per } = tally[key];
    if (per === 0) return null;
    return Number((((key.endsWith('Pct') ? 100 : 1) * sum) / per).toPrecision(4));
  };
  const { per: seen, sum: disputed } = tally.contactDisagreementPct;
  return {
    ...byKey(SPREAD_METRICS, (key) => percentiles(tally[key])),
    ...byKey(RATE_METRICS, rate),
    // What one player saw as one contact and the other as two counts as one and a half.
    contacts: { seen: Math.round(seen), disputed },
  };
}
