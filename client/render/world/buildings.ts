// Each is built in its own axes: x along the road, and y away from it or, for what spans the road, to its left.
import type { Random } from '../../../shared/math/random.ts';
import { COLOURS } from '../../../shared/racing/rules/setup.ts';
import { paintOf } from '../colour.ts';
import { type Patch, type Point, type Shape, SIDES, type Side } from '../shape.ts';
import { START_LIGHTS } from '../start-lights.ts';
import { slowCorners } from './corners.ts';
import type { Plots } from './plots.ts';
import { BOARD_DISTANCES_M, SIGNS } from './signs.ts';
import type { Site } from './site.ts';

const STEEL = 0x4a505c;
const CONCRETE = 0xc9ccd1;
const WHITE = 0xffffff;

/** Stands and garages come in blocks of this size, which follow the road's bends. */
const BLOCK_M = 30;
const BLOCK_DEPTH_M = 14;
/** The other slow corners are left to the landscape. */
const STANDS_AT_CORNERS = 0.6;
const HEADROOM_M = 6.4;
const BANNER_M = 2.3;
/** A block's floor is level with the road. It is left out where the land falls or rises from there by more than this. */
const TALLEST_PLINTH_M = 13;
const DEEPEST_CUT_M = 2;
const BANNER_EVERY_M = 620;
const MAST_EVERY_M = 55;
/** Past the line, so that the car on pole has the lights in view. */
const GANTRY_AT_M = 14;
const LIGHT_PITCH_M = 1.5;
const LIGHT_Z = 5.75;

export function buildBuildings(site: Site, random: Random, built: Plots): void {
  const { lengthM } = site.track;
  buildGantry(site, built);
  for (const { entry, apex, outside } of slowCorners(site)) {
    for (const [index, distanceM] of BOARD_DISTANCES_M.entries()) {
      buildBoard(site, entry - site.nodesIn(distanceM), outside, SIGNS.boards[index], built);
    }
    for (const alongM of random.chance(STANDS_AT_CORNERS) ? [-BLOCK_M, 0, BLOCK_M] : []) {
      const shape = claimBlock(site, apex + site.nodesIn(alongM), outside, built);
      if (shape) buildStand(shape, random);
    }
  }
  for (let alongM = -4 * BLOCK_M; alongM <= 4 * BLOCK_M; alongM += BLOCK_M + 2) {
    for (const side of SIDES) {
      const shape = claimBlock(site, site.nodesIn(alongM), side, built);
      if (shape) (side > 0 ? buildGarage : buildStand)(shape, random);
    }
  }
  for (let alongM = BANNER_EVERY_M / 1.5; alongM < lengthM - BANNER_EVERY_M / 2; alongM += BANNER_EVERY_M) {
    buildBanner(site, site.nodesIn(alongM), SIGNS.slogans[random.below(SIGNS.slogans.length)], built);
  }
  for (let mast = 0; mast * MAST_EVERY_M < lengthM; mast++) {
    buildMast(site, site.nodesIn(mast * MAST_EVERY_M), SIDES[mast % 2], random, built);
  }
}

/** Where the start lights hang, from left to right. */
export function startLightPoints(site: Site): Point[] {
  const node = site.nodesIn(GANTRY_AT_M);
  const [backX, backY] = [-0.8 * site.track.tangentX[node], -0.8 * site.track.tangentY[node]];
  return Array.from({ length: START_LIGHTS }, (_, light) => {
    const [x, y] = site.beside(node, ((START_LIGHTS - 1) / 2 - light) * LIGHT_PITCH_M);
    return [x + backX, y + backY, spanBaseM(site, node) + LIGHT_Z];
  });
}

/** What spans the road is level, and clears its higher side. */
const spanBaseM = (site: Site, node: number) => Math.max(...SIDES.map((side) => site.behindWall(node, side, 0)[2]));
/** Where the land is, counted up from an origin at `originM`. */
const landFromM = (site: Site, point: Point, originM: number) =>
  site.onLand(point)[2] - originM - (site.terrain ? 0.3 : 0);
