import { atan, atan2, cos, exp, log, sin } from '../../../shared/math/trig.ts';

const worstError = (ours, theirs, low, high, scale = (_) => 1) => {
  const inputs = Array.from({ length: 20_001 }, (_, index) => low + ((high - low) * index) / 20_000);
  return Math.max(...inputs.map((x) => Math.abs(ours(x) - theirs(x)) / scale(theirs(x))));
};

test.each([
  ['sin', sin, Math.sin, -50, 50],
  ['cos', cos, Math.cos, -50, 50],
  ['atan', atan, Math.atan, -30, 30],
  ['log', log, Math.log, 1e-6, 1000],
])('%s agrees with Math to 12 places', (_, ours, theirs, low, high) => {
  expect(worstError(ours, theirs, low, high)).toBeLessThan(1e-12);
});

test('exp agrees with Math to 12 digits', () => {
  expect(worstError(exp, Math.exp, -700, 700, Math.abs)).toBeLessThan(1e-12);
});

test('atan2 finds every direction', () => {
  const direction = (angleRad) => atan2(3 * Math.sin(angleRad), 3 * Math.cos(angleRad));
  expect(worstError(direction, (angleRad) => angleRad, -3.14, 3.14)).toBeLessThan(1e-12);
  expect([atan2(0, 0), atan2(2, 0), atan2(-2, 0), atan2(0, -1)]).toEqual([0, Math.PI / 2, -Math.PI / 2, Math.PI]);
});

test('the edges of each range are exact', () => {
  expect([sin(0), cos(0), exp(0), log(1), atan(Infinity)]).toEqual([0, 1, 1, 0, Math.PI / 2]);
  expect([exp(-1e4), exp(1e4), exp(NaN)]).toEqual([0, Infinity, NaN]);
  expect([log(0), log(-1), log(Infinity)]).toEqual([-Infinity, NaN, Infinity]);
  expect(log(5e-324)).toBeCloseTo(Math.log(5e-324), 10);
});
