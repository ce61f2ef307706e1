import { CHOSEN, pixelRatioFor, QualityGovernor } from '../../../client/render/quality.ts';

/** The quality of each frame, on a machine whose frames take as long as `frameMs` says. */
function run(frameMs, seconds, inSoftware = false) {
  const governor = new QualityGovernor(inSoftware);
  const seen = [];
  for (let nowMs = 0; nowMs < 1000 * seconds; nowMs += frameMs(seen.at(-1), seen.length))
    seen.push(governor.next(nowMs));
  return seen;
}

test('a fast machine climbs to the best quality, despite a hitch or a hidden tab', () => {
  const seen = run((_, frame) => ({ 50: 300, 90: 30_000 })[frame] ?? 1000 / 144, 40);
  expect(seen.every(({ level }) => level === 'high')).toBe(true);
  expect(seen.at(-1)).toBe(CHOSEN.high);
});

test('a software renderer starts low, and is at its cheapest within a second when that is too slow', () => {
  const seen = run(() => 120, 1, true);
  expect(seen[0].level).toBe('low');
  expect(seen.at(-1).pixels).toBe(150_000);
});

test('a weak graphics card settles on a resolution that it can sustain, and seldom tries a higher one', () => {
  const seen = run(({ pixels }) => Math.max(1000 / 60, pixels / 36_000), 300);
  expect(seen.at(-1).pixels).toBe(590_000);
  expect(seen.filter(({ pixels }) => pixels > 590_000).length / seen.length).toBeLessThan(0.02);
});

test('a display that is held to 30 Hz gets its quality back', () => {
  const seen = run(() => 1000 / 30, 10);
  expect(seen.at(-1)).toBe(seen[0]);
});

test('pixels stay within the budget, and are never finer than the display', () => {
  expect(pixelRatioFor(CHOSEN.low, 3840 * 2160, 1) ** 2 * 3840 * 2160).toBeCloseTo(CHOSEN.low.pixels);
  expect(pixelRatioFor(CHOSEN.high, 800 * 600, 1)).toBe(1);
});
