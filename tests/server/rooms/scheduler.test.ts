import { jest } from '@jest/globals';
import { Scheduler } from '../../../server/rooms/scheduler.ts';
import { TICK_MS } from '../../../shared/sim/time.ts';

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

function race() {
  const job = { ticks: 0, dueAtMs: Scheduler.tickZeroMs(performance.now()) + TICK_MS };
  return Object.assign(job, {
    run: () => Object.assign(job, { ticks: job.ticks + 1, dueAtMs: job.dueAtMs + TICK_MS }),
  });
}

test('forty races share one timer and few wake-ups, lose no tick, and leave no timer behind', () => {
  const wakes = new Set();
  const lateness = [];
  const scheduler = new Scheduler((latenessMs) => wakes.add(performance.now()) && lateness.push(latenessMs));
  const races = Array.from({ length: 40 }, () => {
    jest.advanceTimersByTime(7);
    const job = race();
    scheduler.add(job);
    return job;
  });
  wakes.clear();
  jest.advanceTimersByTime(10_000);
  expect(jest.getTimerCount()).toBe(1);
  expect(races.at(-1).ticks).toBe(600);
  expect(wakes.size).toBeLessThan(5 * 600);
  expect(lateness.every((latenessMs) => latenessMs >= 0 && latenessMs <= 1.001)).toBe(true);
  for (const job of races) scheduler.remove(job);
  expect(jest.getTimerCount()).toBe(0);
});
