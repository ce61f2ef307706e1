import { FrameHistory, HOLD_BACK_MS } from '../../../client/lab/frame-history.ts';
import { createPose } from '../../../shared/racing/sim/pose.ts';

/** One car that drives east at 50 m/s and is really 3 m further on. That is known `truthLagMs` after each frame. */
function startScreen(truthLagMs) {
  const history = new FrameHistory();
  let nowMs = 0;
  return (stepMs, live, { headingRad = 0, impacts = [] } = {}) => {
    nowMs += stepMs;
    const atMs = nowMs;
    const car = { ...createPose(), x: atMs / 20, headingRad };
    history.add({
      atMs,
      frame: { raceTimeMs: atMs, cars: [car], rockets: [], drones: [], impacts },
      truthOf: () => (nowMs >= atMs + truthLagMs ? { ...car, x: car.x + 3 } : null),
    });
    const shown = history.show(live);
    return { ...shown, waitedMs: nowMs - shown.frame.raceTimeMs };
  };
}

const repeat = (times, act) => Array.from({ length: times }, (_, index) => act(index));

test.each([30, 60, 75, 144, 165])(
  'at %i Hz, held-back frames are shown one per refresh, each with the true poses of its own time',
  (hz) => {
    const step = startScreen(120);
    const shown = repeat(3 * hz, (index) => step(1000 / hz + 0.2 * Math.sin(index), false)).slice(hz);
    for (const [index, { frame, outlines, outlineAgeMs, waitedMs }] of shown.entries()) {
      expect(Math.abs(waitedMs - HOLD_BACK_MS)).toBeLessThanOrEqual(40);
      expect(outlineAgeMs).toBe(0);
      expect(outlines[0].x - frame.cars[0].x).toBeCloseTo(3);
      if (index > 0) expect(frame.raceTimeMs - shown[index - 1].frame.raceTimeMs).toBeCloseTo(1000 / hz, 0);
    }
  },
);

test('a live frame does not wait, and carries the newest known error round with the car', () => {
  const step = startScreen(120);
  expect(step(20, true).outlines).toEqual([null]);
  repeat(20, () => step(20, true));
  const { frame, outlines, outlineAgeMs, waitedMs } = step(20, true, { headingRad: Math.PI / 2 });
  expect([waitedMs, outlineAgeMs]).toEqual([0, 120]);
  expect(outlines[0].x).toBeCloseTo(frame.cars[0].x);
  expect(outlines[0].y).toBeCloseTo(3);
});

test('an impact is shown once, even if its frame is skipped on switching to live', () => {
  const step = startScreen(0);
  const shown = repeat(60, (index) => step(20, index >= 30, { impacts: index % 25 === 0 ? [index] : [] }));
  expect(shown.flatMap(({ frame }) => frame.impacts)).toEqual([0, 25, 50]);
});
