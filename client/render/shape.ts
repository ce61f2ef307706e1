import { BufferGeometry, Float32BufferAttribute, Vector3 } from 'three';
import { TAU } from '../../shared/math/scalar.ts';
import { blueOf, greenOf, redOf } from './colour.ts';

export type Point = readonly [x: number, y: number, z: number];
export const ORIGIN: Point = [0, 0, 0];
/** A rectangle of a texture: left, top, right, bottom. */
export type Patch = readonly [number, number, number, number];

/** 1 is to the left, and -1 to the right. */
export const SIDES = [1, -1] as const;
export type Side = (typeof SIDES)[number];

/** `count` points round a unit circle, each put in its place by `place`. */
export function ring(count: number, place: (cos: number, sin: number) => Point): Point[] {
  return Array.from({ length: count }, (_, index) => {
    const angleRad = (TAU * (index + 0.5)) / count;
    return place(Math.cos(angleRad), Math.sin(angleRad));
  });
}

const centreOf = (points: readonly Point[]) =>
  points.reduce((sum, point) => sum.add(new Vector3(...point)), new Vector3()).divideScalar(points.length);

/** Twice the area, in the direction from which the corners run counter-clockwise. */
function facingOf(corners: readonly Point[]): Vector3 {
  const facing = new Vector3();
  corners.forEach(([x, y, z], index) => {
    const [nextX, nextY, nextZ] = corners[(index + 1) % corners.length];
    facing.x += (y - nextY) * (z + nextZ);
    facing.y += (z - nextZ) * (x + nextX);
    facing.z += (x - nextX) * (y + nextY);
  });
  return facing;
}

/** Gathers many solids into one geometry, and so into one draw call. */
export class Shape {
  readonly #positions: number[] = [];
  readonly #normals: number[] = [];
  readonly #tints: number[] = [];
  readonly #uvs: number[] = [];
  readonly #indices: number[] = [];
  #colour = 0xffffff;
  #u = 0;
  #v = 0;
  #origin = { x: 0, y: 0, z: 0, cos: 1, sin: 0, scale: 1 };

  /** Sets the colour of what follows, and two numbers that reach the shader as `uv`. */
  paint(colour: number, u = 0, v = 0): this {
    this.#colour = colour;
    this.#u = u;
    this.#v = v;
    return this;
  }

  /** Sets where what follows stands: its x axis points along the heading. */
  at([x, y, z]: Point, headingRad = 0, scale = 1): this {
    this.#origin = { x, y, z, cos: Math.cos(headingRad), sin: Math.sin(headingRad), scale };
    return this;
  }

  /** A convex polygon, seen from where its corners run counter-clockwise. */
  face(corners: readonly Point[]): this {
    const facing = facingOf(corners).normalize();
    const first = this.#positions.length / 3;
    for (const corner of corners) this.#vertex(corner, facing);
    for (let corner = 2; corner < corners.length; corner++) {
      this.#indices.push(first, first + corner - 1, first + corner);
    }
    return this;
  }

  /** An upright picture, whose foot runs from `left` to `right` as its reader sees it. */
  panel(left: Point, right: Point, heightM: number, [u0, v0, u1, v1]: Patch): this {
    this.face([left, right, [right[0], right[1], right[2] + heightM], [left[0], left[1], left[2] + heightM]]);
    this.#uvs.splice(-8, 8, u0, v1, u1, v1, u1, v0, u0, v0);
    return this;
  }

  box([x0, y0, z0]: Point, [x1, y1, z1]: Point): this {
    const level = (z: number): Point[] => [
      [x0, y0, z],
      [x1, y0, z],
      [x1, y1, z],
      [x0, y1, z],
    ];
    return this.loft([level(z0), level(z1)]);
  }

  /** A thin rod. */
  strut(from: Point, to: Point, radiusM: number): this {
    const along = new Vector3(...to).sub(new Vector3(...from));
    const across = new Vector3(0.1, 0.2, 1).cross(along).setLength(radiusM);
    const third = along.cross(across).setLength(radiusM);
    const end = ([x, y, z]: Point) =>
      ring(3, (a, b) => [
        x + a * across.x + b * third.x,
        y + a * across.y + b * third.y,
        z + a * across.z + b * third.z,
      ]);
    return this.loft([end(from), end(to)], { smooth: true, open: true });
  }

  /** Stretches a skin over rings of equally many points. They may run either way round: it always faces outward. */
  loft(given: readonly (readonly Point[])[], { smooth = false, open = false } = {}): this {
    const axis = centreOf(given[given.length - 1]).sub(centreOf(given[0]));
    const winding = given.reduce((sum, points) => sum + facingOf(points).dot(axis), 0);
    const rings = winding >= 0 ? given : given.toReversed();
    const count = rings[0].length;
    const points = rings.flat();
    const quads = Array.from({ length: points.length - count }, (_, index) => {
      const next = index - (index % count) + ((index + 1) % count);
      return [index, next, next + count, index + count];
    });
    if (smooth) this.#smoothSkin(points, quads);
    else for (const quad of quads) this.face(quad.map((index) => points[index]));
    return open ? this : this.face(rings[0].toReversed()).face(rings[rings.length - 1]);
  }

  /** Adds a copy of another shape, in its own colours. */
  stamp(other: Shape): this {
    const first = this.#positions.length / 3;
    const from = other.#positions;
    const facing = new Vector3();
    for (let at = 0; at < from.length; at += 3) {
      this.#place([from[at], from[at + 1], from[at + 2]], facing.fromArray(other.#normals, at));
    }
    this.#tints.push(...other.#tints);
    this.#uvs.push(...other.#uvs);
    for (const index of other.#indices) this.#indices.push(first + index);
    return this;
  }

  geometry(): BufferGeometry {
    return new BufferGeometry()
      .setAttribute('position', new Float32BufferAttribute(this.#positions, 3))
      .setAttribute('normal', new Float32BufferAttribute(this.#normals, 3))
      .setAttribute('tint', new Float32BufferAttribute(this.#tints, 3))
      .setAttribute('uv', new Float32BufferAttribute(this.#uvs, 2))
      .setIndex(this.#indices);
  }

  #smoothSkin(points: readonly Point[], quads: readonly number[][]): void {
    const first = this.#positions.length / 3;
    const facings = points.map(() => new Vector3());
    for (const quad of quads) {
      const facing = facingOf(quad.map((index) => points[index])).normalize();
      for (const index of quad) facings[index].add(facing);
      for (const corner of [0, 1, 2, 0, 2, 3]) this.#indices.push(first + quad[corner]);
    }
    for (const [index, point] of points.entries()) this.#vertex(point, facings[index].normalize());
  }

  #vertex(point: Point, facing: Vector3): void {
    this.#place(point, facing);
    this.#tints.push(redOf(this.#colour), greenOf(this.#colour), blueOf(this.#colour));
    this.#uvs.push(this.#u, this.#v);
  }

  #place([along, across, up]: Point, facing: Vector3): void {
    const { x, y, z, cos, sin, scale } = this.#origin;
    this.#positions.push(
      x + (along * cos - across * sin) * scale,
      y + (along * sin + across * cos) * scale,
      z + up * scale,
    );
    this.#normals.push(facing.x * cos - facing.y * sin, facing.x * sin + facing.y * cos, facing.z);
  }
}
