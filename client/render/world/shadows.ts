// The scenery's shadows, laid on the ground once, since the sun stands still.
import { BufferAttribute, BufferGeometry } from 'three';
import { length } from '../../../shared/math/scalar.ts';
import type { Mood } from '../mood.ts';
import { shadowPerMetre } from '../stage.ts';
import type { Site } from './site.ts';

/** A shadow whose edge is further than this from the ground hangs in the air, as it would over the side of a bridge. */
const ADRIFT_M = 0.5;
/** No road is this steep, so a steeper edge of a shadow must span two levels. */
const STEEPEST = 0.8;

/** For each vertex, the height of the ground under it. */
export function groundUnder({ attributes: { position } }: BufferGeometry, site: Site): BufferAttribute {
  const heightsM = new Float32Array(position.count);
  for (let vertex = 0; site.terrain && vertex < position.count; vertex++) {
    const z = position.getZ(vertex);
    heightsM[vertex] = Math.min(site.groundBelowM(position.getX(vertex), position.getY(vertex), z), z);
  }
  return new BufferAttribute(heightsM, 1);
}

/** `caster` has the attribute `groundM`, from `groundUnder`. */
export function shadowOf(caster: BufferGeometry, site: Site, mood: Mood): BufferGeometry {
  const { position, groundM } = caster.attributes;
  const [reachX, reachY] = shadowPerMetre(mood);
  const fallen = new BufferAttribute(new Float32Array(3 * position.count), 3);
  const fall = (vertex: number, levelM: number) => {
    const z = position.getZ(vertex);
    const x = position.getX(vertex) + reachX * (z - levelM);
    const y = position.getY(vertex) + reachY * (z - levelM);
    fallen.setXYZ(vertex, x, y, site.terrain ? site.groundBelowM(x, y, z) : 0);
  };
  for (let vertex = 0; vertex < position.count; vertex++) {
    fall(vertex, groundM.getX(vertex));
    // On a slope or at an edge, the shadow meets the ground at another height than its caster's foot.
    if (Math.abs(fallen.getZ(vertex) - groundM.getX(vertex)) > ADRIFT_M) fall(vertex, fallen.getZ(vertex));
  }
  const shadow = new BufferGeometry().setAttribute('position', fallen);
  return shadow.setIndex(site.terrain ? grounded(caster.index?.array ?? [], fallen, site) : caster.index);
}

/** The triangles whose edges all lie on the ground. */
function grounded(corners: ArrayLike<number>, fallen: BufferAttribute, site: Site): number[] {
  const liesDown = (from: number, to: number) => {
    const riseM = Math.abs(fallen.getZ(to) - fallen.getZ(from));
    if (riseM < ADRIFT_M) return true;
    const runM = length(fallen.getX(to) - fallen.getX(from), fallen.getY(to) - fallen.getY(from));
    const [x, y, z] = [0, 1, 2].map((axis) => (fallen.getComponent(from, axis) + fallen.getComponent(to, axis)) / 2);
    return riseM < ADRIFT_M + STEEPEST * runM && Math.abs(site.groundBelowM(x, y, z + ADRIFT_M) - z) < ADRIFT_M;
  };
  const kept: number[] = [];
  for (let at = 0; at < corners.length; at += 3) {
    const [a, b, c] = [corners[at], corners[at + 1], corners[at + 2]];
    if (liesDown(a, b) && liesDown(b, c) && liesDown(c, a)) kept.push(a, b, c);
  }
  return kept;
}
