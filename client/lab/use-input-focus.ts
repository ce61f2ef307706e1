import { useEffect, useLayoutEffect, useState } from 'preact/hooks';
import type { Devices } from '../input/devices.ts';
import { isTakenElsewhere } from '../input/keyboard.ts';
import { navigateMenu } from '../input/menu-navigation.ts';

const FORM_CONTROLS = 'a, button, input, select, summary';

function leaveForm(): void {
  const focused = document.activeElement;
  if (focused instanceof HTMLElement && focused.matches(FORM_CONTROLS)) focused.blur();
}

/**
 * Shares the keys and the gamepad between the car and the page's form: they drive unless a form control has the focus.
 * Returns whether they drive. `shortcuts` are keyed by `KeyboardEvent.code`, and work only while they do.
 */
export function useInputFocus(
  devices: Devices,
  paused: boolean,
  shortcuts: Partial<Record<string, () => void>>,
): boolean {
  const [inForm, setInForm] = useState(false);

  useEffect(() => {
    const listening = new AbortController();
    const on = <Type extends keyof WindowEventMap>(type: Type, act: (event: WindowEventMap[Type]) => void) =>
      window.addEventListener(type, act, { signal: listening.signal });
    const isControl = (target: EventTarget | null) => target instanceof Element && target.matches(FORM_CONTROLS);
    on('focusin', ({ target }) => setInForm(isControl(target)));
    on('focusout', ({ relatedTarget }) => setInForm(isControl(relatedTarget)));

    // Whoever sets a control with the mouse has the other hand on the arrows, and wants them for the car.
    let byPointer = false;
    on('pointerdown', () => {
      byPointer = true;
    });
    on('keydown', () => {
      byPointer = false;
    });
    on('change', () => byPointer && leaveForm());
    on('click', () => {
      // Not at once: a render between a radio's click and its change would undo the click.
      if (byPointer && !document.activeElement?.matches('select, [type="number"]')) setTimeout(leaveForm);
    });
    return () => listening.abort();
  }, []);

  useLayoutEffect(() => (inForm || paused ? undefined : devices.drive()), [inForm, paused]);

  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      if (inForm && event.code === 'Escape') leaveForm();
      else if (!inForm && !event.repeat && !isTakenElsewhere(event)) shortcuts[event.code]?.();
    };
    window.addEventListener('keydown', onKey);
    devices.onCommand = (command) => {
      if (inForm && (command === 'menu' || command === 'back')) leaveForm();
      else if (inForm) navigateMenu(command);
      else if (command === 'menu') document.querySelector<HTMLElement>('main input:checked')?.focus();
    };
    return () => window.removeEventListener('keydown', onKey);
  }, [inForm, shortcuts]);

  return !inForm;
}