const awayRad = (site: Site, node: number, side: Side) => site.headingRad(node) + (side > 0 ? 0 : Math.PI);
const anyPaint = (random: Random) => paintOf({ colour: random.below(COLOURS.length / 2) });

function buildGantry(site: Site, built: Plots): void {
  const shape = buildSpan(site, site.nodesIn(GANTRY_AT_M), SIGNS.title, 24, built);
  const halfM = (START_LIGHTS * LIGHT_PITCH_M) / 2;
  shape.paint(0x101114).box([-0.5, -halfM, LIGHT_Z - 0.72], [0.2, halfM, HEADROOM_M + 0.1]);
}

function buildBanner(site: Site, node: number, banner: Patch, built: Plots): void {
  if (site.isAtBridge(node)) return;
  if (SIDES.every((side) => site.isFree(site.behindWall(node, side, 1.6), 1))) buildSpan(site, node, banner, 16, built);
}

function buildSpan(site: Site, node: number, banner: Patch, bannerM: number, built: Plots): Shape {
  const [leftM, rightM] = SIDES.map((side) => side * (site.wallM(node, side) + 1.6));
  const legs = [leftM, rightM].filter((offsetM) => site.claim([site.beside(node, offsetM)], 1));
  const [middleX, middleY] = site.beside(node, 0);
  const baseM = spanBaseM(site, node);
  const shape = built.at([middleX, middleY, baseM], site.headingRad(node)).paint(STEEL);
  const top = HEADROOM_M + BANNER_M;
  for (const y of legs) shape.box([-0.5, y - 0.5, landFromM(site, site.beside(node, y), baseM)], [0.5, y + 0.5, top]);
  for (const z of [HEADROOM_M + 0.2, top - 0.5]) shape.box([-0.25, rightM, z], [0.25, leftM, z + 0.3]);
  const braces = Math.round((leftM - rightM) / 1.7);
  const joint = (index: number): Point => [
    0,
    rightM + ((leftM - rightM) * index) / braces,
    index % 2 ? top - 0.4 : HEADROOM_M + 0.4,
  ];
  for (let brace = 0; brace < braces; brace++) shape.strut(joint(brace), joint(brace + 1), 0.12);
  const halfM = Math.min(bannerM / 2, leftM, -rightM);
  shape.paint(WHITE);
  for (const side of SIDES) {
    shape.panel([-0.4 * side, side * halfM, HEADROOM_M], [-0.4 * side, -side * halfM, HEADROOM_M], BANNER_M, banner);
  }
  return shape;
}

function buildBoard(site: Site, node: number, side: Side, board: Patch, built: Plots): void {
  const foot = site.behindWall(node, side, 2.4);
  if (site.isAtBridge(node) || !site.claim([foot], 1.9)) return;
  const shape = built.at(foot, site.headingRad(node));
  shape
    .paint(STEEL)
    .box([0.05, -0.15, landFromM(site, foot, foot[2])], [0.2, 0.15, 1.6])
    .box([0.05, -1.85, 1.5], [0.2, 1.85, 4.2]);
  shape.paint(WHITE).panel([-0.1, 1.75, 1.6], [-0.1, -1.75, 1.6], 2.5, board);
}

/** Floodlights and flags by turns. Whatever stands close to the road shows the speed. */
function buildMast(site: Site, node: number, side: Side, random: Random, built: Plots): void {
  const foot = site.behindWall(node, side, 1.8);
  if (site.isAtBridge(node) || !site.isFree(foot, 1.2)) return;
  const root: Point = [0, 0, landFromM(site, foot, foot[2])];
  const shape = built.at(foot, awayRad(site, node, side)).paint(CONCRETE);
  if (random.chance(0.5)) {
    shape.strut(root, [0, 0, 7.5], 0.1);
    shape.paint(anyPaint(random)).box([-0.02, 0.08, 3.2], [0.02, 1.15, 7.4]);
  } else {
    shape.strut(root, [0, 0, 11], 0.18).strut([0, 0, 11], [0, -2.6, 11.8], 0.12);
    shape.paint(STEEL).box([-0.35, -3.6, 11.7], [0.35, -2.4, 11.95]);
  }
}

