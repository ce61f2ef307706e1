import type { Random } from '../../../shared/math/random.ts';
import { TAU } from '../../../shared/math/scalar.ts';
import { mixColours } from '../colour.ts';
import type { Mood, Plant } from '../mood.ts';
import { valueNoise } from '../noise.ts';
import { type Point, ring, Shape, SIDES } from '../shape.ts';
import type { Plots } from './plots.ts';
import type { Site } from './site.ts';

const BARK = 0x5d4330;
const NEEDLES = [0x1f5233, 0x2b6338];
/** No plant reaches further than this from its foot, at scale 1. */
const PLANT_RADIUS_M = 4.6;
/** A plant stands as low as the land within this reach of it, and is left out where that would bury it this deep. */
const ROOTS_M = 2;
const DEEPEST_ROOT_M = 1;
const VARIANTS = 14;
/** Plants stand up to this far behind the wall, most of them near it. */
const WOODS_DEPTH_M = 130;
const WOODS_TILE_M = 1400;
const HILL_EVERY_M = 130;

/** A ring with every point pushed about, so that no two crowns or rocks are alike. */
const rough = (random: Random, corners: number, radiusM: number, z: number) =>
  ring(corners, (x, y) => {
    const outM = radiusM * random.between(0.78, 1.1);
    return [x * outM, y * outM, z + radiusM * random.between(-0.14, 0.14)];
  });

const GROWERS: Record<Plant, (shape: Shape, random: Random, leaves: number) => void> = {
  broadleaf(shape, random, leaves) {
    shape.paint(BARK).strut([0, 0, 0], [0, 0, 3.4], 0.42);
    const crown = [
      rough(random, 6, 1.5, 2.6),
      rough(random, 6, 4, 4.6),
      rough(random, 6, 3.4, 7.6),
      rough(random, 6, 1.2, 9.8),
    ];
    shape.paint(leaves).loft(crown);
  },
  conifer(shape, random) {
    shape.paint(BARK).strut([0, 0, 0], [0, 0, 2.4], 0.36);
    const needles = NEEDLES[random.below(NEEDLES.length)];
    for (let tier = 0; tier < 3; tier++) {
      const skirt = rough(random, 6, 3.3 - 0.8 * tier, 1.8 + 3.1 * tier);
      shape.paint(mixColours(needles, 0x6fa050, 0.1 * tier));
      for (const [index, point] of skirt.entries())
        shape.face([point, skirt[(index + 1) % 6], [0, 0, 7.6 + 2.9 * tier]]);
    }
  },
  palm(shape, random, leaves) {
    const top: Point = [random.between(0, 0.8), 0, random.between(8, 11)];
    shape.paint(0x8a6a48).strut([0, 0, 0], top, 0.3);
    for (let frond = 0; frond < 7; frond++) {
      const bearingRad = (TAU * (frond + random.between(0, 0.6))) / 7;
      const at = (outM: number, turnRad: number, upM: number): Point => [
        top[0] + outM * Math.cos(bearingRad + turnRad),
        outM * Math.sin(bearingRad + turnRad),
        top[2] + upM,
      ];
      const liftM = random.between(0.2, 1.3);
      const [left, right] = [at(2, 0.32, liftM), at(2, -0.32, liftM - 0.5)];
      for (const end of [top, at(3.7, 0, liftM - 1.9)])
        shape.paint(leaves).face([end, left, right]).face([end, right, left]);
    }
  },
  rock(shape, random) {
    const heightM = random.between(1.5, 4);
    shape.paint(mixColours(0x9a5a40, 0xc98c5e, random.next()));
    shape.loft([rough(random, 5, 3.6, -0.5), rough(random, 5, 3, 0.6 * heightM), rough(random, 5, 1.4, heightM)]);
  },
};

/** Hills, if the land has none of its own, then plants in no order, so that drawing only the first part of a plot thins it evenly. */
export function buildNature(site: Site, random: Random, mood: Mood, grown: Plots): void {
  const { segments, lengthM } = site.track;
  const anywhere = (beyondM: number) => site.behindWall(random.below(segments), SIDES[random.below(2)], beyondM);

  for (let hill = 0; !site.terrain && hill < lengthM / HILL_EVERY_M; hill++) {
    const radiusM = random.between(50, 130);
    const foot = anywhere(radiusM + random.between(40, 200));
    if (!site.claim([foot], 0.85 * radiusM)) continue;
    const heightM = radiusM * random.between(0.12, 0.2 + mood.mountainSlope);
    const levels = [0, 0.45, 0.85, 1].map((share, level) =>
      rough(random, 9, radiusM * [0.8, 0.58, 0.33, 0.1][level], 0).map(
        ([x, y, z]): Point => [x, y, share * (heightM + 0.5 * z)],
      ),
    );
    grown
      .at(foot, random.between(0, TAU))
      .paint(mixColours(mood.ground[0], mood.mountain, 0.25))
      .loft(levels);
  }

  const variants = Array.from({ length: VARIANTS }, (_, index) => {
    const shape = new Shape();
    GROWERS[mood.plants[index % mood.plants.length]](shape, random, mood.foliage[random.below(mood.foliage.length)]);
    return shape;
  });
  const woods = valueNoise(random, 12);
  for (let plant = 0; plant < (mood.plantsPerKm * lengthM) / 1000; plant++) {
    const scale = random.between(0.8, 1.5);
    const foot = anywhere(PLANT_RADIUS_M * scale + 2 + WOODS_DEPTH_M * random.next() ** 2);
    const wooded = woods(foot[0] / WOODS_TILE_M, foot[1] / WOODS_TILE_M) > random.between(0.15, 0.55);
    if (!wooded || !site.isFree(foot, PLANT_RADIUS_M * scale)) continue;
    const rootM = site.lowestLandM(
      ring(4, (x, y) => [foot[0] + ROOTS_M * scale * x, foot[1] + ROOTS_M * scale * y, 0]),
    );
    if (site.onLand(foot)[2] - rootM > DEEPEST_ROOT_M * scale) continue;
    grown.at([foot[0], foot[1], rootM], random.between(0, TAU), scale).stamp(variants[random.below(VARIANTS)]);
  }
}
