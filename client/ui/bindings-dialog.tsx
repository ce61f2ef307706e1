import { useLayoutEffect, useState } from 'preact/hooks';
import { bindKey, bindPad, DEFAULT_BINDINGS, isReservedKey } from '../input/bindings.ts';
import { ACTIONS, type Action } from '../input/controls.ts';
import { ACTION_NAMES, useControlNames } from './control-names.ts';
import { ControlNames } from './controls-guide.tsx';
import { useGame } from './game.ts';
import { Dialog } from './widgets/dialog.tsx';
import './controls-guide.css';

/** The prompt closes by itself after this long, as a player with only a gamepad has no other way to back out. */
const WAIT_MS = 15_000;

/** Lets the player choose the key, button, axis or pedal for each action. */
function BindingsDialog({ onClose }: { onClose: () => void }) {
  const { devices, prefer } = useGame();
  const names = useControlNames();
  const [binding, setBinding] = useState<Action | null>(null);
  const hasPads = devices.pads.length > 0;
  return (
    <Dialog title="Controls" onClose={onClose}>
      <table class="bindings">
        <thead>
          <tr>
            <th scope="col">Change</th>
            <th scope="col">Keys</th>
            {hasPads && <th scope="col">Pad</th>}
          </tr>
        </thead>
        <tbody>
          {ACTIONS.map((action) => (
            <tr key={action}>
              <th scope="row">
                <button type="button" onClick={() => setBinding(action)}>
                  {ACTION_NAMES[action]}
                </button>
              </th>
              <td>
                <ControlNames names={names('keyboard', action)} />
              </td>
              {hasPads && (
                <td>
                  <ControlNames names={names('gamepad', action)} />
                </td>
              )}
            </tr>
          ))}
        </tbody>
      </table>
      {!hasPads && <p class="hint">To set up a gamepad, a wheel or pedals, plug it in and press one of its buttons.</p>}
      <button type="button" onClick={() => prefer({ bindings: DEFAULT_BINDINGS })}>
        Restore the defaults
      </button>
      {binding && <BindPrompt action={binding} onClose={() => setBinding(null)} />}
    </Dialog>
  );
}

function BindPrompt({ action, onClose }: { action: Action; onClose: () => void }) {
  const { devices, preferences, prefer } = useGame();
  const { bindings } = preferences;
  const [refused, setRefused] = useState(false);
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      if (event.code === 'Escape') return;
      event.preventDefault();
      if (event.repeat) return;
      setRefused(isReservedKey(event.code));
      if (isReservedKey(event.code)) return;
      // Lifting Space would click the button that gets the focus back.
      window.addEventListener('keyup', (lift) => lift.preventDefault(), { once: true });
      prefer({ bindings: bindKey(bindings, action, event.code) });
      onClose();
    };
    const stopCapture = devices.capturePad(({ pad, control }) => {
      prefer({ bindings: bindPad(bindings, { id: pad.id, layout: pad.layoutIn(bindings) }, action, control) });
      onClose();
    });
    const timer = setTimeout(onClose, WAIT_MS);
    window.addEventListener('keydown', onKey);
    return () => {
      window.removeEventListener('keydown', onKey);
      clearTimeout(timer);
      stopCapture();
    };
  }, []);
  const steers = action === 'left' || action === 'right';
  return (
    <Dialog title={ACTION_NAMES[action]} onClose={onClose}>
      <p>
        Press a key or a button.{' '}
        {steers
          ? `Or turn a wheel or a stick ${action}, as far as you want for full lock, and back to the middle.`
          : 'Or press a pedal all the way down, and let it go.'}
      </p>
      <p class="warn" role="status">
        {refused && 'The game or the browser needs that key. Choose another.'}
      </p>
    </Dialog>
  );
}

/** Opens the dialog. It points out a device that the browser does not know, until that has been set up. */
export function BindingsButton() {
  const { devices, preferences } = useGame();
  const [open, setOpen] = useState(false);
  const unknown = devices.pads.some(
    (pad) => !pad.standard && !preferences.bindings.pads.some(({ id }) => id === pad.id),
  );
  return (
    <>
      {unknown && (
        <p class="hint warn">The browser does not know your controller's layout. Set up its pedals and buttons here.</p>
      )}
      <button type="button" onClick={() => setOpen(true)}>
        Change controls
      </button>
      {open && <BindingsDialog onClose={() => setOpen(false)} />}
    </>
  );
}
