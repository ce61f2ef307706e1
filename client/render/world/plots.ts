import { ORIGIN, type Point, Shape } from '../shape.ts';

/** Larger plots cost fewer draw calls, and smaller ones leave out more of what can't be seen. */
const PLOT_M = 320;

/** Scenery of one material, cut into squares of land that are drawn or left out whole. */
export class Plots {
  readonly #shapes = new Map<string, Shape>();

  /** The shape to build into, with its origin at that of the world. */
  near([x, y]: Point): Shape {
    const key = `${Math.round(x / PLOT_M)} ${Math.round(y / PLOT_M)}`;
    const shape = this.#shapes.get(key) ?? new Shape();
    this.#shapes.set(key, shape);
    return shape.at(ORIGIN);
  }

  /** The shape to build into, with its origin at the point. */
  at(point: Point, headingRad: number, scale = 1): Shape {
    return this.near(point).at(point, headingRad, scale);
  }

  shapes(): Shape[] {
    return [...this.#shapes.values()];
  }
}
