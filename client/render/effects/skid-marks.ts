import type { Surface } from '../../../shared/racing/track/surface.ts';
import { Batch, square } from '../batch.ts';
import { BLENDED, type Stage } from '../stage.ts';

const CAPACITY = 2400;
/** From x and y, to x and y, darkness, and the surface's height and two slopes. */
const STRIDE = 8;
const RANGE_M = 130;

const SHADERS = {
  vertexShader: `
    attribute vec4 ends, shade;
    varying vec2 vMark;
    void main() {
      vMark = vec2(position.y, shade.x);
      gl_Position = projectStroke(ends, shade.yzw, 0.22);
    }`,
  fragmentShader: `
    varying vec2 vMark;
    void main() { gl_FragColor = vec4(0.03, 0.03, 0.03, 1.0) * vMark.y * min(2.5 - 2.5 * abs(vMark.x), 1.0); }`,
};

/** Rubber on the road, which stays until newer marks need its place. */
export class SkidMarks {
  readonly #marks = new Float32Array(CAPACITY * STRIDE);
  readonly #batch: Batch;
  #laid = 0;

  constructor(stage: Stage) {
    const material = stage.material({ ...BLENDED, ...SHADERS });
    const attributes = ['ends', 'shade'];
    this.#batch = new Batch(stage, {
      pass: 'decals',
      geometry: square(),
      material,
      attributes,
      capacity: CAPACITY / 3,
    });
  }

  lay(fromX: number, fromY: number, toX: number, toY: number, darkness: number, surface: Surface): void {
    const at = (this.#laid++ % CAPACITY) * STRIDE;
    this.#marks[at] = fromX;
    this.#marks[at + 1] = fromY;
    this.#marks[at + 2] = toX;
    this.#marks[at + 3] = toY;
    this.#marks[at + 4] = darkness;
    this.#marks[at + 5] = surface.heightM;
    this.#marks[at + 6] = surface.slopeX;
    this.#marks[at + 7] = surface.slopeY;
  }

  clear(): void {
    this.#laid = 0;
  }

  /** Newest first, since those are kept if there are too many. */
  draw(nearX: number, nearY: number): void {
    const marks = this.#marks;
    for (let mark = this.#laid - 1; mark >= Math.max(this.#laid - CAPACITY, 0); mark--) {
      const at = (mark % CAPACITY) * STRIDE;
      const awayM = Math.max(Math.abs(marks[at] - nearX), Math.abs(marks[at + 1] - nearY));
      if (awayM > RANGE_M) continue;
      this.#batch.put(marks[at], marks[at + 1], marks[at + 2], marks[at + 3]);
      this.#batch.put(
        marks[at + 4] * Math.min(3 - (3 * awayM) / RANGE_M, 1),
        marks[at + 5],
        marks[at + 6],
        marks[at + 7],
      );
    }
    this.#batch.show();
  }
}
