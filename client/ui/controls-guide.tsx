import type { Rules } from '../../shared/racing/rules/setup.ts';
import type { Action } from '../input/controls.ts';
import type { Device } from '../input/devices.ts';
import { ACTION_NAMES, useControlNames } from './control-names.ts';
import './controls-guide.css';

const MENU_CONTROL: Record<Device, string> = { keyboard: 'Esc', gamepad: 'Start', touch: '☰' };

export function ControlsGuide({ device, rules }: { device: Device; rules: Rules }) {
  const names = useControlNames();
  const row = (action: Action) => [ACTION_NAMES[action], names(device, action)] as const;
  const rows = [
    row('throttle'),
    row('brake'),
    ['Steer', names(device, 'left', 'right')] as const,
    row('nitro'),
    row('drs'),
    ...(rules === 'arcade' ? [row('fire')] : []),
    row('respawn'),
    ['Menu', [MENU_CONTROL[device]]] as const,
  ];
  return (
    <dl class="controls-guide">
      {rows.map(([title, controls]) => (
        <div key={title}>
          <dt>{title}</dt>
          <dd>
            <ControlNames names={controls} />
          </dd>
        </div>
      ))}
    </dl>
  );
}

export function ControlNames({ names }: { names: readonly string[] }) {
  if (names.length === 0) return <span class="warn">Not set</span>;
  return (
    <>
      {names.map((name) => (
        <kbd key={name}>{name}</kbd>
      ))}
    </>
  );
}
