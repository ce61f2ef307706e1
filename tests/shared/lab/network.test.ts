import { Link, PERFECT_LINK } from '../../../shared/lab/link.ts';
import { Network } from '../../../shared/lab/network.ts';
import { accessLinks, impose, scenarioOf, uniformScenario } from '../../../shared/lab/scenario.ts';
import { VirtualTime } from '../../../shared/lab/virtual-time.ts';
import { SERVER } from '../../../shared/net/outgoing.ts';

/** For each packet, the delays of the copies that arrived. */
function delays(spec, { everyMs = 1, count = 200_000, bytes = 100 } = {}) {
  const link = new Link({ ...PERFECT_LINK, ...spec }, 5);
  return Array.from({ length: count }, (_, i) => {
    const copies = [];
    link.cross(bytes, i * everyMs, (atMs) => copies.push(atMs - i * everyMs));
    return copies;
  });
}
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

test.each([2, 25])('%i%% loss comes in bursts of 50 ms', (lossPct) => {
  const lost = delays({ lossPct }, { everyMs: 3, count: 600_000 }).map((copies) => copies.length === 0);
  const bursts = lost.filter((isLost, i) => isLost && !lost[i - 1]).length;
  expect((100 * mean(lost)) / lossPct).toBeCloseTo(1, 0.8);
  expect((3 * lost.length * mean(lost)) / bursts / 50).toBeCloseTo(1, 0.6);
});

test('a packet’s delay and loss do not depend on how many others are sent', () => {
  const spec = { delayMs: 50, jitterMs: 10, lossPct: 10, duplicatePct: 5, reorderPct: 5 };
  const dense = delays(spec, { count: 20_000 });
  expect(delays(spec, { everyMs: 10, count: 2000 })).toEqual(dense.filter((_, i) => i % 10 === 0));
});

test('jitter is uniform about the delay, and some packets are duplicated', () => {
  const copies = delays({ delayMs: 50, jitterMs: 10, duplicatePct: 25 }, { count: 20_000 });
  const first = copies.map(([delayMs]) => delayMs).sort((a, b) => a - b);
  expect([0, 5000, 10_000, 19_999].map((rank) => Math.round(first[rank]))).toEqual([40, 45, 50, 60]);
  expect(mean(copies.map(({ length }) => length))).toBeCloseTo(1.25, 1);
});

test('a full queue delays by its depth, and passes only the link’s rate', () => {
  const passed = delays({ kbps: 400, queueBytes: 5000 }, { count: 20_000 }).flat();
  expect(passed.length).toBeCloseTo(10_050, -1);
  expect(passed.at(-1)).toBeCloseTo(100, -1);
});

test('a trace passes 1,500 bytes at each of its moments, and loops', () => {
  const arrivals = delays({ trace: [10, 10, 40, 100], queueBytes: 1e6 }, { everyMs: 0, count: 24, bytes: 500 }).flat();
  const sinceFirst = [...new Set(arrivals)].map((atMs) => arrivals.filter((other) => other === atMs).length);
  expect(sinceFirst.toSorted()).toEqual([3, 3, 3, 3, 6, 6]);
  expect(arrivals[12] - arrivals[0]).toBe(100);
});

test('conditions are end to end, between players as to the server', () => {
  const time = new VirtualTime();
  const network = new Network(
    time,
    impose(uniformScenario('lte', 2), { rttMs: 80, peerRttMs: 30, jitterMs: 0, lossPct: 0 }),
    1,
  );
  const arrivals = {};
  network.send(0, SERVER, 10, () => (arrivals.server = Math.round(time.nowMs)));
  network.send(1, 0, 10, () => (arrivals.peer = Math.round(time.nowMs)));
  time.runUntil(1000);
  expect(arrivals).toEqual({ server: 40, peer: 15 });
  expect(network.traffic).toEqual([
    { upBytes: 105, downBytes: 105 },
    { upBytes: 105, downBytes: 0 },
  ]);
});

test.each([
  ['rides on a reply that comes soon', [0], 70, 105 + 16],
  ['goes alone if the reply is late', [0], 110, 93 + 105],
  ['goes alone after a second packet', [0, 10], 70, 93 + 105],
])('a data channel’s acknowledgement %s', (_, sendsMs, replyMs, serverBytes) => {
  const time = new VirtualTime();
  const network = new Network(time, impose(uniformScenario(null, 1), { rttMs: 100 }), 1);
  for (const atMs of sendsMs) time.at(atMs, () => network.send(0, SERVER, 10, () => {}));
  time.at(replyMs, () => network.send(SERVER, 0, 10, () => {}));
  time.runUntil(1000);
  expect([network.serverBytes, network.traffic[0].downBytes]).toEqual([serverBytes, serverBytes]);
});

