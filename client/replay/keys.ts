import { useLayoutEffect, useRef } from 'preact/hooks';

/** The controls that have their own use for a key. */
const USED_BY: Partial<Record<string, string>> = {
  Space: 'button, select, [type="file"], [type="radio"]',
  ArrowLeft: 'select, [type="range"], [type="radio"]',
  ArrowRight: 'select, [type="range"], [type="radio"]',
};
/** Holding one of these would flicker. */
const NO_REPEAT = ['Space', 'KeyK', 'ArrowLeft', 'ArrowRight'];

/**
 * Runs `actions`, keyed by `KeyboardEvent.code`. A control that was reached by Tab keeps the keys that work
 * it. One that was clicked has the focus too, but its user still means the keys for the replay.
 */
export function useReplayKeys(actions: Partial<Record<string, () => void>>): void {
  const latest = useRef(actions);
  latest.current = actions;
  useLayoutEffect(() => {
    let focusedByPointer = false;
    const onKey = (event: KeyboardEvent) => {
      if (event.code === 'Tab') focusedByPointer = false;
      const action = latest.current[event.code];
      if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
      if (document.querySelector('dialog[open]')) return;
      const { activeElement } = document;
      if (activeElement instanceof HTMLElement && activeElement.matches(USED_BY[event.code] ?? ':not(*)')) {
        if (!focusedByPointer) return;
        // A button is pressed when Space is let go, whatever became of the key going down.
        activeElement.blur();
      }
      event.preventDefault();
      // The HUD's car picker listens for the arrows too.
      event.stopPropagation();
      if (!event.repeat || !NO_REPEAT.includes(event.code)) action();
    };
    const onPointer = () => {
      focusedByPointer = true;
    };
    const listening = new AbortController();
    const options = { capture: true, signal: listening.signal };
    window.addEventListener('keydown', onKey, options);
    window.addEventListener('pointerdown', onPointer, options);
    return () => listening.abort();
  }, []);
}
