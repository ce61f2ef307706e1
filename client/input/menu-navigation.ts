// Lets a gamepad work any menu by moving the browser's own focus, so no screen needs to know about pads.
import type { MenuCommand } from './gamepad.ts';

const FOCUSABLE = 'a[href], button:enabled, input:enabled, select:enabled, summary';
const DIRECTIONS = { up: [0, -1], down: [0, 1], left: [-1, 0], right: [1, 0] } as const;
/** A control straight ahead wins over a nearer one that lies off to the side. */
const SIDEWAYS_COST = 2;

export function navigateMenu(command: MenuCommand): void {
  const dialog = [...document.querySelectorAll<HTMLDialogElement>('dialog[open]')].at(-1);
  if (command === 'back' || command === 'menu') {
    dialog?.dispatchEvent(new Event('cancel'));
    return;
  }
  const candidates = [...(dialog ?? document).querySelectorAll<HTMLElement>(FOCUSABLE)].filter(
    (element) => element.getClientRects().length > 0,
  );
  const focused = candidates.find((element) => element === document.activeElement);
  if (!focused) {
    (candidates.find((element) => element.matches('.primary')) ?? candidates[0])?.focus();
  } else if (command === 'accept') {
    if (focused instanceof HTMLSelectElement) choose(focused, (focused.selectedIndex + 1) % focused.length);
    else focused.click();
  } else {
    const [x, y] = DIRECTIONS[command];
    if (x === 0 || !slide(focused, x)) nearest(focused, candidates, x, y)?.focus();
  }
}

function choose(select: HTMLSelectElement, index: number): void {
  select.selectedIndex = index;
  select.dispatchEvent(new Event('change', { bubbles: true }));
}

/** Returns whether the element is one that left and right adjust. */
function slide(element: HTMLElement, steps: number): boolean {
  if (!(element instanceof HTMLInputElement) || !['range', 'number'].includes(element.type)) return false;
  element.stepUp(steps);
  for (const type of ['input', 'change']) element.dispatchEvent(new Event(type, { bubbles: true }));
  return true;
}

function nearest(from: HTMLElement, candidates: HTMLElement[], x: number, y: number): HTMLElement | undefined {
  const origin = from.getBoundingClientRect();
  const ranked = candidates.flatMap((element) => {
    const box = element.getBoundingClientRect();
    const acrossX = separation(origin.left, origin.right, box.left, box.right);
    const acrossY = separation(origin.top, origin.bottom, box.top, box.bottom);
    const ahead = acrossX * x + acrossY * y;
    return ahead > 0 ? [{ element, cost: ahead + SIDEWAYS_COST * Math.abs(acrossX * y + acrossY * x) }] : [];
  });
  return ranked.sort((a, b) => a.cost - b.cost)[0]?.element;
}

/** The signed gap from one span to another: zero where they overlap, and never zero where they only touch. */
function separation(fromLow: number, fromHigh: number, toLow: number, toHigh: number): number {
  if (toLow >= fromHigh - 1) return toLow - fromHigh + 2;
  return toHigh <= fromLow + 1 ? toHigh - fromLow - 2 : 0;
}