test('a stream delivers everything once and in order, and a loss stalls all behind it', () => {
  const time = new VirtualTime();
  const scenario = impose(uniformScenario(null, 1), { rttMs: 100 });
  const network = new Network(time, scenario, 1);
  const arrivals = [];
  for (let i = 0; i < 3000; i++) {
    time.at(10 * i, () => {
      scenario.players[0].up.lossPct = i === 100 ? 100 : i > 500 ? 25 : 0;
      network.stream(0, SERVER, 'ws', 10, () => arrivals.push({ i, lateMs: time.nowMs - 10 * i - 50 }));
    });
  }
  time.runUntil(60_000);
  expect(arrivals.map(({ i }) => i)).toEqual([...Array(3000).keys()]);
  expect([99, 100, 105, 120].map((i) => arrivals[i].lateMs)).toEqual([0, 130, 80, 0]);
});

test.each([
  ['lte', { rttMs: 100 }, [100, 100]],
  ['awful', { rttMs: 200 }, [200, 200]],
  ['lte', { peerRttMs: 50 }, [62, 50]],
])('%s under %j has the round trips that were asked for', (name, conditions, expectedMs) => {
  const time = new VirtualTime();
  const network = new Network(time, impose(uniformScenario(name, 2), conditions), 1);
  const tripsMs = [[], []];
  for (let atMs = 0; atMs < 100_000; atMs += 20) {
    time.at(atMs, () => {
      network.send(0, SERVER, 10, () => tripsMs[0].push(time.nowMs - atMs));
      network.send(1, 0, 10, () => tripsMs[1].push(time.nowMs - atMs));
    });
  }
  time.runUntil(101_000);
  // Sending takes time on these links, and some packets are held back.
  for (const [i, trips] of tripsMs.entries())
    expect(Math.abs((2 * mean(trips)) / expectedMs[i] - 1)).toBeLessThan(0.06);
});

test('the path between two peers inherits the impairments of their paths to the server', () => {
  const faults = { delayMs: 40, jitterMs: 4, lossPct: 2, burstMs: 300, duplicatePct: 6, reorderPct: 8 };
  const players = [accessLinks(null), accessLinks(null)];
  for (const { server } of players) Object.assign(server, faults);
  expect(scenarioOf(players).between[0][1]).toMatchObject(faults);
});

test('jitter above the delay keeps the mean, and no packet is slower for a shorter delay', () => {
  const [shorter, longer] = [2, 5].map((delayMs) => delays({ delayMs, jitterMs: 10 }, { count: 20_000 }).flat());
  expect(mean(shorter)).toBeCloseTo(2, 1);
  expect(mean(longer)).toBeCloseTo(5, 1);
  expect(Math.max(...longer)).toBeCloseTo(15, 1);
  expect(shorter.every((delayMs, i) => delayMs >= 0 && delayMs <= longer[i])).toBe(true);
});

test('a link with jitter and no delay of its own jitters about the delay of its route', () => {
  const time = new VirtualTime();
  const scenario = impose(uniformScenario(null, 1), { rttMs: 80 });
  scenario.players[0].up.jitterMs = 15;
  const network = new Network(time, scenario, 1);
  const tripsMs = [];
  for (let atMs = 0; atMs < 5000; atMs++)
    time.at(atMs, () => network.send(0, SERVER, 10, () => tripsMs.push(time.nowMs - atMs)));
  time.runUntil(6000);
  expect([Math.min(...tripsMs), mean(tripsMs), Math.max(...tripsMs)].map(Math.round)).toEqual([25, 40, 55]);
});

test('measured jitter is drawn from its samples', () => {
  const drawn = delays({ delayMs: 20, jitterSamplesMs: [-4, -4, -4, 12] }, { count: 5000 }).flat();
  expect(new Set(drawn)).toEqual(new Set([16, 32]));
  expect(mean(drawn)).toBeCloseTo(20, 0);
});

test('a throughput trace passes each of its rates in turn, and nothing during an outage', () => {
  const rates = [800, 0, 400].map((kbps, second) => ({ untilMs: 1000 * (second + 1), kbps }));
  const arrivals = delays({ trace: { rates }, queueBytes: 1e6 }, { everyMs: 0, count: 3000 }).flat();
  const gaps = arrivals.slice(1).map((atMs, i) => Math.round(atMs - arrivals[i]));
  expect(arrivals[2000] - arrivals[500]).toBeCloseTo(3000, 6);
  expect(new Set(gaps.filter((gapMs) => gapMs < 1000))).toEqual(new Set([1, 2]));
  expect(gaps.filter((gapMs) => gapMs >= 1000).length).toBeGreaterThan(0);
});
