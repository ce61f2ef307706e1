// A predicted screen draws a moment that the server has yet to simulate, so the truth about a picture comes after it.
import { wrapAngle } from '../../shared/math/scalar.ts';
import type { Frame } from '../../shared/racing/frame.ts';
import type { Pose } from '../../shared/racing/sim/pose.ts';

/** How long pictures wait for their truth while nobody drives: a client's lead on all but the worst links. */
export const HOLD_BACK_MS = 300;
/** Waiting pictures are shown one after another, for an even pace, for as long as their wait is this near to right. */
const HOLD_SLACK_MS = 40;
/** An error that is older than this says nothing about the picture. */
const KEPT_MS = 1500;

export interface Picture {
  /** In virtual time. */
  atMs: number;
  frame: Frame;
  /** Where a car really was at the moment for which the own car is drawn. Null until that is known. */
  truthOf(slot: number): Pose | null;
}

export interface Outlined {
  frame: Frame;
  /** By slot. Null for a car whose truth is unknown. */
  outlines: (Pose | null)[];
  /** 0 if every outline is the truth about this very frame. Else, how old the errors are that they show. */
  outlineAgeMs: number;
}

/** One screen's recent pictures. */
export class Hindsight {
  readonly #pictures: Picture[] = [];
  #shown: Picture | null = null;

  add(picture: Picture): void {
    this.#pictures.push(picture);
    while (picture.atMs - this.#pictures[0].atMs > KEPT_MS) this.#pictures.shift();
  }

  /**
   * The newest picture if it must be `live`, else one that has waited. Where the truth is still to come, a car's
   * outline stands off from it by the newest error that is known. Null before the first picture.
   */
  show(live: boolean): Outlined | null {
    const pictures = this.#pictures;
    if (pictures.length === 0) return null;
    const index = live ? pictures.length - 1 : this.#waitedIndex();
    const { atMs, frame } = pictures[index];
    const sinceMs = this.#shown?.atMs ?? Number.NEGATIVE_INFINITY;
    const impacts = pictures.flatMap((each) => (each.atMs > sinceMs && each.atMs <= atMs ? each.frame.impacts : []));
    this.#shown = pictures[index];

    let outlineAgeMs = 0;
    const outlines = frame.cars.map((drawn, slot) => {
      for (let back = index; back >= 0; back--) {
        const truth = pictures[back].truthOf(slot);
        if (!truth) continue;
        outlineAgeMs = Math.max(outlineAgeMs, atMs - pictures[back].atMs);
        return carryError(pictures[back].frame.cars[slot], truth, drawn);
      }
      return null;
    });
    return { frame: { ...frame, impacts }, outlines, outlineAgeMs };
  }

  #waitedIndex(): number {
    const pictures = this.#pictures;
    const dueMs = pictures[pictures.length - 1].atMs - HOLD_BACK_MS;
    const next = this.#shown ? pictures.indexOf(this.#shown) + 1 : 0;
    if (Math.abs(pictures[next]?.atMs - dueMs) <= HOLD_SLACK_MS) return next;
    const due = pictures.findLastIndex(({ atMs }) => atMs <= dueMs);
    return Math.max(due, 0);
  }
}

/** `truth` as it would lie if `drawn` had moved on to `now` with the same error, turning as the car has turned. */
function carryError(drawn: Pose, truth: Pose, now: Pose): Pose {
  const turnRad = wrapAngle(now.headingRad - drawn.headingRad);
  const [cos, sin] = [Math.cos(turnRad), Math.sin(turnRad)];
  const [dx, dy] = [truth.x - drawn.x, truth.y - drawn.y];
  return {
    ...truth,
    x: now.x + dx * cos - dy * sin,
    y: now.y + dx * sin + dy * cos,
    headingRad: truth.headingRad + turnRad,
  };
}
