import { MAX_STEP_MS, Pacer } from '../../../client/lab/pacer.ts';

function runFrames(pacer, periodMs, workMs, frames = 300) {
  return Array.from({ length: frames }, (_, index) => {
    const { stepMs, requestAtMs } = pacer.plan(index * periodMs);
    pacer.replied(requestAtMs + workMs);
    return { stepMs, leadMs: (index + 1) * periodMs - requestAtMs };
  }).at(-1);
}

test.each([30, 60, 144])('at %i Hz, time is real and each step is requested just in time for its frame', (hz) => {
  const pacer = new Pacer();
  const { stepMs, leadMs } = runFrames(pacer, 1000 / hz, 2);
  expect(stepMs).toBeCloseTo(1000 / hz);
  expect(pacer.pace).toBeCloseTo(1);
  expect(leadMs).toBeGreaterThan(2);
  expect(leadMs).toBeLessThan(6);
});

test('a slow machine gets slow motion, and no backlog', () => {
  const pacer = new Pacer();
  expect(runFrames(pacer, 4 * MAX_STEP_MS, 300).stepMs).toBe(MAX_STEP_MS);
  expect(pacer.pace).toBeCloseTo(0.25);
});

test('the time that a tab was hidden is not made up for', () => {
  const pacer = new Pacer();
  runFrames(pacer, 16, 2);
  expect(pacer.plan(60_000).stepMs).toBeLessThan(20);
  expect(pacer.pace).toBeCloseTo(1);
});

test('a long step reads the controls once a tick, up to the present', () => {
  const pacer = new Pacer();
  pacer.sample(() => 0, 16, 1000);
  expect(pacer.sample(Math.round, 50, 1060)).toEqual([1020, 1040, 1060]);
  expect(pacer.sample(Math.round, 4, 1064)).toEqual([1064]);
});
