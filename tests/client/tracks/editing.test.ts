import { EMPTY_DRAFT, loadDraft, namingOf, saveDraft } from '../../../client/tracks/draft.ts';
import {
  apartM,
  moved,
  nearestIndex,
  smoothed,
  withBank,
  withHeight,
  withWidth,
} from '../../../client/tracks/edits.ts';
import { inspect, lapWithBot } from '../../../client/tracks/inspect.ts';
import { closeSketch } from '../../../client/tracks/sketch.ts';
import { SoloRace } from '../../../client/tracks/solo-race.ts';
import { Random } from '../../../shared/math/random.ts';
import { BotDriver } from '../../../shared/racing/bots/driver.ts';
import { buildTrack } from '../../../shared/racing/track/build.ts';
import { around, LONGEST_CURVED_SPAN_M, subdivided } from '../../../shared/racing/track/centre-line.ts';
import { BUILT_IN_TRACKS } from '../../../shared/racing/track/circuits.ts';

const box = closeSketch([
  [0, 0],
  [400, 0],
  [400, 200],
  [0, 200],
]);
const at = (loop, position, reachM = 120) => ({ index: nearestIndex(loop, position), reachM });
const faultsOf = (loop) => inspect(loop).findings.filter(({ kind }) => kind === 'fault');
const [south, north] = [
  [200, 0],
  [200, 200],
];

test('four tapped corners and a shaky figure of eight both give a circuit that a bot laps', () => {
  const random = new Random(1);
  const eight = Array.from({ length: 150 }, (_, step) => {
    const angle = (2 * Math.PI * step) / 150;
    return [300 * Math.cos(angle) + 8 * random.next(), 130 * Math.sin(2 * angle) + 8 * random.next()];
  });
  for (const loop of [box, closeSketch(eight)]) {
    expect(faultsOf(loop)).toEqual([]);
    expect(lapWithBot(inspect(loop).track).lapS).toBeLessThan(45);
  }
  // The grid stands on a straight.
  expect(Math.abs(box[0][1] - box.at(-10)[1])).toBeLessThan(1);
});

test('a drag takes its point to the pointer, keeps the spacing, and leaves the road beyond its reach', () => {
  const loop = moved(box, at(box, south), [200, -150]);
  expect(loop[nearestIndex(loop, [200, -150])].slice(0, 2)).toEqual([200, -150]);
  expect(Math.max(...loop.map((point, index) => apartM(point, around(loop, index + 1))))).toBeLessThan(30);
  const far = (points) => points.filter(([, y]) => y > 5).map((point) => point.slice(0, 4));
  expect(far(loop)).toEqual(far(box));
  expect(faultsOf(loop)).toEqual([]);
});

test('width, height and bank are set at the point and fade out; smoothing lowers a peak', () => {
  const selection = at(box, south);
  const loop = withBank(withHeight(withWidth(box, selection, 20), selection, 12), selection, -15);
  expect(loop[selection.index].slice(2)).toEqual([10, 10, 12, -15]);
  expect(loop[selection.index + 5][4]).toBeCloseTo(6, 0);
  expect(loop[nearestIndex(loop, north)].slice(2)).toEqual([7, 7, 0, 0]);
  expect(smoothed(loop, selection)[selection.index][4]).toBeLessThan(11.9);
  const offCentre = box.map(([x, y]) => [x, y, 3, 11]);
  expect([5, 50].map((widthM) => withWidth(offCentre, null, widthM)[9].slice(2, 4))).toEqual([
    [2.2, 2.8],
    [25, 25],
  ]);
});

test('the points that the editor adds to a straight change no built-in circuit', () => {
  for (const source of BUILT_IN_TRACKS) {
    const points = subdivided(source.points, LONGEST_CURVED_SPAN_M);
    expect(buildTrack({ ...source, points }).lengthM).toBeCloseTo(buildTrack(source).lengthM, 1);
  }
});

test('each fault is shown once, at its place, in words for someone who draws', () => {
  const steep = withHeight(box, at(box, south, 60), 20);
  const faults = faultsOf(withHeight(steep, at(box, north, 60), 20));
  expect(faults.map(({ text }) => text)).toEqual(Array(2).fill(expect.stringMatching(/^The road is too steep: \d+%/)));
  expect(faults.map(({ at }) => [south, north].findIndex((peak) => apartM(at, peak) < 60))).toEqual(
    expect.arrayContaining([0, 1]),
  );

  const [overlap, ...others] = faultsOf(moved(box, at(box, south), [200, 197]));
  expect([overlap.text, others]).toEqual([
    expect.stringMatching(/^The road runs into another part of itself\. Keep/),
    [],
  ]);
  expect(apartM(overlap.at, north)).toBeLessThan(15);

  for (const sketch of [
    [
      [0, 0],
      [20, 0],
      [0, 20],
    ],
    [
      [0, 0],
      [0, 0],
      [0, 0],
    ],
  ]) {
    expect(faultsOf(closeSketch(sketch))).toMatchObject([
      { text: expect.stringMatching(/too short.*300 m\.$/), at: null },
    ]);
  }
});

test('a test drive is the same at any frame rate, and pauses while its tab is hidden', () => {
  const { track } = inspect(withHeight(box, at(box, north), 10));
  const lapsAt = (frameMs) => {
    const bot = new BotDriver(track, { seed: 1, skill: 1 });
    const solo = new SoloRace(track.source, { name: 'Bot', colour: 0, bot: true }, (_, cars) => bot.drive(cars, 0));
    const { lapsMs } = solo.race.board.scores[0];
    let nowMs = 0;
    for (; lapsMs.length < 2 && nowMs < 90_000; nowMs += frameMs) solo.frame(nowMs);
    expect(solo.frame(nowMs + 60_000).raceTimeMs).toBeLessThan(nowMs);
    return lapsMs;
  };
  const lapsMs = lapsAt(7);
  expect(lapsAt(100)).toEqual(lapsMs);
  expect(lapsMs[1] / 1000).toBeCloseTo(lapWithBot(track).lapS, 0);
});

test("a draft comes back whole, a damaged one is dropped, and a newer release's is left alone", () => {
  let stored = null;
  const storage = () => ({
    getItem: () => stored,
    setItem: (_key, value) => {
      stored = value;
    },
  });
  const draft = { title: 'Zoë', points: box, sketch: [] };
  expect([saveDraft(draft, storage), loadDraft(storage), JSON.parse(stored).version]).toEqual([true, draft, 1]);
  stored = JSON.stringify({ version: 1, title: 'Kept', points: [[0, 0, 7, 7], [1], null], sketch: 4 });
  expect(loadDraft(storage)).toEqual({ ...EMPTY_DRAFT, title: 'Kept' });
  stored = '{"version":2}';
  expect([loadDraft(storage), saveDraft(draft, storage), stored]).toEqual([EMPTY_DRAFT, false, '{"version":2}']);
});

test('any title gives a name', () => {
  const names = ['St. Zoë  Ring', ' ', '???'].map((title) => namingOf(title).name);
  expect(names).toEqual(['st-zoë-ring', 'my-circuit', 'circuit']);
});
