import { clamp } from '../../shared/math/scalar.ts';
import { type Action, type ControlTimeline, eventTimeMs } from './controls.ts';

const BUTTONS: readonly Action[] = ['throttle', 'brake', 'nitro', 'drs', 'fire'];
/** Full lock comes this far from the middle of the steering pad to its edge, so a thumb need not stretch. */
const FULL_LOCK_SHARE = 0.6;

interface Finger {
  /** The control that it is on. */
  element: HTMLElement;
  actions: readonly Action[];
}

/**
 * Drives from the elements of `surface` that have a `data-touch` attribute, until the returned function is called.
 * Each finger is followed by itself. One that starts on the steering pad steers wherever it goes; the others can slide
 * from button to button.
 */
export function listenToTouch(surface: HTMLElement, controls: ControlTimeline): () => void {
  const fingers = new Map<number, Finger>();

  const hold = (id: number, element: HTMLElement | null, levels: [Action, number][], atMs: number) => {
    const before = fingers.get(id);
    const actions = levels.map(([action]) => action);
    for (const action of before?.actions ?? []) {
      if (!actions.includes(action)) controls.set(`finger ${id} ${action}`, action, 0, atMs);
    }
    for (const [action, level] of levels) controls.set(`finger ${id} ${action}`, action, level, atMs);
    if (element) fingers.set(id, { element, actions });
    else fingers.delete(id);
    for (const each of [before?.element, element]) {
      each?.toggleAttribute(
        'data-held',
        [...fingers.values()].some((finger) => finger.element === each),
      );
    }
  };
  const follow = (event: PointerEvent) => {
    const current = fingers.get(event.pointerId)?.element;
    if (!current && event.type === 'pointermove') return;
    const under = controlAt(event);
    const element = current && (!under || isSteering(current) || isSteering(under)) ? current : under;
    if (element) hold(event.pointerId, element, levelsOf(element, event.clientX), eventTimeMs(event));
  };
  const lift = (event: PointerEvent) => hold(event.pointerId, null, [], eventTimeMs(event));
  const liftAll = () => {
    for (const id of fingers.keys()) hold(id, null, [], performance.now());
  };

  const listening = new AbortController();
  const { signal } = listening;
  surface.addEventListener('pointerdown', follow, { signal });
  // A long press would open a menu.
  surface.addEventListener('contextmenu', (event) => event.preventDefault(), { signal });
  window.addEventListener('pointermove', follow, { signal });
  window.addEventListener('pointerup', lift, { signal });
  window.addEventListener('pointercancel', lift, { signal });
  window.addEventListener('blur', liftAll, { signal });
  return () => {
    listening.abort();
    liftAll();
  };
}

function controlAt({ clientX, clientY }: PointerEvent): HTMLElement | null {
  return document.elementFromPoint(clientX, clientY)?.closest<HTMLElement>('[data-touch]') ?? null;
}

function isSteering(element: HTMLElement): boolean {
  return element.dataset.touch === 'steer';
}

/** A button may name several actions: one thumb can't hold both nitro and the throttle. */
function levelsOf(element: HTMLElement, x: number): [Action, number][] {
  if (!isSteering(element)) {
    const named = element.dataset.touch?.split(' ') ?? [];
    return BUTTONS.filter((action) => named.includes(action)).map((action) => [action, 1]);
  }
  const { left, width } = element.getBoundingClientRect();
  const tilt = clamp((((x - left) / width) * 2 - 1) / FULL_LOCK_SHARE, -1, 1);
  element.style.setProperty('--tilt', String(tilt));
  return [[tilt < 0 ? 'left' : 'right', Math.abs(tilt)]];
}
