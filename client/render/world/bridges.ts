// Where a hilly circuit crosses itself: a deck on two girders, between two abutments.
import { createPlace, locate, segmentsAhead } from '../../../shared/racing/track/place.ts';
import { type Point, SIDES, type Side } from '../shape.ts';
import type { Plots } from './plots.ts';
import type { Site } from './site.ts';

/** From the road down to the underside of its bridge. */
export const DECK_M = 0.8;
/** An abutment stands at least this far behind the lower road's wall. */
const SET_BACK_M = 2;
/** The girders stand just outside the barriers, and as high as they do. */
const GIRDER = { beyondM: 0.5, thicknessM: 0.35, topM: 1.2, colour: 0xc8322b, ribColour: 0x8e201c };
const CONCRETE = 0xb4b7bc;
/** Points across the upper road, as shares of the way to its walls, that must clear the lower one. */
const ACROSS = [-1.1, -0.5, 0, 0.5, 1.1];

/** The segments that have a road beneath them, and so no ground. */
export function bridgedSegments(site: Site): Set<number> {
  const { track } = site;
  const below = createPlace();
  const segments = new Set<number>();
  for (const { over, under, reach } of track.relief?.bridges ?? []) {
    for (let node = over - reach; node <= over + reach; node++) {
      const isOverRoad = ACROSS.some((share) => {
        const [x, y] = site.beside(node, share * site.wallM(node, share > 0 ? 1 : -1));
        const { segment, offsetM } = locate(track, x, y, under, below);
        const isNear = Math.abs(segmentsAhead(track, under, segment)) <= reach;
        return isNear && Math.abs(offsetM) < site.wallM(segment, offsetM > 0 ? 1 : -1) + SET_BACK_M;
      });
      if (isOverRoad) segments.add(site.wrap(node - 1)).add(site.wrap(node));
    }
  }
  return segments;
}

export function buildBridges(site: Site, bridged: ReadonlySet<number>, built: Plots): void {
  for (const node of bridged) {
    const under = (at: number, side: Side) => site.behindWall(at, side, GIRDER.beyondM, -DECK_M);
    built
      .near(under(node, 1))
      .paint(CONCRETE)
      .face([under(node, -1), under(node, 1), under(node + 1, 1), under(node + 1, -1)]);
    for (const side of SIDES) buildGirder(site, node, side, built);
    if (!bridged.has(site.wrap(node - 1))) buildAbutment(site, node, node - 1, built);
    if (!bridged.has(site.wrap(node + 1))) buildAbutment(site, node + 1, node + 2, built);
  }
}

function buildGirder(site: Site, node: number, side: Side, built: Plots): void {
  const [innerM, outerM] = [GIRDER.beyondM, GIRDER.beyondM + GIRDER.thicknessM];
  const section = (at: number): Point[] => [
    site.behindWall(at, side, innerM, -DECK_M),
    site.behindWall(at, side, outerM, -DECK_M),
    site.behindWall(at, side, outerM, GIRDER.topM),
    site.behindWall(at, side, innerM, GIRDER.topM),
  ];
  const [, foot, head] = section(node);
  const shape = built.near(foot).paint(GIRDER.colour);
  shape.loft([section(node), section(node + 1)]);
  shape
    .paint(GIRDER.ribColour)
    .strut(foot, head, 0.16)
    .strut(foot, section(node + 1)[2], 0.1);
}

/** A block under the road from `face`, where the deck begins, to `back`. */
function buildAbutment(site: Site, face: number, back: number, built: Plots): void {
  const top = (node: number, side: Side) => site.behindWall(node, side, GIRDER.beyondM + GIRDER.thicknessM, -0.3);
  const tops = [top(face, 1), top(face, -1), top(back, -1), top(back, 1)];
  const footM = site.lowestLandM([...tops, site.beside(face, 0)]) - 1;
  built
    .near(tops[0])
    .paint(CONCRETE)
    .loft([tops.map(([x, y]): Point => [x, y, footM]), tops]);
}
