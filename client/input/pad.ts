import { clamp } from '../../shared/math/scalar.ts';
import {
  type Bindings,
  BUTTONS_LAYOUT,
  DEAD_ZONES,
  type Layout,
  type PadControl,
  STANDARD_LAYOUT,
} from './bindings.ts';

/** More than a resting axis jitters. */
const MOVED = 0.05;

/** Readings that count only once they have changed, since a pedal, a lever or a switch may rest anywhere. */
class Readings {
  values: readonly number[];
  readonly first: readonly number[];
  readonly #moved = new Set<number>();

  constructor(first: readonly number[]) {
    this.first = first;
    this.values = first;
  }

  update(values: readonly number[]): void {
    this.values = values;
    for (const [index, value] of values.entries()) {
      if (Math.abs(value - (this.first[index] ?? 0)) > MOVED) this.#moved.add(index);
    }
  }

  /** Null for one that is missing, or that nobody has touched. */
  get(index: number): number | null {
    return this.#moved.has(index) ? (this.values[index] ?? null) : null;
  }
}

const buttonValues = ({ buttons }: Gamepad) => Array.from(buttons, (button) => button?.value ?? 0);

/** One gamepad, wheel or set of pedals, for as long as it is plugged in. */
export class Pad {
  readonly id: string;
  /** Whether the browser knows which control is which. It does not for most wheels, pedals and joysticks. */
  readonly standard: boolean;
  readonly axes: Readings;
  readonly buttons: Readings;

  constructor(gamepad: Gamepad) {
    this.id = gamepad.id;
    this.standard = gamepad.mapping === 'standard';
    this.axes = new Readings([...gamepad.axes]);
    this.buttons = new Readings(buttonValues(gamepad));
  }

  update(gamepad: Gamepad): void {
    this.axes.update([...gamepad.axes]);
    this.buttons.update(buttonValues(gamepad));
  }

  /** The player's own, or else the default. An unknown device steers by its first axis if that rests in the middle. */
  layoutIn({ pads }: Bindings): Layout<PadControl> {
    const steers = this.standard || Math.abs(this.axes.first[0]) <= DEAD_ZONES.stick;
    return pads.find(({ id }) => id === this.id)?.layout ?? (steers ? STANDARD_LAYOUT : BUTTONS_LAYOUT);
  }

  /** From 0 to 1. It rises from zero at the edge of the dead zone, so that small corrections stay small. */
  level(control: PadControl): number {
    const beyond = (deadZone: number, travel: number) => clamp((travel - deadZone) / (1 - deadZone), 0, 1);
    if ('button' in control) return beyond(DEAD_ZONES.exact, this.buttons.get(control.button) ?? 0);
    const { axis, rest, full, deadZone } = control;
    return beyond(deadZone, ((this.axes.get(axis) ?? rest) - rest) / (full - rest));
  }
}
