import type { Layout } from './bindings.ts';
import { ACTIONS, type Action, type ControlTimeline, eventTimeMs } from './controls.ts';

/** Whether a key is meant for a text field, a dialog or the browser, and so not for the game. */
export function isTakenElsewhere(event: KeyboardEvent): boolean {
  if (event.ctrlKey || event.metaKey || event.altKey) return true;
  const { target, code } = event;
  if (!(target instanceof Element)) return false;
  if (target.closest('dialog')) return true;
  // A switch or a slider has no use for letters.
  if (target.matches('[type="checkbox"], [type="range"]')) return !code.startsWith('Key');
  return target.matches('input, select, textarea');
}

/** Drives from the keyboard until the returned function is called. */
export function listenToKeyboard(controls: ControlTimeline, keys: () => Layout<string>): () => void {
  const down = new Map<string, Action>();
  const release = (code: string, atMs: number) => {
    const action = down.get(code);
    if (action) controls.set(code, action, 0, atMs);
    down.delete(code);
  };
  const releaseAll = () => {
    for (const code of down.keys()) release(code, performance.now());
  };
  const press = (event: KeyboardEvent) => {
    const action = ACTIONS.find((each) => keys()[each].includes(event.code));
    if (!action || isTakenElsewhere(event)) return;
    event.preventDefault();
    if (down.has(event.code)) return;
    down.set(event.code, action);
    controls.set(event.code, action, 1, eventTimeMs(event));
  };
  const lift = (event: KeyboardEvent) => {
    // Lifting Space would click the button that has the focus.
    if (down.has(event.code)) event.preventDefault();
    release(event.code, eventTimeMs(event));
    // macOS reports no key that is lifted while Command is down.
    if (event.key === 'Meta') releaseAll();
  };

  const listening = new AbortController();
  const { signal } = listening;
  window.addEventListener('keydown', press, { signal });
  window.addEventListener('keyup', lift, { signal });
  // A key that is lifted in another window, or over a context menu, is never reported.
  window.addEventListener('blur', releaseAll, { signal });
  window.addEventListener('contextmenu', releaseAll, { signal });
  return () => {
    listening.abort();
    releaseAll();
  };
}
