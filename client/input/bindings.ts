// Which keys, buttons and axes drive the car. They are plain JSON, kept with the player's preferences.
import { ACTIONS, type Action } from './controls.ts';

/** An axis counts from `rest` to `full`, so one axis can be a pedal that rests at either end, or half of a wheel. */
type AxisControl = { axis: number; rest: number; full: number; deadZone: number };
export type PadControl = { button: number } | AxisControl;

export type Layout<Control> = Record<Action, readonly Control[]>;

export interface Bindings {
  /** By `KeyboardEvent.code`, the key's position: the cluster that is WASD on QWERTY is ZQSD on AZERTY. */
  keys: Layout<string>;
  /** The devices that the player has set up, by `Gamepad.id`. A wheel and its pedals may be two. */
  pads: readonly { id: string; layout: Layout<PadControl> }[];
}

/** A worn stick rests up to about 0.15 from its centre. Triggers, pedals and wheels are more exact. */
export const DEAD_ZONES = { stick: 0.16, exact: 0.04 };

/** By index, in the standard layout. */
export const BUTTON_NAMES = 'A B X Y LB RB LT RT Back Start LS RS ↑ ↓ ← →'.split(' ');

/** Keys that can't be bound: the menu, mute, the network panel and the browser use them. */
const RESERVED_KEY = /^(|Escape|Tab|Key[MN]|(Control|Alt|Meta|OS)(Left|Right)|F\d+|Unidentified)$/;

export const DEFAULT_BINDINGS: Bindings = {
  keys: {
    throttle: ['ArrowUp', 'KeyW'],
    brake: ['ArrowDown', 'KeyS'],
    left: ['ArrowLeft', 'KeyA'],
    right: ['ArrowRight', 'KeyD'],
    nitro: ['Space'],
    drs: ['ShiftLeft', 'ShiftRight', 'KeyE'],
    fire: ['KeyF'],
    respawn: ['KeyR'],
  },
  pads: [],
};

const buttons = (...names: string[]) => names.map((name) => ({ button: BUTTON_NAMES.indexOf(name) }));
const stick = (full: number) => ({ axis: 0, rest: 0, full, deadZone: DEAD_ZONES.stick });

/** For a device whose first axis is not known to be a stick or a wheel. */
export const BUTTONS_LAYOUT: Layout<PadControl> = {
  throttle: buttons('RT'),
  brake: buttons('LT'),
  left: buttons('←'),
  right: buttons('→'),
  nitro: buttons('A'),
  drs: buttons('X', 'LB'),
  fire: buttons('B', 'RB'),
  respawn: buttons('Y'),
};

export const STANDARD_LAYOUT: Layout<PadControl> = {
  ...BUTTONS_LAYOUT,
  left: [stick(-1), ...BUTTONS_LAYOUT.left],
  right: [stick(1), ...BUTTONS_LAYOUT.right],
};

export const isReservedKey = (code: string): boolean => RESERVED_KEY.test(code);

function layoutOf<Control>(controlsFor: (action: Action) => readonly Control[]): Layout<Control> {
  return Object.fromEntries(ACTIONS.map((action) => [action, controlsFor(action)])) as Layout<Control>;
}

/** The key becomes the action's only one, and does nothing else. */
export function bindKey(bindings: Bindings, action: Action, code: string): Bindings {
  const keys = layoutOf((each) => (each === action ? [code] : bindings.keys[each].filter((key) => key !== code)));
  return { ...bindings, keys };
}

/** Whether one movement would work both. The two halves of a wheel share an axis, and do not overlap. */
function overlap(a: PadControl, b: PadControl): boolean {
  if ('button' in a || 'button' in b) return 'button' in a && 'button' in b && a.button === b.button;
  const low = Math.max(Math.min(a.rest, a.full), Math.min(b.rest, b.full));
  const high = Math.min(Math.max(a.rest, a.full), Math.max(b.rest, b.full));
  return a.axis === b.axis && low < high;
}

/** The control becomes the action's only one on that device, and does nothing else. */
export function bindPad(
  bindings: Bindings,
  { id, layout: before }: Bindings['pads'][number],
  action: Action,
  control: PadControl,
): Bindings {
  const layout = layoutOf((each) =>
    each === action ? [control] : before[each].filter((old) => !overlap(old, control)),
  );
  return { ...bindings, pads: [...bindings.pads.filter((pad) => pad.id !== id), { id, layout }] };
}

const isKey = (stored: unknown): stored is string => typeof stored === 'string' && !isReservedKey(stored);

function isPadControl(stored: unknown): stored is PadControl {
  const { button, axis, rest, full, deadZone } = Object(stored);
  if (button !== undefined) return Number.isInteger(button);
  return Number.isInteger(axis) && [rest, full, deadZone].every(Number.isFinite) && rest !== full && deadZone < 1;
}

/** Checks what came out of storage. An action whose entry is missing or damaged gets its default. */
export function readBindings(stored: unknown): Bindings {
  const read = <Control>(layout: unknown, isValid: (each: unknown) => each is Control, defaults: Layout<Control>) =>
    layoutOf<Control>((action) => {
      const controls: unknown = Object(layout)[action];
      return Array.isArray(controls) && controls.every(isValid) ? controls : defaults[action];
    });
  const { keys, pads } = Object(stored);
  return {
    keys: read(keys, isKey, DEFAULT_BINDINGS.keys),
    pads: (Array.isArray(pads) ? pads : [])
      .filter((pad) => typeof pad?.id === 'string')
      .map(({ id, layout }) => ({ id, layout: read(layout, isPadControl, BUTTONS_LAYOUT) })),
  };
}
