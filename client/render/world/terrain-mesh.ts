import { BufferGeometry, Float32BufferAttribute, Vector3 } from 'three';
import { glslColour, type Stage } from '../stage.ts';
import { landShader } from './sky.ts';
import { TERRAIN_CELL_M, type Terrain } from './terrain.ts';

/** The land is drawn in tiles, each left out when it is not in view. This many to a side bounds their draw calls. */
const TILES_A_SIDE = 4;

export function addTerrain(stage: Stage, terrain: Terrain): void {
  const material = stage.material({
    vertexShader: `
      varying vec4 vGround;
      varying vec3 vLight;
      void main() {
        vGround = vec4(position.xy, min(hazeAt(position), 0.75), smoothstep(0.86, 0.7, normal.z));
        // Level land is lit as the verges and the plain are. Slopes are overdone, so that their shape shows.
        vLight = DAYLIGHT + 1.3 * (lightOn(normal) - lightOn(vec3(0.0, 0.0, 1.0)));
        gl_Position = project(position);
      }`,
    fragmentShader: `
      uniform sampler2D noise;
      varying vec4 vGround;
      varying vec3 vLight;
      ${landShader(stage.mood)}
      void main() {
        vec3 texel = texture2D(noise, vGround.xy * LAND_TILES_PER_M).rgb;
        vec3 colour = mix(land(texel), ${glslColour(stage.mood.gravel)} * (0.45 + 0.5 * texel.g), 0.7 * vGround.w);
        gl_FragColor = vec4(mix(colour * vLight, HORIZON, vGround.z), 1.0);
      }`,
  });
  const cells = Math.ceil(Math.max(terrain.columns, terrain.rows) / TILES_A_SIDE);
  for (let south = 0; south < terrain.rows; south += cells) {
    for (let west = 0; west < terrain.columns; west += cells) {
      const tile = tileAt(terrain, west, south, cells);
      if (tile) stage.add('terrain', tile, material).frustumCulled = true;
    }
  }
}

/** Cells that lie on the plain are left out. Null if all do. */
function tileAt(terrain: Terrain, west: number, south: number, cells: number): BufferGeometry | null {
  const [positions, normals, indices]: number[][] = [[], [], []];
  const vertices = new Int32Array((cells + 1) * (cells + 1)).fill(-1);
  const facing = new Vector3();
  const vertexAt = (column: number, row: number) => {
    const key = (row - south) * (cells + 1) + column - west;
    if (vertices[key] < 0) {
      const heightM = (east: number, north: number) => terrain.cornerM(column + east, row + north);
      vertices[key] = positions.length / 3;
      positions.push(terrain.westM + column * TERRAIN_CELL_M, terrain.southM + row * TERRAIN_CELL_M, heightM(0, 0));
      facing.set(heightM(-1, 0) - heightM(1, 0), heightM(0, -1) - heightM(0, 1), 2 * TERRAIN_CELL_M).normalize();
      normals.push(facing.x, facing.y, facing.z);
    }
    return vertices[key];
  };
  for (let row = south; row < south + cells; row++) {
    for (let column = west; column < west + cells; column++) {
      const isRaised = (east: number, north: number) => terrain.cornerM(column + east, row + north) !== 0;
      if (!(isRaised(0, 0) || isRaised(1, 0) || isRaised(0, 1) || isRaised(1, 1))) continue;
      const [southEast, northWest] = [vertexAt(column + 1, row), vertexAt(column, row + 1)];
      indices.push(vertexAt(column, row), southEast, northWest, southEast, vertexAt(column + 1, row + 1), northWest);
    }
  }
  if (indices.length === 0) return null;
  return new BufferGeometry()
    .setAttribute('position', new Float32BufferAttribute(positions, 3))
    .setAttribute('normal', new Float32BufferAttribute(normals, 3))
    .setIndex(indices);
}
