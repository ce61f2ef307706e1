import type { Action, ControlTimeline } from './controls.ts';

export type MenuCommand = 'up' | 'down' | 'left' | 'right' | 'accept' | 'back' | 'menu';

/** A worn stick rests up to about 0.15 from its centre. */
const STICK_DEAD_ZONE = 0.16;
const TRIGGER_DEAD_ZONE = 0.04;
/** A stick counts as an arrow in a menu beyond this. */
const MENU_TILT = 0.6;

// Buttons by their index in the standard layout.
const [A, B, X, Y, LB, RB, LT, RT] = [0, 1, 2, 3, 4, 5, 6, 7];
const [START, UP, DOWN, LEFT, RIGHT] = [9, 12, 13, 14, 15];

const DRIVING_BUTTONS: readonly (readonly [number, Action])[] = [
  [RT, 'throttle'],
  [LT, 'brake'],
  [A, 'nitro'],
  [X, 'drs'],
  [LB, 'drs'],
  [B, 'fire'],
  [RB, 'fire'],
  [Y, 'respawn'],
  [LEFT, 'left'],
  [RIGHT, 'right'],
];

/** Zero inside the dead zone, and rising from zero at its edge, so that small corrections stay small. */
function beyond(deadZone: number, level: number): number {
  return Math.max(0, (level - deadZone) / (1 - deadZone));
}

/** Turns polled gamepads into changes on the timeline and commands for the menus. */
export class GamepadReader {
  /** While false the pads steer only the menus. */
  driving = false;
  readonly #controls: ControlTimeline;
  #levels = new Map<string, { action: Action; level: number }>();
  #commands = new Set<MenuCommand>();

  constructor(controls: ControlTimeline) {
    this.#controls = controls;
  }

  /** Returns the menu commands that began since the last poll. */
  poll(slots: readonly (Gamepad | null)[], nowMs: number): MenuCommand[] {
    const pads = slots.filter((pad) => pad !== null);
    this.#drive(this.driving ? pads : [], nowMs);
    const before = this.#commands;
    this.#commands = new Set(pads.flatMap(menuCommands));
    return [...this.#commands].filter((command) => !before.has(command));
  }

  #drive(pads: readonly Gamepad[], nowMs: number): void {
    const before = this.#levels;
    this.#levels = new Map();
    for (const pad of pads) {
      const read = (control: string | number, action: Action, level: number) => {
        if (level === 0) return;
        const source = `pad ${pad.index} ${control}`;
        this.#levels.set(source, { action, level });
        if (before.get(source)?.level !== level) this.#controls.set(source, action, level, nowMs);
      };
      const tilt = pad.axes[0] ?? 0;
      read('stick left', 'left', beyond(STICK_DEAD_ZONE, -tilt));
      read('stick right', 'right', beyond(STICK_DEAD_ZONE, tilt));
      for (const [button, action] of DRIVING_BUTTONS) {
        read(button, action, beyond(TRIGGER_DEAD_ZONE, pad.buttons[button]?.value ?? 0));
      }
    }
    // This also lets go of whatever an unplugged pad held.
    for (const [source, { action }] of before) {
      if (!this.#levels.has(source)) this.#controls.set(source, action, 0, nowMs);
    }
  }
}

function menuCommands(pad: Gamepad): MenuCommand[] {
  const pressed = (button: number) => pad.buttons[button]?.pressed ?? false;
  const [x = 0, y = 0] = pad.axes;
  const held: [MenuCommand, boolean][] = [
    ['up', pressed(UP) || y < -MENU_TILT],
    ['down', pressed(DOWN) || y > MENU_TILT],
    ['left', pressed(LEFT) || x < -MENU_TILT],
    ['right', pressed(RIGHT) || x > MENU_TILT],
    ['accept', pressed(A)],
    ['back', pressed(B)],
    ['menu', pressed(START)],
  ];
  return held.filter(([, on]) => on).map(([command]) => command);
}

/** Some browsers offer gamepads only to HTTPS pages. */
export function connectedGamepads(): readonly (Gamepad | null)[] {
  return 'getGamepads' in navigator ? navigator.getGamepads() : [];
}
