import { Random } from '../../../shared/math/random.ts';
import { ClockSync } from '../../../shared/net/clock-sync.ts';

/** Probes at 20 Hz. The remote clock reads `remoteMs(t)` at local time t. Returns the local time reached. */
function probe(clock, { count, fromMs = 0, remoteMs = (t) => t + 7000, upMs = () => 50, downMs = () => 50 }) {
  for (let i = 0; i < count; i++) {
    const sentMs = fromMs + 50 * i;
    const arrivedMs = sentMs + upMs(i);
    clock.addProbe(sentMs, remoteMs(arrivedMs), remoteMs(arrivedMs + 3), arrivedMs + 3 + downMs(i));
  }
  return fromMs + 50 * count + 1000;
}

function jittery(seed) {
  const random = new Random(seed);
  return { upMs: () => random.between(40, 60), downMs: () => random.between(40, 60) };
}

test.each([
  [10, 6],
  [100, 1],
])('at 10 ms of jitter, %i probes come within %i ms', (count, limitMs) => {
  for (let seed = 0; seed < 50; seed++) {
    const clock = new ClockSync();
    const nowMs = probe(clock, { count, ...jittery(seed) });
    expect(Math.abs(clock.timeMs(nowMs) - nowMs - 7000)).toBeLessThan(limitMs);
  }
});

test('probes that were held up one way do not count', () => {
  const clock = new ClockSync();
  const nowMs = probe(clock, { count: 40, upMs: (i) => (i % 3 ? 50 : 400) });
  expect(clock.timeMs(nowMs + 2000) - nowMs - 2000).toBeCloseTo(7000, 3);
  expect(clock.rttMs).toBe(100);
});

test('an asymmetric path leaves an error of half the difference between its directions', () => {
  const clock = new ClockSync();
  const nowMs = probe(clock, { count: 40, upMs: () => 70, downMs: () => 30 });
  expect(clock.timeMs(nowMs) - nowMs - 7000).toBeCloseTo(20, 3);
});

test('it follows a clock that steps back, without running backwards', () => {
  const clock = new ClockSync();
  const fromMs = probe(clock, { count: 40 });
  let lastMs = clock.timeMs(fromMs);
  for (let i = 0; i < 200; i++) {
    probe(clock, { count: 1, fromMs: fromMs + 50 * i, remoteMs: (t) => t + 6000 });
    const timeMs = clock.timeMs(fromMs + 50 * i + 103);
    expect(timeMs).toBeGreaterThan(lastMs);
    lastMs = timeMs;
  }
  expect(lastMs - (fromMs + 50 * 199 + 103)).toBeCloseTo(6000, 3);
});

test('hints stand in when probes are lost, and only then', () => {
  const clock = new ClockSync();
  expect(clock.timeMs(0)).toBeNull();
  const fromMs = probe(clock, { count: 10 });
  const hintUntil = (startMs, endMs) => {
    for (let t = startMs; t < endMs; t += 33) clock.hint(t - 50 + 7020, 100, t);
    return clock.timeMs(endMs) - endMs;
  };
  expect(hintUntil(fromMs, 5000)).toBeCloseTo(7000, 3);
  expect(hintUntil(5000, 20_000)).toBeCloseTo(7020, 3);
});

test('on a path with almost no delay, a drifting clock is followed to within 0.3 ms', () => {
  const random = new Random(1);
  const tripMs = () => Math.max(random.between(-5, 15), 0);
  const remoteMs = (t) => 7000 + t * (1 + 60e-6);
  const clock = new ClockSync();
  let worstMs = 0;
  for (let i = 0; i < 1000; i++) {
    probe(clock, { count: 1, fromMs: 50 * i, remoteMs, upMs: tripMs, downMs: tripMs });
    if (i >= 100) worstMs = Math.max(worstMs, Math.abs(clock.timeMs(50 * i + 49) - remoteMs(50 * i + 49)));
  }
  expect(worstMs).toBeLessThan(0.3);
});
