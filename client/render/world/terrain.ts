// The land round a hilly circuit, as a grid of heights. It is level with the road at the walls, rolls further out, and
// falls away to the plain.
import { MathUtils } from 'three';
import { Random } from '../../../shared/math/random.ts';
import { clamp, length } from '../../../shared/math/scalar.ts';
import { spotAt } from '../../../shared/racing/track/place.ts';
import type { Relief, Track } from '../../../shared/racing/track/track.ts';
import { valueNoise } from '../noise.ts';
import { SIDES } from '../shape.ts';

export const TERRAIN_CELL_M = 12;
/** No triangle reaches further than this from one of its corners. */
const DIAGONAL_M = TERRAIN_CELL_M * Math.SQRT2;
/** The land keeps this far under the road, so that it never shows through. The barriers hide the step. */
const UNDER_ROAD_M = 0.35;
/** The road's height is sampled this often, and less often on a long lap, so that the land is quick to make. */
const SAMPLE_EVERY_NODES = 5;
const MOST_SAMPLES = 400;
/** The land reaches the plain this far from the road: further from a higher circuit. */
const REACH = { leastM: 400, mostM: 700, perHeight: 5 };
/** Rolling hills begin and reach their full height at these distances from the road. */
const ROLLING = { fromM: 14, fullM: 170, leastM: 14, mostM: 40, tileM: 2600 };

export class Terrain {
  readonly columns: number;
  readonly rows: number;
  /** Where the first column and the first row lie. */
  readonly westM: number;
  readonly southM: number;
  readonly #heightsM: Float32Array;

  constructor(track: Track, relief: Relief) {
    const { x, y } = track;
    const highestM = Math.max(...relief.heightM);
    const reachM = clamp(REACH.perHeight * highestM, REACH.leastM, REACH.mostM);
    const marginM = reachM + 4 * TERRAIN_CELL_M;
    this.westM = Math.min(...x) - marginM;
    this.southM = Math.min(...y) - marginM;
    this.columns = Math.ceil((Math.max(...x) + marginM - this.westM) / TERRAIN_CELL_M) + 1;
    this.rows = Math.ceil((Math.max(...y) + marginM - this.southM) / TERRAIN_CELL_M) + 1;
    this.#heightsM = new Float32Array(this.columns * this.rows);
    this.#raise(track, relief, reachM, clamp(highestM, ROLLING.leastM, ROLLING.mostM));
    for (let node = 0; node < track.segments; node++) this.#cutUnder(track, relief, node);
  }

  /** The plain, at height 0, lies all round the grid. */
  cornerM(column: number, row: number): number {
    const inside = column >= 0 && column < this.columns && row >= 0 && row < this.rows;
    return inside ? this.#heightsM[row * this.columns + column] : 0;
  }

  /** The height on the triangles as they are drawn: each cell is split from its south-east corner to its north-west. */
  heightM(x: number, y: number): number {
    const [u, v] = [(x - this.westM) / TERRAIN_CELL_M, (y - this.southM) / TERRAIN_CELL_M];
    const [column, row] = [Math.floor(u), Math.floor(v)];
    const [east, north] = [u - column, v - row];
    const [southEastM, northWestM] = [this.cornerM(column + 1, row), this.cornerM(column, row + 1)];
    return east + north < 1
      ? this.cornerM(column, row) * (1 - east - north) + southEastM * east + northWestM * north
      : this.cornerM(column + 1, row + 1) * (east + north - 1) + southEastM * (1 - north) + northWestM * (1 - east);
  }

  /** Spreads the heights of the walls' feet over the land, by inverse distance. */
  #raise(track: Track, relief: Relief, reachM: number, rollingM: number): void {
    const heightsM = this.#heightsM;
    const weights = new Float32Array(heightsM.length);
    const nearestM = new Float32Array(heightsM.length).fill(reachM);
    const stride = Math.max(SAMPLE_EVERY_NODES, Math.ceil(track.segments / MOST_SAMPLES));
    for (let node = 0; node < track.segments; node += stride) {
      for (const offsetM of [track.leftWallM[node], -track.rightWallM[node]]) {
        const { x, y } = spotAt(track, node * track.segmentM, offsetM);
        const z = relief.heightM[node] + relief.crossSlope[node] * offsetM;
        this.#forCornersNear(x, y, reachM, (corner, dx, dy) => {
          const awayM = length(dx, dy) + 1;
          if (awayM >= reachM) return;
          const nearness = (reachM - awayM) / awayM;
          const weight = nearness * nearness * nearness;
          weights[corner] += weight;
          heightsM[corner] += weight * z;
          nearestM[corner] = Math.min(nearestM[corner], awayM);
        });
      }
    }
    const noise = valueNoise(new Random(track.segments), 14);
    const tilesACell = TERRAIN_CELL_M / ROLLING.tileM;
    weights.forEach((weight, corner) => {
      if (weight === 0) return;
      const swell = noise((corner % this.columns) * tilesACell, Math.floor(corner / this.columns) * tilesACell) - 0.25;
      const hillM = rollingM * swell * MathUtils.smoothstep(nearestM[corner], ROLLING.fromM, ROLLING.fullM);
      const abovePlain = 1 - MathUtils.smoothstep(nearestM[corner], reachM / 4, reachM);
      heightsM[corner] = (heightsM[corner] / weight + hillM) * abovePlain;
    });
  }

  /** Lowers each corner whose triangles could reach the road at a node, to below all of the road that they could reach. */
  #cutUnder(track: Track, relief: Relief, node: number): void {
    const { x, y, tangentX, tangentY, curvature, leftWallM, rightWallM, segmentM } = track;
    const [leftM, rightM] = [leftWallM[node], -rightWallM[node]];
    const withinM = DIAGONAL_M + segmentM;
    this.#forCornersNear(x[node], y[node], Math.max(leftM, -rightM) + withinM, (corner, dx, dy) => {
      const alongM = dx * tangentX[node] + dy * tangentY[node];
      const offsetM = dy * tangentX[node] - dx * tangentY[node];
      if (length(alongM, offsetM - clamp(offsetM, rightM, leftM)) > withinM) return;
      for (const side of SIDES) {
        const acrossM = clamp(offsetM + side * DIAGONAL_M, rightM, leftM);
        const gradient =
          (relief.gradient[node] + relief.twist[node] * acrossM) / Math.max(1 - curvature[node] * acrossM, 0.3);
        const roadM = relief.heightM[node] + relief.crossSlope[node] * acrossM + gradient * alongM;
        this.#heightsM[corner] = Math.min(this.#heightsM[corner], roadM - UNDER_ROAD_M);
      }
    });
  }

  /** Visits the corners of a square round a point, with how far each is from it. */
  #forCornersNear(x: number, y: number, halfM: number, visit: (corner: number, dx: number, dy: number) => void): void {
    const cells = (metres: number, count: number) => clamp(Math.ceil(metres / TERRAIN_CELL_M), 0, count);
    const [west, east] = [x - halfM, x + halfM].map((edge) => cells(edge - this.westM, this.columns));
    const [south, north] = [y - halfM, y + halfM].map((edge) => cells(edge - this.southM, this.rows));
    for (let row = south; row < north; row++) {
      const dy = this.southM + row * TERRAIN_CELL_M - y;
      for (let column = west; column < east; column++) {
        visit(row * this.columns + column, this.westM + column * TERRAIN_CELL_M - x, dy);
      }
    }
  }
}
