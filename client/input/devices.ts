import { ControlTimeline } from './controls.ts';
import { connectedGamepads, GamepadReader, type MenuCommand } from './gamepad.ts';
import { listenToKeyboard } from './keyboard.ts';
import { navigateMenu } from './menu-navigation.ts';

export type Device = 'keyboard' | 'touch' | 'gamepad';

/** Pads have no events for their controls. They are read by a timer, so that slow frames don't slow them. */
const GAMEPAD_POLL_MS = 8;

/** A page's keyboard and gamepads, and which device the player used last. It lasts as long as the page. */
export class Devices {
  readonly controls = new ControlTimeline();
  latest: Device = matchMedia('(pointer: coarse)').matches ? 'touch' : 'keyboard';
  onLatestChange = (): void => {};
  /** While set, it gets the gamepads' commands in place of the menus. */
  onCommand: ((command: MenuCommand) => void) | null = null;
  readonly #pads = new GamepadReader(this.controls);
  #polling: number | undefined;

  constructor() {
    window.addEventListener('pointerdown', (event) => event.pointerType === 'touch' && this.#used('touch'));
    // A phone's own keyboard sends keys too, but only to a text field.
    window.addEventListener('keydown', (event) => event.target instanceof HTMLInputElement || this.#used('keyboard'));
    window.addEventListener('gamepadconnected', () => {
      this.#used('gamepad');
      this.#polling ??= window.setInterval(() => this.#poll(), GAMEPAD_POLL_MS);
    });
  }

  /** Gives the keys and the pads to the car until the returned function is called. */
  drive(): () => void {
    const stopKeyboard = listenToKeyboard(this.controls);
    this.#pads.driving = true;
    return () => {
      stopKeyboard();
      this.#pads.driving = false;
    };
  }

  #poll(): void {
    for (const command of this.#pads.poll(connectedGamepads(), performance.now())) {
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
