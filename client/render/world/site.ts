import { length } from '../../../shared/math/scalar.ts';
import { nodeAt, segmentsAhead } from '../../../shared/racing/track/place.ts';
import type { Track } from '../../../shared/racing/track/track.ts';
import type { Point, Side } from '../shape.ts';

const CELL_M = 48;
/** Two nodes this far apart along the lap belong to different stretches of road. */
const OTHER_ROAD_M = 120;
/** Where two stretches share a wall, neither counts as standing in the other. */
const SHARED_WALL_M = 0.8;

const cellOf = (metres: number) => Math.floor(metres / CELL_M);
const keyOf = (column: number, row: number) => column * 4096 + row;

/** The land that a circuit is built on: where its road runs, and what is still free. Nodes wrap round the lap. */
export class Site {
  readonly track: Track;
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

  beside(node: number, offsetM: number, z = 0): Point {
    const { x, y, tangentX, tangentY } = this.track;
    const at = this.wrap(node);
    return [x[at] - tangentY[at] * offsetM, y[at] + tangentX[at] * offsetM, z];
  }

  behindWall(node: number, side: Side, beyondM: number, z = 0): Point {
    return this.beside(node, side * (this.wallM(node, side) + beyondM), z);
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

  /** Whether a point that belongs to `node` lies between the walls of another stretch, as at a crossing. */
  isOnOtherRoad([x, y]: Point, node: number): boolean {
    return this.#anyNode(x, y, 0, (other, alongM, offsetM) => {
      const apart = Math.abs(segmentsAhead(this.track, this.wrap(node), other));
      return (
        apart * this.track.segmentM > OTHER_ROAD_M &&
        Math.abs(alongM) <= this.#halfSliceM(other, offsetM) &&
        Math.abs(offsetM) < this.wallM(other, offsetM > 0 ? 1 : -1) - SHARED_WALL_M
      );
    });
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
