import { CAR } from '../../../shared/racing/sim/car.ts';
import type { Pose } from '../../../shared/racing/sim/pose.ts';
import { createSurface, surfaceAt } from '../../../shared/racing/track/surface.ts';
import type { Track } from '../../../shared/racing/track/track.ts';
import { Batch } from '../batch.ts';
import { mixColours } from '../colour.ts';
import { isGone } from '../handling.ts';
import { ring, Shape } from '../shape.ts';
import { BLENDED, type Stage, VERTEX_COLOURED } from '../stage.ts';

const HEIGHT_M = 1.05;
const WIRE_M = 0.012;

const SHADERS = {
  vertexShader: `
    attribute vec4 place, paint, ground;
    varying vec3 vColour;
    void main() {
      // Wires thicken with distance, so that they stay a pixel or two wide.
      vec3 point = position + normal * 0.0016 * distance(place.xy, cameraPosition.xy);
      vColour = paint.rgb;
      gl_Position = project(vec3(place.xy, ground.x) + standing(place.z, ground.xyz) * point);
    }`,
  fragmentShader: VERTEX_COLOURED,
};

/** Wire boxes the size of a car, which show through everything. */
export class Outlines {
  readonly #track: Track;
  readonly #surface = createSurface();
  readonly #batch: Batch;
  readonly #paints: readonly number[];

  constructor(stage: Stage, track: Track, paints: readonly number[]) {
    this.#track = track;
    this.#paints = paints.map((paint) => mixColours(paint, 0xffffff, 0.5));
    const [floor, roof] = [0, HEIGHT_M].map((z) =>
      ring(4, (x, y) => [(Math.sign(x) * CAR.lengthM) / 2, (Math.sign(y) * CAR.widthM) / 2, z]),
    );
    const shape = new Shape();
    for (let corner = 0; corner < 4; corner++) {
      shape.strut(floor[corner], roof[corner], WIRE_M);
      for (const level of [floor, roof]) shape.strut(level[corner], level[(corner + 1) % 4], WIRE_M);
    }
    this.#batch = new Batch(stage, {
      pass: 'overlay',
      geometry: shape.geometry(),
      material: stage.material({ ...BLENDED, ...SHADERS, depthTest: false }),
      attributes: ['place', 'paint', 'ground'],
      capacity: paints.length,
    });
  }

  draw(poses: readonly Pose[] | null): void {
    for (let slot = 0; poses && slot < poses.length; slot++) {
      const pose = poses[slot];
      if (isGone(pose)) continue;
      this.#batch.put(pose.x, pose.y, pose.headingRad, 0).putColour(this.#paints[slot], 1);
      this.#batch.putSurface(surfaceAt(this.#track, pose.x, pose.y, pose.segment, this.#surface));
    }
    this.#batch.show();
  }
}
