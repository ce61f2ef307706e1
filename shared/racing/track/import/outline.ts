// What every reader makes of a file, and the geometry that the later steps share.
import { length } from '../../../math/scalar.ts';

export interface Point {
  x: number;
  y: number;
}

/** A point of a file, in metres. */
export interface Sample extends Point {
  sidesM?: readonly [right: number, left: number];
  heightM?: number;
  /** Where the file has it: "line 12". */
  at: string;
}

/** A line that may become a circuit. */
export interface Outline {
  title?: string;
  /** Tells it from the file's other layouts. */
  label?: string;
  samples: readonly Sample[];
  /**
   * A `drawn` line is raced as it stands if it can be. A `gps` line is always cleaned, and cut to one lap. A `timed`
   * one is a `gps` line that is known to be a recording, so a sudden long step in it is a fault, not a straight.
   */
  origin: 'drawn' | 'gps' | 'timed';
  notes: readonly string[];
}

/** A file's layouts, the likeliest first. */
export interface Reading {
  outlines: Outline[];
  /** Why the first cannot be taken for granted, if it cannot. */
  doubt?: string;
}

export function distanceM(from: Point, to: Point): number {
  return length(to.x - from.x, to.y - from.y);
}

/** From each point to the next, so one fewer than the points. */
export function stepsM(line: readonly Point[]): number[] {
  return line.slice(1).map((point, index) => distanceM(line[index], point));
}

/** From the first point to each, along the line. */
export function distancesAlongM(line: readonly Point[]): number[] {
  let totalM = 0;
  return line.map((point, index) => {
    totalM += distanceM(line[Math.max(index - 1, 0)], point);
    return totalM;
  });
}

export function lineLengthM(line: readonly Point[]): number {
  return sum(stepsM(line));
}

export function lapLengthM(loop: readonly Point[]): number {
  return loop.length > 0 ? lineLengthM([...loop, loop[0]]) : 0;
}

/** The cosine of the turn at `point`: 1 for straight on, and -1 for straight back. */
export function turnCosine(before: Point, point: Point, after: Point): number {
  const along = (point.x - before.x) * (after.x - point.x) + (point.y - before.y) * (after.y - point.y);
  return along / (distanceM(before, point) * distanceM(point, after) || 1);
}

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** Zero for no values. */
export function median(values: readonly number[]): number {
  return Float64Array.from(values).sort()[values.length >> 1] ?? 0;
}

/** The median of a normal variable's absolute value, in standard deviations. */
export const NORMAL_MAD = 0.6745;

/** From the least value to the greatest. */
export function range(values: readonly number[]): number {
  return values.reduce((a, b) => Math.max(a, b), -Infinity) - values.reduce((a, b) => Math.min(a, b), Infinity);
}

/** The first item with the highest score. There must be one. */
export function maxBy<Item>(items: readonly Item[], score: (item: Item) => number): Item {
  const scores = items.map(score);
  return items[scores.reduce((best, value, index) => (value > scores[best] ? index : best), 0)];
}
