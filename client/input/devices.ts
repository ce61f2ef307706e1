import { DEFAULT_BINDINGS } from './bindings.ts';
import { ControlTimeline } from './controls.ts';
import { connectedGamepads, GamepadReader, type MenuCommand } from './gamepad.ts';
import { listenToKeyboard } from './keyboard.ts';
import { navigateMenu } from './menu-navigation.ts';
import type { Pad } from './pad.ts';
import { type Captured, PadCapture } from './pad-capture.ts';

export type Device = 'keyboard' | 'touch' | 'gamepad';

/** Pads have no events for their controls. They are read by a timer, so that slow frames don't slow them. */
const GAMEPAD_POLL_MS = 8;

/** A page's keyboard and gamepads, and which device the player used last. It lasts as long as the page. */
export class Devices {
  readonly controls = new ControlTimeline();
  latest: Device = matchMedia('(pointer: coarse)').matches ? 'touch' : 'keyboard';
  bindings = DEFAULT_BINDINGS;
  /** Called when `latest` or `pads` changes. */
  onLatestChange = (): void => {};
  /** While set, it gets the gamepads' commands in place of the menus. */
  onCommand: ((command: MenuCommand) => void) | null = null;
  readonly #pads = new GamepadReader(this.controls);
  #capture: { capture: PadCapture; done: (captured: Captured) => void } | null = null;
  #polling: number | undefined;

  constructor() {
    window.addEventListener('pointerdown', (event) => event.pointerType === 'touch' && this.#used('touch'));
    // A phone's own keyboard sends keys too, but only to a text field.
    window.addEventListener('keydown', (event) => event.target instanceof HTMLInputElement || this.#used('keyboard'));
    window.addEventListener('gamepadconnected', () => {
      this.#polling ??= window.setInterval(() => this.#poll(), GAMEPAD_POLL_MS);
    });
  }

  get pads(): Pad[] {
    return this.#pads.pads;
  }

  /** Reports the next control used on any pad. The menus get no commands until the returned function is called. */
  capturePad(done: (captured: Captured) => void): () => void {
    this.#capture = { capture: new PadCapture(), done };
    return () => {
      this.#capture = null;
    };
  }

  /** Gives the keys and the pads to the car until the returned function is called. */
  drive(): () => void {
    const stopKeyboard = listenToKeyboard(this.controls, () => this.bindings.keys);
    this.#pads.driving = true;
    return () => {
      stopKeyboard();
      this.#pads.driving = false;
    };
  }

  #poll(): void {
    const nowMs = performance.now();
    const padsBefore = this.pads.length;
    const commands = this.#pads.poll(connectedGamepads(), this.bindings, nowMs);
    if (this.pads.length !== padsBefore) this.onLatestChange();
    if (this.#capture) {
      const captured = this.#capture.capture.watch(this.pads, nowMs);
      if (captured) this.#capture.done(captured);
      return;
    }
    for (const command of commands) {
      this.#used('gamepad');
      (this.onCommand ?? navigateMenu)(command);
    }
  }

  #used(device: Device): void {
    if (device === this.latest) return;
    this.latest = device;
    // The browser draws a focus ring only after a key, so the page draws its own for a pad.
    document.documentElement.toggleAttribute('data-gamepad', device === 'gamepad');
    this.onLatestChange();
  }
}
