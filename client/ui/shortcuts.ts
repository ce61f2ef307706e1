import { useLayoutEffect, useRef } from 'preact/hooks';
import { isTakenElsewhere } from '../input/keyboard.ts';

/** Runs `actions`, keyed by `KeyboardEvent.code`. */
export function useShortcuts(actions: Partial<Record<string, () => void>>): void {
  // One listener lasts throughout: one that a render replaced in the middle of a key's event would miss that key.
  const latest = useRef(actions);
  latest.current = actions;
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      const action = latest.current[event.code];
      if (!action || event.repeat || isTakenElsewhere(event)) return;
      // Or the Escape that opens a dialog would close it too.
      event.preventDefault();
      action();
    };
    window.addEventListener('keydown', onKey);
    return () => window.removeEventListener('keydown', onKey);
  }, []);
}
