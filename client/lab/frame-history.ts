// A predicted screen draws a moment that the server has yet to simulate, so a frame's true positions are known only later.
import { wrapAngle } from '../../shared/math/scalar.ts';
import type { Frame } from '../../shared/racing/frame.ts';
import type { Pose } from '../../shared/racing/sim/pose.ts';

/** How long frames wait for their true positions while the bot drives. It covers a client's lead on most links. */
export const HOLD_BACK_MS = 300;
/** Held frames are shown in sequence, for an even pace, while their delay is within this of `HOLD_BACK_MS`. */
const HOLD_SLACK_MS = 40;
/** How long frames are kept. An older frame's error says nothing about the present one. */
const KEPT_MS = 1500;

interface RecordedFrame {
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
  /** 0 if every outline is a true position for this frame. Otherwise, the age of the oldest error that one shows. */
  outlineAgeMs: number;
}

/** One screen's recent frames, kept until the true positions are known. */
export class FrameHistory {
  readonly #records: RecordedFrame[] = [];
  #shown: RecordedFrame | null = null;

  add(record: RecordedFrame): void {
    this.#records.push(record);
    while (record.atMs - this.#records[0].atMs > KEPT_MS) this.#records.shift();
  }

  /**
   * The newest frame if it must be `live`, else one that has waited. Where the truth is still to come, a car's
   * outline stands off from it by the newest error that is known. Null before the first frame.
   */
  show(live: boolean): Outlined | null {
    const records = this.#records;
    if (records.length === 0) return null;
    const index = live ? records.length - 1 : this.#waitedIndex();
    const { atMs, frame } = records[index];
    const sinceMs = this.#shown?.atMs ?? Number.NEGATIVE_INFINITY;
    const impacts = records.flatMap((each) => (each.atMs > sinceMs && each.atMs <= atMs ? each.frame.impacts : []));
    this.#shown = records[index];

    let outlineAgeMs = 0;
    const outlines = frame.cars.map((drawn, slot) => {
      for (let back = index; back >= 0; back--) {
        const truth = records[back].truthOf(slot);
        if (!truth) continue;
        outlineAgeMs = Math.max(outlineAgeMs, atMs - records[back].atMs);
        return carryError(records[back].frame.cars[slot], truth, drawn);
      }
      return null;
    });
    return { frame: { ...frame, impacts }, outlines, outlineAgeMs };
  }

  #waitedIndex(): number {
    const records = this.#records;
    const dueMs = records[records.length - 1].atMs - HOLD_BACK_MS;
    const next = this.#shown ? records.indexOf(this.#shown) + 1 : 0;
    if (Math.abs(records[next]?.atMs - dueMs) <= HOLD_SLACK_MS) return next;
    const due = records.findLastIndex(({ atMs }) => atMs <= dueMs);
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
