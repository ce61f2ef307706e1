import { moodOf } from '../../../client/render/mood.ts';
import { slowCorners } from '../../../client/render/world/corners.ts';
import { buildScenery } from '../../../client/render/world/scenery.ts';
import { Site } from '../../../client/render/world/site.ts';
import { Random } from '../../../shared/math/random.ts';
import { buildTrack } from '../../../shared/racing/track/build.ts';
import { BUILT_IN_TRACKS } from '../../../shared/racing/track/circuits.ts';
import { createPlace, locate, spotAt, valueAt } from '../../../shared/racing/track/place.ts';
import { HILLY_EIGHT } from '../../support/fingerprint.ts';

const eight = {
  name: 'eight',
  title: 'Eight',
  points: Array.from({ length: 300 }, (_, point) => {
    const angleRad = (2 * Math.PI * point) / 300;
    return [300 * Math.cos(angleRad), 110 * Math.sin(2 * angleRad), 6, 6];
  }),
};

const HEADROOM_M = 4.5;
/** What is this far under the road is hidden by it. */
const BURIED_M = 0.2;
const CELL_M = 12;
const cellOf = (x, y) => Math.round(x / CELL_M) * 4096 + Math.round(y / CELL_M);

/** The corners of the scenery's triangles, and the middles of their edges. */
function pointsOf(geometries) {
  const points = [];
  for (const geometry of geometries) {
    const xyz = geometry.attributes.position.array;
    const corners = geometry.index.array;
    for (let at = 0; at < corners.length; at++) {
      const [from, to] = [3 * corners[at], 3 * corners[at % 3 === 2 ? at - 2 : at + 1]];
      const middle = (axis) => (xyz[from + axis] + xyz[to + axis]) / 2;
      points.push([xyz[from], xyz[from + 1], xyz[from + 2]], [middle(0), middle(1), middle(2)]);
    }
  }
  return Map.groupBy(points, ([x, y]) => cellOf(x, y));
}

describe.each([...BUILT_IN_TRACKS, eight, { ...HILLY_EIGHT, name: 'hilly-eight' }])('$name', (source) => {
  const track = buildTrack(source);
  const site = new Site(track);
  const { built, grown } = buildScenery(site, new Random(1), moodOf(source.name));
  const cells = pointsOf([...built, ...grown]);
  const nearCrossing = (node) =>
    !track.relief &&
    track.crossings.some(({ first, second, reach }) => [first, second].some((at) => Math.abs(node - at) <= reach));

  /** Where the points that a car could touch lie across the road, for those that are level with its segment. */
  function* across(node) {
    const place = createPlace();
    const cell = cellOf(track.x[node], track.y[node]);
    for (let column = -2; column <= 2; column++) {
      for (let row = -2; row <= 2; row++) {
        for (const [x, y, z] of cells.get(cell + 4096 * column + row) ?? []) {
          const alongM = (x - track.x[node]) * track.tangentX[node] + (y - track.y[node]) * track.tangentY[node];
          if (alongM < 0 || alongM >= 2 * track.segmentM || locate(track, x, y, node, place).segment !== node) continue;
          const upM = z - site.onRoad(x, y, node)[2];
          if (upM > -BURIED_M && upM <= HEADROOM_M) yield place;
        }
      }
    }
  }

  test('nothing stands between the walls, or on the tarmac where roads cross', () => {
    let deepestM = Number.NEGATIVE_INFINITY;
    for (let node = 0; node < track.segments; node++) {
      const [left, right] = nearCrossing(node) ? [track.leftM, track.rightM] : [track.leftWallM, track.rightWallM];
      for (const { distanceM, offsetM } of across(node)) {
        deepestM = Math.max(deepestM, valueAt(track, offsetM > 0 ? left : right, distanceM) - Math.abs(offsetM));
      }
    }
    // The barriers themselves stand at a depth of zero.
    expect(Math.abs(deepestM)).toBeLessThan(0.2);
  });

  test('a barrier stands on both walls all the way round', () => {
    const gaps = [];
    for (let node = 0; node < track.segments; node += 3) {
      for (const offsetM of nearCrossing(node) ? [] : [track.leftWallM[node], -track.rightWallM[node]]) {
        const { x, y } = spotAt(track, node * track.segmentM, offsetM);
        const near = [-0.01, 0.01].flatMap((slack) => cells.get(cellOf(x + slack, y + slack)) ?? []);
        if (!near.some((point) => Math.hypot(point[0] - x, point[1] - y, point[2] - site.onRoad(x, y, node)[2]) < 0.01))
          gaps.push(node);
      }
    }
    expect(gaps).toEqual([]);
  });

  if (!track.relief) return;
  test('the land never shows through the road, and mostly lies just behind the barriers', () => {
    const depthsM = [];
    const stepsM = [];
    for (let node = 0; node < track.segments; node++) {
      for (let share = -1; share <= 1; share += 0.125) {
        const point = site.beside(node, share * site.wallM(node, Math.sign(share)));
        (Math.abs(share) === 1 ? stepsM : depthsM).push(point[2] - site.onLand(point)[2]);
      }
    }
    expect(Math.min(...depthsM, ...stepsM)).toBeGreaterThan(0.05);
    expect(stepsM.toSorted((a, b) => a - b)[stepsM.length >> 1]).toBeLessThan(2);
  });
});

test('each built-in circuit has its own mood, and a corner that earns braking boards', () => {
  expect(new Set(BUILT_IN_TRACKS.map(({ name }) => moodOf(name))).size).toBe(BUILT_IN_TRACKS.length);
  for (const source of BUILT_IN_TRACKS) expect(slowCorners(new Site(buildTrack(source))).length).toBeGreaterThan(0);
});
