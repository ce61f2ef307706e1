import { jest } from '@jest/globals';
import { Scheduler } from '../../../server/rooms/scheduler.ts';
import { TICK_MS } from '../../../shared/racing/sim/time.ts';

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

function race(scheduler) {
  const tickZeroMs = scheduler.tickZeroMs(performance.now());
  const job = { ticks: 0, tickZeroMs, dueAtMs: tickZeroMs + TICK_MS };
  return Object.assign(job, {
    run: () => Object.assign(job, { ticks: job.ticks + 1, dueAtMs: job.dueAtMs + TICK_MS }),
  });
}

test.each([
  [10, 1],
  [40, 4],
])('%i races wake one timer %i times a tick, lose no tick, and leave no timer behind', (count, wakesPerTick) => {
  const wakes = new Set();
  const lateness = [];
  const scheduler = new Scheduler((latenessMs) => wakes.add(performance.now()) && lateness.push(latenessMs));
  const races = Array.from({ length: count }, () => {
    jest.advanceTimersByTime(7);
    const job = race(scheduler);
    scheduler.add(job);
    return job;
  });
  jest.advanceTimersByTime(100);
  const ticksBefore = races.at(-1).ticks;
  // A new race's first ticks were due before it began, and that is not lateness.
  expect(Math.max(...lateness)).toBeLessThan(4);
  wakes.clear();
  lateness.length = 0;
  jest.advanceTimersByTime(10_000);
  expect(jest.getTimerCount()).toBe(1);
  expect(races.at(-1).ticks - ticksBefore).toBe(600);
  expect(wakes.size).toBeLessThan((wakesPerTick + 0.5) * 600);
  expect(lateness.every((latenessMs) => latenessMs >= 0 && latenessMs <= 1.001)).toBe(true);
  for (const job of races) scheduler.remove(job);
  expect(jest.getTimerCount()).toBe(0);
});
