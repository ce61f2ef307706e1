import { SEAT_KEPT_MS } from '../../../shared/room/lifecycle.ts';
import { REPORT_EVERY_MS, Reports } from '../../../shared/room/reports.ts';

const entrants = ['Red', 'Blue', 'Green'].map((name, colour) => ({ name, colour, bot: false }));
const newReports = () => new Reports({ entrants, laps: 1, startTick: 300 }, 1000, 0);

const finisher = (slot, timeMs) => ({ slot, status: 'finished', timeMs, lapsMs: [timeMs] });
const racer = (slot) => ({ slot, status: 'racing', timeMs: null, lapsMs: [] });
const final = (order, host = false) => ({
  final: true,
  host,
  places: order.map((slot, i) => finisher(slot, 20_000 + i)),
});
const soFar = { final: false, host: false, places: [0, 1, 2].map(racer) };
const names = (reports) => reports.results().map(({ name }) => name);

/** Those in `slots` go on saying that the race is on. Returns when it is over. */
function overAtMs(reports, slots, fromMs) {
  for (let atMs = fromMs; ; atMs += REPORT_EVERY_MS) {
    for (const slot of slots) reports.add(slot, soFar, atMs);
    if (reports.isOver(atMs)) return atMs;
  }
}

test('the race is over as soon as every driver says so', () => {
  const reports = newReports();
  for (const slot of [0, 1, 2]) reports.add(slot, soFar, 29_000);
  const verdicts = [0, 1, 2].map((slot) => reports.add(slot, final([2, 0, 1]), 30_000) && reports.isOver(30_000));
  expect(verdicts).toEqual([false, false, true]);
  expect(reports.results()[0]).toMatchObject({ name: 'Green', position: 1, timeMs: 20_000, bestLapMs: 20_000 });
});

test("one driver can neither end the others' race nor have the last word", () => {
  const reports = newReports();
  for (const slot of [0, 1]) reports.add(slot, soFar, 29_000);
  reports.add(2, final([2, 0, 1], true), 30_000);
  expect(reports.isOver(30_000)).toBe(false);
  for (const slot of [0, 1]) reports.add(slot, final([0, 1, 2]), 31_000);
  expect(names(reports)).toEqual(['Red', 'Blue', 'Green']);
});

test("between two accounts, the host's is kept", () => {
  const reports = newReports();
  reports.add(0, final([0, 1, 2]), 30_000);
  reports.add(1, final([1, 0, 2], true), 30_000);
  expect(names(reports)).toEqual(['Blue', 'Red', 'Green']);
});

test('one driver cannot keep the race from ending', () => {
  const reports = newReports();
  for (const slot of [0, 1]) reports.add(slot, final([0, 1, 2]), 30_000);
  expect(overAtMs(reports, [2], 30_000)).toBe(34_000);
});

test('a race ends though nobody reports, or nobody ever finishes', () => {
  const silent = newReports();
  expect(overAtMs(silent, [], 0)).toBe(SEAT_KEPT_MS);
  expect(silent.results().map(({ status }) => status)).toEqual(['timeout', 'timeout', 'timeout']);
  expect(overAtMs(newReports(), [0, 1, 2], 0)).toBe(326_000);
});

test('a race that is ended early keeps the newest account', () => {
  const reports = newReports();
  reports.add(0, soFar, 28_000);
  reports.add(1, { ...soFar, places: [finisher(1, 20_000), racer(2), racer(0)] }, 29_000);
  expect(reports.results().map(({ name, status }) => `${name} ${status}`)).toEqual([
    'Blue finished',
    'Green timeout',
    'Red timeout',
  ]);
});

test.each([
  ['a car is missing', [racer(0), racer(1)]],
  ['a car is there twice', [racer(0), racer(1), racer(1)]],
  ['a lap is faster than any car', [finisher(0, 3000), racer(1), racer(2)]],
  ['a time lies in the future', [finisher(0, 60_000), racer(1), racer(2)]],
  ['the laps do not add up', [{ ...finisher(0, 20_000), timeMs: 15_000 }, racer(1), racer(2)]],
  ['a finisher has no laps', [{ ...finisher(0, 0), lapsMs: [] }, racer(1), racer(2)]],
  ['the slower is placed first', [finisher(0, 21_000), finisher(1, 20_000), racer(2)]],
  ['a finisher is behind a car that is racing', [racer(0), finisher(1, 20_000), racer(2)]],
])('an account is refused where %s', (_, places) => {
  expect(newReports().add(0, { final: true, host: true, places }, 30_000)).toBe(false);
});

test('one who only watches has no say', () => {
  expect(newReports().add(8, final([0, 1, 2]), 30_000)).toBe(false);
});
