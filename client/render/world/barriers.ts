import type { Random } from '../../../shared/math/random.ts';
import { length, lerp } from '../../../shared/math/scalar.ts';
import { type Patch, type Point, SIDES, type Side } from '../shape.ts';
import { DECK_M } from './bridges.ts';
import type { Plots } from './plots.ts';
import { SIGNS } from './signs.ts';
import type { Site } from './site.ts';

const HEIGHT_M = 1.15;
const THICKNESS_M = 0.45;
/** The land may dip this much between the ends of a panel. */
const BURIED_M = 1.5;
const PANEL_M = 8;
const PANELS_A_RUN = 5;
/** A panel is one flat piece where that keeps it this close to the wall that cars hit. */
const FLAT_WITHIN_M = 0.03;
/** The outside of a bend tighter than this carries arrows. */
const ARROWS_RADIUS_M = 130;
const FENCE_HEIGHT_M = 2.7;
/** The fence runs this far to each side of the start line, and round the outside of tight bends. */
const FENCED_M = 260;

/** Builds the barriers with their faces on the track's walls, except across a level crossing. */
export function buildBarriers(
  site: Site,
  bridged: ReadonlySet<number>,
  random: Random,
  built: Plots,
  fences: Plots,
): void {
  const { track } = site;
  const stride = Math.max(site.nodesIn(PANEL_M), 1);
  for (const side of SIDES) {
    let run = SIGNS.rail;
    for (let first = 0; first < track.segments; first += stride) {
      const last = Math.min(first + stride, track.segments);
      const nearStart = Math.min(first, track.segments - first) * track.segmentM < FENCED_M;
      if ((first / stride) % PANELS_A_RUN === 0) {
        run = nearStart || random.chance(0.45) ? SIGNS.slogans[random.below(SIGNS.slogans.length)] : SIGNS.rail;
      }
      const outside = -side * track.curvature[first] > 1 / ARROWS_RADIUS_M;
      const [left, top, right, bottom] = outside ? SIGNS.arrows : run;
      // Words read against the driving direction on the right-hand wall. Arrows point along it on both.
      const [fromU, toU] = side > 0 || outside ? [left, right] : [right, left];
      const uAt = (node: number) => lerp(fromU, toU, (node - first) / (last - first));
      const step = isFlat(site, side, first, last) && !site.isAtBridge(first) ? last - first : 1;
      for (let node = first; node < last; node += step) {
        if (crosses(site, side, node, node + step)) continue;
        const [from, to] = side > 0 ? [node, node + step] : [node + step, node];
        buildPiece(site, side, from, to, [uAt(from), top, uAt(to), bottom], built);
        if (site.terrain) buildRetainingWall(site, side, from, to, bridged.has(node), built);
        if (nearStart || outside || bridged.has(node)) buildFence(site, side, from, to, fences);
      }
    }
  }
}

function crosses(site: Site, side: Side, first: number, last: number): boolean {
  for (let node = first; node <= last; node++) {
    if (site.isOnOtherRoad(site.behindWall(node, side, 0), node)) return true;
  }
  return false;
}

function isFlat(site: Site, side: Side, first: number, last: number): boolean {
  const [fromX, fromY, fromZ] = site.behindWall(first, side, 0);
  const [toX, toY, toZ] = site.behindWall(last, side, 0);
  for (let node = first + 1; node < last; node++) {
    const [x, y, z] = site.behindWall(node, side, 0);
    if (Math.abs(z - lerp(fromZ, toZ, (node - first) / (last - first))) > FLAT_WITHIN_M) return false;
    const twiceArea = Math.abs((x - fromX) * (toY - fromY) - (y - fromY) * (toX - fromX));
    if (twiceArea > FLAT_WITHIN_M * length(toX - fromX, toY - fromY)) return false;
  }
  return !crosses(site, side, first, last);
}

/** `left` and `right` are the piece's nodes as seen from the road. */
function buildPiece(site: Site, side: Side, left: number, right: number, face: Patch, built: Plots): void {
  const at = (node: number, beyondM: number, z: number): Point => site.behindWall(node, side, beyondM, z);
  const [backLeft, backRight] = [at(left, THICKNESS_M, HEIGHT_M), at(right, THICKNESS_M, HEIGHT_M)];
  built
    .near(backLeft)
    .paint(0xffffff)
    .panel(at(left, 0, 0), at(right, 0, 0), HEIGHT_M, face)
    .paint(0xc4c6c9)
    .face([at(left, 0, HEIGHT_M), at(right, 0, HEIGHT_M), backRight, backLeft])
    .face([at(right, THICKNESS_M, 0), at(left, THICKNESS_M, 0), backLeft, backRight]);
}

/** Carries the barrier's back down into the land, or to the underside of a bridge. */
function buildRetainingWall(site: Site, side: Side, left: number, right: number, bridged: boolean, built: Plots): void {
  const tops = [left, right].map((node) => site.behindWall(node, side, THICKNESS_M));
  const landM = site.lowestLandM(tops) - BURIED_M;
  const [footLeft, footRight] = tops.map(([x, y, z]): Point => [x, y, bridged ? z - DECK_M : Math.min(landM, z)]);
  built.near(footLeft).paint(0xa9acb0).face([footRight, footLeft, tops[0], tops[1]]);
}

/** The fence's shader draws its wires and posts, from the distance along the lap and the share of its height. */
function buildFence(site: Site, side: Side, left: number, right: number, fences: Plots): void {
  const [from, to] = [left, right].map((node) => site.behindWall(node, side, THICKNESS_M / 2, HEIGHT_M));
  const { segmentM } = site.track;
  fences.near(from).panel(from, to, FENCE_HEIGHT_M, [left * segmentM, 1, right * segmentM, 0]);
}
