import { type Bindings, BUTTON_NAMES, type Layout, type PadControl } from './bindings.ts';
import { ACTIONS, type Action, type ControlTimeline } from './controls.ts';
import { Pad } from './pad.ts';

export type MenuCommand = 'up' | 'down' | 'left' | 'right' | 'accept' | 'back' | 'menu';

/** A stick or a button counts in a menu beyond this. */
const MENU_LEVEL = 0.55;

/** Turns polled gamepads into changes on the timeline and commands for the menus. */
export class GamepadReader {
  /** While false the pads steer only the menus. */
  driving = false;
  readonly #controls: ControlTimeline;
  /** By `Gamepad.index`. */
  #pads = new Map<number, Pad>();
  #levels = new Map<string, { action: Action; level: number }>();
  #commands = new Set<MenuCommand>();

  constructor(controls: ControlTimeline) {
    this.#controls = controls;
  }

  /** Those that were plugged in at the last poll. */
  get pads(): Pad[] {
    return [...this.#pads.values()];
  }

  /** Returns the menu commands that began since the last poll. */
  poll(slots: readonly (Gamepad | null)[], bindings: Bindings, nowMs: number): MenuCommand[] {
    this.#pads = new Map(slots.filter((slot) => slot !== null).map((gamepad) => [gamepad.index, this.#read(gamepad)]));
    this.#drive(bindings, nowMs);
    const before = this.#commands;
    this.#commands = new Set(this.pads.flatMap((pad) => menuCommands(pad, pad.layoutIn(bindings), this.driving)));
    return [...this.#commands].filter((command) => !before.has(command));
  }

  #read(gamepad: Gamepad): Pad {
    const known = this.#pads.get(gamepad.index);
    const pad = known && known.id === gamepad.id ? known : new Pad(gamepad);
    pad.update(gamepad);
    return pad;
  }

  #drive(bindings: Bindings, nowMs: number): void {
    const before = this.#levels;
    this.#levels = new Map();
    for (const [index, pad] of this.driving ? this.#pads : []) {
      const layout = pad.layoutIn(bindings);
      for (const action of ACTIONS) {
        const level = levelOf(pad, layout[action]);
        if (level === 0) continue;
        const source = `pad ${index} ${action}`;
        this.#levels.set(source, { action, level });
        if (before.get(source)?.level !== level) this.#controls.set(source, action, level, nowMs);
      }
    }
    // This also lets go of whatever an unplugged pad held.
    for (const [source, { action }] of before) {
      if (!this.#levels.has(source)) this.#controls.set(source, action, 0, nowMs);
    }
  }
}

function levelOf(pad: Pad, controls: readonly PadControl[]): number {
  return Math.max(0, ...controls.map((control) => pad.level(control)));
}

function menuCommands(pad: Pad, layout: Layout<PadControl>, driving: boolean): MenuCommand[] {
  // On a wheel, the button in Start's place may be a paddle that the player drives with.
  const drives = (button: number) =>
    driving && ACTIONS.some((action) => layout[action].some((each) => 'button' in each && each.button === button));
  const button = (name: string) => ({ button: BUTTON_NAMES.indexOf(name) });
  // On any other device these axes may be pedals.
  const stick = (axis: number, full: number) => (pad.standard ? [{ axis, rest: 0, full, deadZone: 0 }] : []);
  const steering = (side: Action) => layout[side].filter((control) => 'axis' in control);
  const controls: [MenuCommand, PadControl[]][] = [
    ['up', [button('↑'), ...stick(1, -1)]],
    ['down', [button('↓'), ...stick(1, 1)]],
    ['left', [button('←'), ...stick(0, -1), ...steering('left')]],
    ['right', [button('→'), ...stick(0, 1), ...steering('right')]],
    ['accept', [button('A')]],
    ['back', [button('B')]],
    ['menu', [button('Start')].filter((start) => !drives(start.button))],
  ];
  return controls.filter(([, each]) => levelOf(pad, each) > MENU_LEVEL).map(([command]) => command);
}

/** Some browsers offer gamepads only to HTTPS pages. */
export function connectedGamepads(): readonly (Gamepad | null)[] {
  return 'getGamepads' in navigator ? navigator.getGamepads() : [];
}
