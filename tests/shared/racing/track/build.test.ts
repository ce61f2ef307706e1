import { Random } from '../../../../shared/math/random.ts';
import { buildTrack } from '../../../../shared/racing/track/build.ts';
import { layOut } from '../../../../shared/racing/track/layout.ts';
import { createPlace, locate, spotAt } from '../../../../shared/racing/track/place.ts';
import { misplacedWalls } from '../../../support/circuits.ts';
import { CIRCUITS, FIGURE_EIGHT, PAPER_CLIP, SPRINT } from '../../../support/driving.ts';

const polygon = (corners) => buildTrack({ name: 'p', title: 'P', points: corners.map(([x, y]) => [x, y, 6, 6]) });
const [EIGHT, CLIP] = [FIGURE_EIGHT, PAPER_CLIP].map(buildTrack);
const TRIANGLE = polygon([
  [0, 0],
  [400, 0],
  [0, 300],
]);

describe.each([...CIRCUITS, EIGHT, CLIP, TRIANGLE])('$source.name', (track) => {
  test('no wall cuts across the road', () => {
    expect(misplacedWalls(track)).toEqual([]);
  });

  test('its nodes are evenly spaced', () => {
    const spansM = track.x.map((x, node) => Math.hypot(x - track.x.at(node - 1), track.y[node] - track.y.at(node - 1)));
    expect(Math.max(...spansM) - Math.min(...spansM)).toBeLessThan(0.06);
  });

  test('a spot on the road is found again, from a segment some way off', () => {
    const random = new Random(1);
    for (let trial = 0; trial < 300; trial++) {
      const [distanceM, offsetM] = [random.between(1, track.lengthM - 1), random.between(-2.5, 2.5)];
      const { x, y } = spotAt(track, distanceM, offsetM);
      const place = locate(track, x, y, Math.floor(distanceM / track.segmentM) + random.below(7) - 3, createPlace());
      expect(Math.hypot(place.distanceM - distanceM, place.offsetM - offsetM)).toBeLessThan(0.05);
    }
  });
});

test('the check on walls notices one that does cut across', () => {
  expect(misplacedWalls({ ...CLIP, leftWallM: CLIP.leftWallM.map(() => 13) }).length).toBeGreaterThan(100);
});

test('a circle has its own length and curvature', () => {
  const track = polygon(
    Array.from({ length: 24 }, (_, n) => [Math.cos, Math.sin].map((of) => 100 * of((n * Math.PI) / 12))),
  );
  expect(track.lengthM / (200 * Math.PI)).toBeCloseTo(1, 2);
  for (const curvature of track.curvature) expect(1 / curvature).toBeCloseTo(100, -1);
});

test('a corner that is drawn as a point is opened to one that a car can take', () => {
  expect(1 / Math.max(...TRIANGLE.curvature)).toBeGreaterThan(7.5);
});

test('where two stretches are close, the run-off goes first and then the road narrows, on that side alone', () => {
  expect([CLIP.leftM[0], CLIP.leftWallM[0]]).toEqual([expect.closeTo(5.3, 0.5), expect.closeTo(5.7, 0.5)]);
  expect([CLIP.rightM[0], CLIP.rightWallM[0]]).toEqual([7, 13]);
});

test('a figure-eight keeps its full width where it crosses', () => {
  expect(EIGHT.crossings).toHaveLength(1);
  const [{ first, second }] = EIGHT.crossings;
  for (const node of [first, second]) expect([EIGHT.leftWallM[node], EIGHT.rightWallM[node]]).toEqual([12, 12]);
  expect(CIRCUITS.map((track) => track.crossings.length)).toEqual([0, 0, 0, 0, 0, 1]);
});

test('a source is built once', () => {
  expect(buildTrack(SPRINT.source)).toBe(SPRINT);
});

test('a search ends on a real segment, whatever it is given', () => {
  for (const [x, near] of [
    [NaN, 5],
    [1e9, -7],
    [0, 16_383],
    [Infinity, NaN],
  ]) {
    expect(SPRINT.x[locate(SPRINT, x, 60, near, createPlace()).segment]).toBeDefined();
  }
});

test('a layout whose corners overlap is refused', () => {
  expect(() =>
    layOut(10, [
      [50, 0, 40],
      [50, 50, 40],
      [-50, 50, 5],
      [-50, 0, 5],
    ]),
  ).toThrow('Corner 2 overlaps');
});
