import { Impairment } from '../../../shared/connection/impairment.ts';
import { PathMonitor, QUIET_MS } from '../../../shared/connection/path-monitor.ts';
import { Random } from '../../../shared/math/random.ts';

/** Two monitors 50 ms apart, each of which sends traffic at 30 Hz while it thinks that the path is up. */
function path(lossPct = 0) {
  const random = new Random(7);
  const flights = [];
  const world = { nowMs: 0, cut: [false, false], heartbeats: 0, downChecks: 0 };
  const send = (from, bytes) => {
    if (!world.cut[from] && !random.chance(lossPct / 100))
      flights.push({ to: 1 - from, bytes, atMs: world.nowMs + 50 });
  };
  const ends = [0, 1].map(
    (end) =>
      new PathMonitor((bytes) => {
        world.heartbeats++;
        send(end, bytes);
      }),
  );
  /** Returns how long it ran. */
  const run = (limitMs, isDone = () => false) => {
    const fromMs = world.nowMs;
    for (; world.nowMs < fromMs + limitMs && !isDone(); world.nowMs++) {
      while (flights[0]?.atMs <= world.nowMs) ends[flights[0].to].receive(flights.shift().bytes, world.nowMs);
      for (const [end, monitor] of ends.entries()) {
        if (monitor.up && world.nowMs % 33 === 0) send(end, new Uint8Array(32));
        if (world.nowMs % 40 === 0) monitor.check(world.nowMs, QUIET_MS.racing);
        if (!monitor.up) world.downChecks++;
      }
    }
    return world.nowMs - fromMs;
  };
  run(2000);
  return { world: Object.assign(world, { heartbeats: 0, downChecks: 0 }), ends, run };
}

test('a busy path knows its round trip, and carries no heartbeats', () => {
  const { world, ends, run } = path();
  run(60_000);
  expect(world).toMatchObject({ heartbeats: 0, downChecks: 0 });
  expect(ends[0].rtt.rttMs).toBe(100);
});

test('a cut path is down within a second, and up again within half a second of its return', () => {
  const { world, ends, run } = path();
  world.cut = [true, true];
  expect(run(5000, () => !ends[0].up && !ends[1].up)).toBeLessThan(1000);
  run(4000);
  world.cut = [false, false];
  expect(run(5000, () => ends[0].up && ends[1].up)).toBeLessThan(500);
});

test('both ends give up a path that works only one way', () => {
  const { world, ends, run } = path();
  world.cut = [true, false];
  run(2000);
  expect(run(10_000, () => ends[0].up || ends[1].up)).toBe(10_000);
});

test('a path that loses a quarter of its packets stays up', () => {
  const { world, run } = path(25);
  run(120_000);
  expect(world.downChecks).toBe(0);
});

test('a stall of the process itself marks no path as down', () => {
  const { world, run } = path();
  world.nowMs += 30_000;
  run(2000);
  expect(world.downChecks).toBe(0);
});

test('added trouble delays by half the lag, drops only unreliable packets, and keeps their order when it is lifted', () => {
  const trouble = { lagMs: 100, lossPct: 20 };
  const impairment = new Impairment(trouble, 1);
  const arrivals = [];
  for (let atMs = 0; atMs < 2000; atMs++) {
    if (atMs === 1900) trouble.lagMs = 0;
    impairment.pass(atMs, atMs % 2 === 0, (arrivedAtMs) => arrivals.push({ atMs, delayMs: arrivedAtMs - atMs }));
  }
  const sent = arrivals.map(({ atMs }) => atMs);
  expect(sent).toEqual(sent.toSorted((a, b) => a - b));
  expect(sent.filter((atMs) => atMs % 2 === 0)).toHaveLength(1000);
  expect(sent.filter((atMs) => atMs % 2 === 1).length / 1000).toBeCloseTo(0.8, 1);
  expect([arrivals[0].delayMs, arrivals.at(-1).delayMs]).toEqual([50, 0]);
});
