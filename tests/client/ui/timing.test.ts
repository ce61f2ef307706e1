import { latestSplit, RaceFront } from '../../../client/ui/hud/timing.ts';

describe('the gap to the front', () => {
  function frontAt50Mps(untilMs) {
    const front = new RaceFront();
    for (let timeMs = 0; timeMs <= untilMs; timeMs += 50) front.record(timeMs * 0.05, timeMs);
    return front;
  }

  test('is how long ago the leader passed the same point', () => {
    expect(frontAt50Mps(10_000).gapMs(425)).toBeCloseTo(1500);
  });

  test('is unknown for a stretch that a hidden tab missed', () => {
    const front = frontAt50Mps(10_000);
    front.record(2000, 40_000);
    expect([front.gapMs(1900), front.gapMs(2000)]).toEqual([null, 0]);
  });
});

describe('a split', () => {
  const board = (...cars) => ({
    scores: cars.map((splitsMs) => ({ splitsMs, lapStartsMs: [0, splitsMs[2]], invalidLaps: [] })),
  });

  test('of a lap that left the road is invalid, and sets no best time', () => {
    const cut = board([4000], [5200]);
    cut.scores[0].invalidLaps.push(0);
    expect([0, 1].map((slot) => latestSplit(cut, slot).rank)).toEqual(['invalid', 'fastest']);
  });

  test('of the first car through has nothing to be measured against', () => {
    expect(latestSplit(board([5000], [5200]), 0)).toMatchObject({ sector: 0, deltaMs: null, rank: 'fastest' });
  });

  test.each([
    [19_900, -100, 'fastest'],
    [20_100, 100, 'personal-best'],
    [20_400, 400, 'slower'],
  ])('at %p ms on the second lap is %p ms off the best, and %s', (atMs, deltaMs, rank) => {
    const split = latestSplit(board([5000, 10_000, 14_000], [5200, 10_500, 15_000, atMs]), 1);
    expect(split).toMatchObject({ sector: 0, elapsedMs: atMs - 15_000, deltaMs, rank });
  });
});