/** The shape to build a block in, with its origin at the middle of the block's front, if there is room. */
function claimBlock(site: Site, node: number, side: Side, built: Plots): Shape | null {
  const headingRad = awayRad(site, node, side);
  const [cos, sin] = [Math.cos(headingRad), Math.sin(headingRad)];
  for (const setBackM of [4, 8, 14]) {
    const [x, y, floorM] = site.behindWall(node, side, setBackM);
    const at = (alongM: number, outM: number): Point => [
      x + alongM * cos - outM * sin,
      y + alongM * sin + outM * cos,
      0,
    ];
    const corners = [-1, 1].flatMap((end) => [0, BLOCK_DEPTH_M].map((outM) => at((end * BLOCK_M) / 2, outM)));
    const middles = [-1, 0, 1].map((third) => at(third * (BLOCK_M / 2 - BLOCK_DEPTH_M / 2), BLOCK_DEPTH_M / 2));
    const plinthM = floorM - site.lowestLandM([...corners, ...middles, [x, y, 0]]);
    const isBuried = corners.some((corner) => site.onLand(corner)[2] > floorM + DEEPEST_CUT_M);
    if (plinthM > TALLEST_PLINTH_M || isBuried || !corners.every((corner) => site.isFree(corner, 0.8))) continue;
    if (!site.claim(middles, BLOCK_DEPTH_M / 2)) continue;
    const shape = built.at([x, y, floorM], headingRad).paint(CONCRETE);
    return plinthM > 0 ? shape.box([-BLOCK_M / 2, 0, -plinthM - 1], [BLOCK_M / 2, BLOCK_DEPTH_M, 0]) : shape;
  }
  return null;
}

function buildStand(shape: Shape, random: Random): void {
  const halfM = BLOCK_M / 2;
  const tiers = 6;
  const [riseM, treadM, footM] = [1.35, 2, 1.6];
  const [backM, topM] = [tiers * treadM, footM + tiers * riseM];
  const wedge = (x: number): Point[] => [
    [x, 0.1, 0],
    [x, BLOCK_DEPTH_M, 0],
    [x, BLOCK_DEPTH_M, topM],
    [x, backM, topM],
    [x, 0.1, footM],
  ];
  shape.paint(0x8d939e).loft([wedge(-halfM), wedge(halfM)]);
  const [left, top, right, bottom] = SIGNS.crowd;
  shape.paint(WHITE);
  for (let tier = 0; tier < tiers; tier++) {
    const cut = random.between(0, 0.2);
    const [y, z] = [tier * treadM, footM + tier * riseM];
    const crowd: Patch = tier % 2 ? [left + cut, top, right, bottom] : [right - cut, top, left, bottom];
    shape.panel([-halfM, y, z], [halfM, y, z], riseM + 0.25, crowd);
  }
  const roof = (x: number): Point[] => [
    [x, 0, topM + 4.6],
    [x, BLOCK_DEPTH_M, topM + 2.6],
    [x, BLOCK_DEPTH_M, topM + 3],
    [x, 0, topM + 4.9],
  ];
  shape.paint(0xf2f3f5).loft([roof(-halfM), roof(halfM)]);
  shape.paint(0xd81e2c).box([-halfM, -0.15, topM + 4.2], [halfM, 0, topM + 5]);
  shape.paint(STEEL);
  for (const x of [0.4 - halfM, 0, halfM - 0.4]) {
    shape
      .strut([x, backM + 1, topM], [x, backM + 1, topM + 2.8], 0.3)
      .strut([x, backM + 1, topM], [x, 4, topM + 4], 0.2);
  }
}

function buildGarage(shape: Shape, random: Random): void {
  const halfM = BLOCK_M / 2;
  shape.paint(CONCRETE).box([-halfM, 2.2, 0], [halfM, BLOCK_DEPTH_M, 8]);
  shape.paint(STEEL).box([-halfM, 0, 8], [halfM, BLOCK_DEPTH_M, 8.45]);
  shape.paint(WHITE).panel([-halfM, 2, 0], [halfM, 2, 0], 8, SIGNS.garage);
  shape.panel([-7, 1, 8.45], [7, 1, 8.45], 2, SIGNS.slogans[random.below(SIGNS.slogans.length)]);
}
