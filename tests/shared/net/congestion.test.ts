import { Congestion } from '../../../shared/net/congestion.ts';

/** Sends at 30 Hz. `rttAt` gives each packet's round trip, or null if it is lost. Returns the congested spells. */
function spells(durationMs, rttAt) {
  const link = new Congestion();
  const found = [];
  let acks = [];
  for (let nowMs = 0; nowMs < durationMs; nowMs += 33) {
    for (const { atMs, rttMs } of acks) if (atMs <= nowMs) link.acked(rttMs, nowMs);
    acks = acks.filter(({ atMs }) => atMs > nowMs);
    const was = link.congested;
    link.update(nowMs);
    if (link.congested && !was) found.push({ fromMs: nowMs });
    if (was) found.at(-1).toMs = nowMs;
    link.sent(nowMs);
    const rttMs = rttAt(nowMs);
    if (rttMs !== null) acks.push({ atMs: nowMs + rttMs, rttMs });
  }
  return found;
}

test('distance and light loss are not congestion', () => {
  expect(spells(60_000, (t) => (t % 1000 < 80 ? null : 600 + (t % 40)))).toEqual([]);
});

test('a gap in the acks is congestion', () => {
  expect(spells(9000, (t) => (t > 3000 && t < 5000 ? null : 100))).toHaveLength(1);
});

test('a queue is congestion, and the wait to recover doubles each time it returns', () => {
  const queues = [2000, 6000, 12_000];
  const found = spells(30_000, (t) => (queues.some((fromMs) => t > fromMs && t < fromMs + 1000) ? 300 : 100));
  const waitsS = found.map(({ toMs }, i) => Math.floor((toMs - queues[i] - 1000) / 1000));
  expect(waitsS).toEqual([1, 2, 4]);
});

test('a longer route is taken for a queue only for a while', () => {
  const [{ toMs }, ...rest] = spells(60_000, (t) => (t < 3000 ? 50 : 300));
  expect(toMs).toBeLessThan(25_000);
  expect(rest).toEqual([]);
});
