// Keys, buttons and axes as a player reads them.
import { useEffect, useState } from 'preact/hooks';
import { BUTTON_NAMES, type PadControl, STANDARD_LAYOUT } from '../input/bindings.ts';
import type { Action } from '../input/controls.ts';
import type { Device } from '../input/devices.ts';
import { useGame } from './game.ts';

export const ACTION_NAMES: Record<Action, string> = {
  throttle: 'Accelerate',
  brake: 'Brake',
  left: 'Steer left',
  right: 'Steer right',
  nitro: 'Nitro',
  drs: 'DRS',
  fire: 'Fire',
  respawn: 'Respawn',
};

const TOUCH_NAMES: Record<Action, string> = {
  ...ACTION_NAMES,
  throttle: 'Gas',
  left: 'Left pad',
  right: 'Left pad',
  respawn: 'Shown when stuck',
};

const ARROWS: Partial<Record<string, string>> = { ArrowUp: '↑', ArrowDown: '↓', ArrowLeft: '←', ArrowRight: '→' };

type KeyboardLayout = ReadonlyMap<string, string>;

/** Keys go by position, so on AZERTY W's place should read Z. Only some browsers tell, and only over HTTPS. */
function useKeyboardLayout(): KeyboardLayout | undefined {
  const [layout, setLayout] = useState<KeyboardLayout>();
  useEffect(() => {
    const { keyboard } = navigator as { keyboard?: { getLayoutMap?(): Promise<KeyboardLayout> } };
    keyboard?.getLayoutMap?.().then(setLayout, () => setLayout(undefined));
  }, []);
  return layout;
}

export function keyName(code: string, layout?: KeyboardLayout): string {
  return ARROWS[code] ?? layout?.get(code)?.toUpperCase() ?? code.replace(/^(Key|Digit)|(?<=Shift).+/, '');
}

function padControlName(control: PadControl, standard: boolean): string {
  if ('button' in control) return (standard && BUTTON_NAMES[control.button]) || `Button ${control.button + 1}`;
  if (!standard) return `Axis ${control.axis + 1}`;
  return control.axis < 2 ? 'Stick' : 'Right stick';
}

/** Returns a function that names the controls bound to some actions on a kind of device. */
export function useControlNames(): (device: Device, ...actions: Action[]) => string[] {
  const { devices, preferences } = useGame();
  const { bindings } = preferences;
  const keyboardLayout = useKeyboardLayout();
  const pads = devices.pads.map((pad) => ({ standard: pad.standard, layout: pad.layoutIn(bindings) }));
  if (pads.length === 0) pads.push({ standard: true, layout: STANDARD_LAYOUT });
  const namesOf: Record<Device, (action: Action) => string[]> = {
    keyboard: (action) => bindings.keys[action].map((code) => keyName(code, keyboardLayout)),
    gamepad: (action) =>
      pads.flatMap(({ layout, standard }) => layout[action].map((each) => padControlName(each, standard))),
    touch: (action) => [TOUCH_NAMES[action]],
  };
  // The first of each action comes first, so that steering reads ← → A D.
  return (device, ...actions) => {
    const ranked = actions.flatMap((action) => namesOf[device](action).map((name, rank) => ({ name, rank })));
    return [...new Set(ranked.sort((a, b) => a.rank - b.rank).map(({ name }) => name))];
  };
}
