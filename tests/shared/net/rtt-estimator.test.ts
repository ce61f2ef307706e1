import { RttEstimator } from '../../../shared/net/rtt-estimator.ts';

test('a few delayed packets leave the estimate where it was', () => {
  const estimator = new RttEstimator();
  expect(estimator.rttMs).toBeNull();
  for (const sampleMs of [50, 50, 900, 50, 700, 50, 50]) estimator.add(sampleMs, 0);
  expect(estimator.rttMs).toBe(50);
});

test('the minimum outlasts a queue, and gives way to a longer route', () => {
  const estimator = new RttEstimator();
  const measure = (sampleMs, fromMs, untilMs) => {
    for (let nowMs = fromMs; nowMs < untilMs; nowMs += 100) estimator.add(sampleMs, nowMs);
    return [estimator.rttMs, estimator.minRttMs];
  };
  expect(measure(40, 0, 5000)).toEqual([40, 40]);
  expect(measure(200, 5000, 15_000)).toEqual([200, 40]);
  expect(measure(200, 15_000, 25_000)).toEqual([200, 200]);
});
