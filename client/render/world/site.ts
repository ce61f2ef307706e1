import { clamp, length } from '../../../shared/math/scalar.ts';
import { nodeAt, segmentsAhead } from '../../../shared/racing/track/place.ts';
import { createSurface, surfaceAt } from '../../../shared/racing/track/surface.ts';
import type { Track } from '../../../shared/racing/track/track.ts';
import type { Point, Side } from '../shape.ts';
import { Terrain } from './terrain.ts';

const CELL_M = 48;
/** Two nodes this far apart along the lap belong to different stretches of road. */
const OTHER_ROAD_M = 120;
/** Where two stretches share a wall, neither counts as standing in the other. */
const SHARED_WALL_M = 0.8;
/** A point that is this far behind a wall, or this far under the surface, still stands on the road. */
const BARRIER_M = 0.5;
const ON_ROAD_M = 0.1;

const cellOf = (metres: number) => Math.floor(metres / CELL_M);
const keyOf = (column: number, row: number) => column * 4096 + row;

/** The land that a circuit is built on: where its road runs, and what is still free. Nodes wrap round the lap. */
export class Site {
  readonly track: Track;
  /** Null round a flat track, which lies on the plain. */
  readonly terrain: Terrain | null;
  readonly #surface = createSurface();
  readonly #cells = new Map<number, number[]>();
  readonly #widestM: number;
  readonly #claims: { x: number; y: number; radiusM: number }[] = [];

  constructor(track: Track) {
    this.track = track;
    this.#widestM = Math.max(...track.leftWallM, ...track.rightWallM);
    for (let node = 0; node < track.segments; node++) {
      const key = keyOf(cellOf(track.x[node]), cellOf(track.y[node]));
      if (!this.#cells.get(key)?.push(node)) this.#cells.set(key, [node]);
    }
    this.terrain = track.relief && new Terrain(track, track.relief);
  }

  wrap(node: number): number {
    return nodeAt(this.track, node);
  }

  /** How many nodes make up a distance. */
  nodesIn(distanceM: number): number {
    return Math.round(distanceM / this.track.segmentM);
  }

  headingRad(node: number): number {
    return Math.atan2(this.track.tangentY[this.wrap(node)], this.track.tangentX[this.wrap(node)]);
  }

  edgeM(node: number, side: Side): number {
    return (side > 0 ? this.track.leftM : this.track.rightM)[this.wrap(node)];
  }

  wallM(node: number, side: Side): number {
    return (side > 0 ? this.track.leftWallM : this.track.rightWallM)[this.wrap(node)];
  }

  /** A point `upM` above the road, or beyond a wall, above the wall's foot. */
  beside(node: number, offsetM: number, upM = 0): Point {
    const { x, y, tangentX, tangentY, leftWallM, rightWallM, relief } = this.track;
    const at = this.wrap(node);
    const acrossM = clamp(offsetM, -rightWallM[at], leftWallM[at]);
    const roadM = relief ? relief.heightM[at] + relief.crossSlope[at] * acrossM : 0;
    return [x[at] - tangentY[at] * offsetM, y[at] + tangentX[at] * offsetM, roadM + upM];
  }

  behindWall(node: number, side: Side, beyondM: number, upM = 0): Point {
    return this.beside(node, side * (this.wallM(node, side) + beyondM), upM);
  }

  /** The point of the road at (x, y), on the stretch that `node` belongs to. */
  onRoad(x: number, y: number, node: number): Point {
    return [x, y, surfaceAt(this.track, x, y, node, this.#surface).heightM];
  }

  /** The point of the land that is above or below this one. */
  onLand([x, y]: Point): Point {
    return [x, y, this.terrain?.heightM(x, y) ?? 0];
  }

  lowestLandM(points: readonly Point[]): number {
    return Math.min(...points.map((point) => this.onLand(point)[2]));
  }

  /** The height of what a thing would fall on from a point: a road, or else the land. */
  groundBelowM(x: number, y: number, z: number): number {
    let groundM = this.terrain?.heightM(x, y) ?? 0;
    this.#anyNode(x, y, 0, (node, alongM, offsetM) => {
      if (this.#isInSlice(node, alongM, offsetM, BARRIER_M)) {
        const roadM = this.onRoad(x, y, node)[2];
        if (roadM < z + ON_ROAD_M) groundM = Math.max(groundM, roadM);
      }
      return false;
    });
    return groundM;
  }

  /** Whether a node is on a bridge, under one, or close to either. */
  isAtBridge(node: number): boolean {
    return (this.track.relief?.bridges ?? []).some(({ over, under, reach }) =>
      [over, under].some((centre) => Math.abs(segmentsAhead(this.track, centre, this.wrap(node))) <= 2 * reach),
    );
  }

  /** Whether a circle lies outside all the walls, and off all that has been claimed. */
  isFree([x, y]: Point, radiusM: number): boolean {
    if (this.#claims.some((claim) => length(claim.x - x, claim.y - y) < claim.radiusM + radiusM)) return false;
    return !this.#anyNode(x, y, radiusM, (node, alongM, offsetM) => {
      const outsideM = Math.max(Math.abs(offsetM) - this.wallM(node, offsetM > 0 ? 1 : -1), 0);
      return length(Math.max(Math.abs(alongM) - this.#halfSliceM(node, offsetM), 0), outsideM) < radiusM;
    });
  }

  /** Takes all the circles if all are free, and says whether it did. */
  claim(centres: readonly Point[], radiusM: number): boolean {
    if (!centres.every((centre) => this.isFree(centre, radiusM))) return false;
    for (const [x, y] of centres) this.#claims.push({ x, y, radiusM });
    return true;
  }

  /** Whether a point that belongs to `node` lies between the walls of another stretch, as at a level crossing. */
  isOnOtherRoad([x, y]: Point, node: number): boolean {
    if (this.track.relief) return false;
    return this.#anyNode(x, y, 0, (other, alongM, offsetM) => {
      const apart = Math.abs(segmentsAhead(this.track, this.wrap(node), other));
      return apart * this.track.segmentM > OTHER_ROAD_M && this.#isInSlice(other, alongM, offsetM, -SHARED_WALL_M);
    });
  }

  #isInSlice(node: number, alongM: number, offsetM: number, beyondWallM: number): boolean {
    return (
      Math.abs(alongM) <= this.#halfSliceM(node, offsetM) &&
      Math.abs(offsetM) < this.wallM(node, offsetM > 0 ? 1 : -1) + beyondWallM
    );
  }

  /** Each node stands for a slice across the road, which fans out on the outside of a bend. */
  #halfSliceM(node: number, offsetM: number): number {
    const withinM = Math.min(Math.abs(offsetM), this.#widestM);
    return 0.55 * this.track.segmentM * (1 + Math.abs(this.track.curvature[node]) * withinM);
  }

  #anyNode(x: number, y: number, radiusM: number, test: (node: number, alongM: number, offsetM: number) => boolean) {
    const { track } = this;
    const reachM = radiusM + this.#widestM + track.segmentM;
    for (let column = cellOf(x - reachM); column <= cellOf(x + reachM); column++) {
      for (let row = cellOf(y - reachM); row <= cellOf(y + reachM); row++) {
        for (const node of this.#cells.get(keyOf(column, row)) ?? []) {
          const dx = x - track.x[node];
          const dy = y - track.y[node];
          const alongM = dx * track.tangentX[node] + dy * track.tangentY[node];
          if (test(node, alongM, dy * track.tangentX[node] - dx * track.tangentY[node])) return true;
        }
      }
    }
    return false;
  }
}
