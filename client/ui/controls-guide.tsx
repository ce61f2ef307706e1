import { useEffect, useState } from 'preact/hooks';
import type { Rules } from '../../shared/racing/rules/setup.ts';
import type { Device } from '../input/devices.ts';
import './controls-guide.css';

/** What each action is on a keyboard, a gamepad and a touch screen. A letter stands for its position on QWERTY. */
const GUIDE: readonly (readonly [action: string, keyboard: string[], gamepad: string[], touch: string[]])[] = [
  ['Accelerate', ['↑', 'W'], ['RT'], ['Gas']],
  ['Brake', ['↓', 'S'], ['LT'], ['Brake']],
  ['Steer', ['←', '→', 'A', 'D'], ['Stick'], ['Left pad']],
  ['Nitro', ['Space'], ['A'], ['Nitro']],
  ['DRS', ['Shift', 'E'], ['X', 'LB'], ['DRS']],
  ['Fire', ['F'], ['B', 'RB'], ['Fire']],
  ['Respawn', ['R'], ['Y'], ['Shown when stuck']],
  ['Menu', ['Esc'], ['Start'], ['☰']],
];

type Layout = ReadonlyMap<string, string>;

/** Keys go by position, so on AZERTY the guide should say Z for W. Only some browsers tell, and only over HTTPS. */
function useKeyboardLayout(): Layout | undefined {
  const [layout, setLayout] = useState<Layout>();
  useEffect(() => {
    const { keyboard } = navigator as { keyboard?: { getLayoutMap?(): Promise<Layout> } };
    keyboard?.getLayoutMap?.().then(setLayout, () => setLayout(undefined));
  }, []);
  return layout;
}

export function ControlsGuide({ device, rules }: { device: Device; rules: Rules }) {
  const layout = useKeyboardLayout();
  const rows = GUIDE.filter(([action]) => action !== 'Fire' || rules === 'arcade');
  return (
    <dl class="controls-guide">
      {rows.map(([action, letters, gamepad, touch]) => {
        const keyboard = letters.map((key) => layout?.get(`Key${key}`)?.toUpperCase() ?? key);
        return (
          <div key={action}>
            <dt>{action}</dt>
            <dd>
              {{ keyboard, gamepad, touch }[device].map((key) => (
                <kbd key={key}>{key}</kbd>
              ))}
            </dd>
          </div>
        );
      })}
    </dl>
  );
}
