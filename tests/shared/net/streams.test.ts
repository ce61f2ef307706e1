import { Random } from '../../../shared/math/random.ts';
import { Arrivals } from '../../../shared/net/arrivals.ts';
import { hermite, JitterBuffer, sequenceDistance } from '../../../shared/net/index.ts';
import { OrderedInbox } from '../../../shared/net/ordered-inbox.ts';
import { SentLog } from '../../../shared/net/sent-log.ts';
import { Smoother } from '../../../shared/net/smoother.ts';

test('Hermite follows a corner at top speed to the millimetre', () => {
  const [radiusM, speedMps, spanS] = [300, 127, 0.1];
  const x = (t) => radiusM * Math.sin((speedMps * t) / radiusM + 1);
  const vx = (t) => speedMps * Math.cos((speedMps * t) / radiusM + 1);
  for (const share of [0, 0.2, 0.5, 0.8, 1]) {
    expect(hermite(x(0), vx(0), x(spanS), vx(spanS), spanS, share)).toBeCloseTo(x(share * spanS), 3);
  }
});

describe('the jitter buffer', () => {
  function fed(intervalMs, jitterMs, buffer = new JitterBuffer(), fromMs = 0) {
    const random = new Random(1);
    for (let t = fromMs; t < fromMs + 6000; t += intervalMs)
      buffer.push(t, t, t + 9000 + random.between(0, 2 * jitterMs));
    return buffer;
  }

  test('adapts between 35 and 75 ms at 30 Hz, and waits longer at lower rates', () => {
    expect(fed(1000 / 30, 0).delayMs).toBeCloseTo(35);
    expect(fed(1000 / 30, 10).delayMs).toBeGreaterThan(40);
    expect(fed(1000 / 30, 10).delayMs).toBeLessThan(55);
    expect(fed(1000 / 30, 80).delayMs).toBeCloseTo(75);
    expect(fed(1000 / 30, 0, fed(1000 / 30, 80), 6000).delayMs).toBeCloseTo(35);
    expect(fed(100, 0).delayMs).toBeCloseTo(105);
  });

  test('plays between two states, and ignores an old one', () => {
    const buffer = fed(50, 0);
    expect(buffer.push(5900, 'old', 14_960)).toBe(false);
    const playheadMs = buffer.playheadMs(14_960);
    expect(playheadMs).toBeCloseTo(5960 - 52.5, 0);
    expect(buffer.bracket(playheadMs)).toEqual({
      from: { timeMs: 5900, state: 5900 },
      to: { timeMs: 5950, state: 5950 },
    });
    expect(buffer.countAfter(0)).toBeGreaterThanOrEqual(4);
    expect(buffer.countAfter(5950)).toBe(0);
  });
});

test('sequence numbers, acknowledgements and loss carry across the wrap', () => {
  expect([sequenceDistance(65_535, 1), sequenceDistance(1, 65_535)]).toEqual([2, -2]);
  const log = new SentLog(8);
  const arrivals = new Arrivals();
  for (let i = 0; i < 65_540; i++) {
    const sequence = log.add(i);
    if (i % 10 !== 5) arrivals.add(sequence, i * 33);
  }
  expect([log.take(65_535), log.take(2), log.take(2), log.take(65_000)]).toEqual([
    65_535,
    65_538,
    undefined,
    undefined,
  ]);
  expect(arrivals.lossPct).toBeCloseTo(10, 0);
  expect(arrivals.perS(65_539 * 33)).toBeCloseTo(27.3, 0);
});

test('the inbox hands on each item once, in order', () => {
  const seen = [];
  const inbox = new OrderedInbox(({ id }) => seen.push(id));
  for (const id of [2, 0, 0, 3, 2, 1, 1, 5]) inbox.add({ id });
  expect(seen).toEqual([0, 1, 2, 3]);
});

test('a correction is not seen at once, and a large one fades sooner', () => {
  const leftAfter = (errorM, elapsedMs) => {
    const smoother = new Smoother(1);
    const pose = { x: 0, y: 0, headingRad: 0 };
    smoother.absorb({ ...pose, x: errorM }, pose, 1000);
    smoother.apply(pose, 1000 + elapsedMs);
    return pose.x / errorM;
  };
  expect(leftAfter(1, 0)).toBe(1);
  expect(leftAfter(1, 50)).toBeLessThan(leftAfter(0.05, 50));
  expect(leftAfter(0.05, 400)).toBeLessThan(0.01);
  expect(10 * (1 - leftAfter(10, 1000 / 120))).toBeLessThan(0.5);
});
