import type { Platform } from '../../shared/connection/platform.ts';

export const NODE_TIMERS: Pick<Platform, 'now' | 'after'> = {
  now: () => performance.now(),
  after(delayMs, run) {
    const timer = setTimeout(run, delayMs);
    return () => clearTimeout(timer);
  },
};
