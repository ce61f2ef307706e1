import {
  type BufferGeometry,
  DynamicDrawUsage,
  InstancedBufferGeometry,
  InstancedInterleavedBuffer,
  InterleavedBufferAttribute,
  type Mesh,
  type ShaderMaterial,
} from 'three';
import type { Surface } from '../../shared/racing/track/surface.ts';
import { blueOf, greenOf, redOf } from './colour.ts';
import { Shape } from './shape.ts';
import type { Pass, Stage } from './stage.ts';

/** The square from -1 to 1, which a batch's shader stretches into place. */
export const square = (): BufferGeometry =>
  new Shape()
    .face([
      [-1, -1, 0],
      [1, -1, 0],
      [1, 1, 0],
      [-1, 1, 0],
    ])
    .geometry();

interface BatchPlan {
  pass: Pass;
  geometry: BufferGeometry;
  material: ShaderMaterial;
  /** The shader's `vec4` attributes, in the order in which each copy `put`s them. */
  attributes: readonly string[];
  /** Copies beyond this many are left out. */
  capacity: number;
}

/** Copies of one geometry in one draw call, listed anew for each frame with no allocation. */
export class Batch {
  readonly #buffer: InstancedInterleavedBuffer;
  readonly #geometry = new InstancedBufferGeometry();
  readonly #mesh: Mesh;
  #written = 0;

  constructor(stage: Stage, { pass, geometry, material, attributes, capacity }: BatchPlan) {
    const stride = 4 * attributes.length;
    this.#buffer = new InstancedInterleavedBuffer(new Float32Array(capacity * stride), stride);
    this.#buffer.setUsage(DynamicDrawUsage);
    this.#geometry.setIndex(geometry.index);
    Object.assign(this.#geometry.attributes, geometry.attributes);
    for (const [index, name] of attributes.entries()) {
      this.#geometry.setAttribute(name, new InterleavedBufferAttribute(this.#buffer, 4, 4 * index));
    }
    this.#mesh = stage.add(pass, this.#geometry, material);
    this.#mesh.visible = false;
  }

  put(a: number, b: number, c: number, d: number): this {
    const values = this.#buffer.array;
    if (this.#written === values.length) return this;
    values[this.#written++] = a;
    values[this.#written++] = b;
    values[this.#written++] = c;
    values[this.#written++] = d;
    return this;
  }

  putColour(colour: number, fourth: number): this {
    return this.put(redOf(colour), greenOf(colour), blueOf(colour), fourth);
  }

  putSurface({ heightM, slopeX, slopeY }: Surface): this {
    return this.put(heightM, slopeX, slopeY, 0);
  }

  /** Shows what was put since the last call, and starts the next list. */
  show(): void {
    this.#geometry.instanceCount = this.#written / this.#buffer.stride;
    this.#mesh.visible = this.#written > 0;
    this.#buffer.needsUpdate = true;
    this.#written = 0;
  }
}
