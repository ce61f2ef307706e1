import { DEAD_ZONES, type PadControl } from './bindings.ts';
import type { Pad } from './pad.ts';

/** An axis is chosen once it has moved this far. A quarter turn of a 900° wheel is 0.2. */
const CHOSEN_TRAVEL = { standard: 0.5, other: 0.15 };
/** A button counts as pressed above this value. */
const PRESSED = 0.5;
/** An axis that goes from exactly 0 to beyond this in one poll may be a pedal's first real reading. */
const LEAP = 0.8;
/** An axis has been let go once it is this share of the way back, and has stayed within `STILL` for `STILL_MS`. */
const RETURNED_SHARE = 0.7;
const STILL = 0.02;
const STILL_MS = 300;
/** A wheel with no spring is put back only roughly, so a rest this near the middle or an end is taken to be there. */
const REST_SNAP = 0.12;

export interface Captured {
  pad: Pad;
  control: PadControl;
}

interface Stroke {
  pad: Pad;
  axis: number;
  from: number;
  full: number;
  /** It went from exactly 0 to near an end between two polls, as no foot or hand could move it. */
  leapt: boolean;
  stillAt: number;
  stillSinceMs: number;
}

/**
 * Finds the control that a player works in order to bind it: a button, or an axis that is moved and let go. The rest
 * position is read afterwards, because a browser reports 0 for a pedal until it is first pressed.
 */
export class PadCapture {
  readonly #before = new Map<Pad, { axes: readonly number[]; buttons: readonly number[] }>();
  #stroke: Stroke | null = null;

  /** Call it after each poll. Null until a control is known. */
  watch(pads: readonly Pad[], nowMs: number): Captured | null {
    if (this.#stroke && pads.includes(this.#stroke.pad)) return this.#follow(this.#stroke, nowMs);
    for (const pad of pads) {
      const { axes, buttons } = this.#before.get(pad) ?? { axes: pad.axes.values, buttons: pad.buttons.values };
      this.#before.set(pad, { axes, buttons: pad.buttons.values });
      const button = pad.buttons.values.findIndex((value, index) => value > PRESSED && !(buttons[index] > PRESSED));
      if (button >= 0) return { pad, control: { button } };
      const travel = pad.standard ? CHOSEN_TRAVEL.standard : CHOSEN_TRAVEL.other;
      const axis = pad.axes.values.findIndex((value, index) => Math.abs(value - axes[index]) > travel);
      if (axis < 0) continue;
      const [from, value] = [axes[axis], pad.axes.values[axis]];
      const leapt = !pad.standard && from === 0 && Math.abs(value) > LEAP;
      this.#stroke = { pad, axis, from, full: value, leapt, stillAt: value, stillSinceMs: nowMs };
    }
    return null;
  }

  #follow(stroke: Stroke, nowMs: number): Captured | null {
    const { pad, axis } = stroke;
    const value = pad.axes.values[axis];
    // A leap that is followed by travel to the other side was a pedal's first true reading, and this is its press.
    if (stroke.leapt && value * stroke.full < 0)
      Object.assign(stroke, { from: stroke.full, full: value, leapt: false });
    const { from } = stroke;
    if ((value - from) / (stroke.full - from) > 1) stroke.full = value;
    if (Math.abs(value - stroke.stillAt) > STILL) Object.assign(stroke, { stillAt: value, stillSinceMs: nowMs });
    const { full, stillSinceMs } = stroke;
    if ((full - value) / (full - from) < RETURNED_SHARE || nowMs - stillSinceMs < STILL_MS) return null;
    const rest = [-1, 0, 1].find((mark) => Math.abs(value - mark) < REST_SNAP && mark !== full) ?? value;
    return { pad, control: { axis, rest, full, deadZone: pad.standard ? DEAD_ZONES.stick : DEAD_ZONES.exact } };
  }
}
