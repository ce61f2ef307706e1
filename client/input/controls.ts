import type { Driver } from '../../shared/racing/frame.ts';
import { packInput } from '../../shared/racing/sim/input.ts';

export const ACTIONS = ['throttle', 'brake', 'left', 'right', 'nitro', 'drs', 'fire', 'respawn'] as const;
export type Action = (typeof ACTIONS)[number];

interface Change {
  atMs: number;
  /** The key, finger or button. Each holds at most one action. */
  source: string;
  action: Action;
  /** From 0 (let go) to 1. */
  level: number;
}

/**
 * No tick is sampled more than this long after its time. An older change was made while nobody drove:
 * its level still counts, but not as a press.
 */
const STALE_MS = 1000;
/** A click is held as a finger would hold a key, so that one late input does not lose it. */
const CLICK_MS = 300;

/** When an event happened. Remote desktops and assistive tools may stamp it 0, or by another clock: then it is now. */
export function eventTimeMs({ timeStamp }: Pick<Event, 'timeStamp'>, nowMs = performance.now()): number {
  return timeStamp > 0 && timeStamp <= nowMs && nowMs - timeStamp < STALE_MS / 2 ? timeStamp : nowMs;
}

/**
 * Every device's presses on one timeline. A tick reads the controls as they stood at its own moment, not at the frame
 * that happens to run it, so the same presses give the same inputs at any display rate.
 */
export class ControlTimeline {
  /** In time order. */
  readonly #pending: Change[] = [];
  readonly #held = new Map<string, Change>();
  #shots = 0;

  set(source: string, action: Action, level: number, atMs: number): void {
    this.#takeUntil(atMs - STALE_MS);
    // Devices report on different schedules, but one source's changes must keep their order.
    const before = this.#pending.findLastIndex((change) => change.atMs <= atMs || change.source === source);
    this.#pending.splice(before + 1, 0, { atMs, source, action, level });
  }

  /** For a button on the page, which has no release of its own. */
  click(action: Action, atMs = performance.now()): void {
    this.set(`${action} button`, action, 1, atMs);
    this.set(`${action} button`, action, 0, atMs + CLICK_MS);
  }

  readonly driver: Driver = (atMs) => {
    this.#takeUntil(atMs - STALE_MS);
    const presses = this.#takeUntil(atMs);
    if (presses.some((press) => press.action === 'fire')) this.#shots++;
    // A tap that began and ended between two ticks counts for one.
    const taps = presses.filter((press) => this.#held.get(press.source)?.action !== press.action);
    const active = [...this.#held.values(), ...taps];
    const level = (action: Action) =>
      active.reduce((most, change) => (change.action === action ? Math.max(most, change.level) : most), 0);
    return packInput({
      steer: level('left') - level('right'),
      throttle: level('throttle'),
      brake: level('brake'),
      nitro: level('nitro') > 0,
      drs: level('drs') > 0,
      respawn: level('respawn') > 0,
      shots: this.#shots,
    });
  };

  /** Applies the changes up to `atMs`, and returns those that began a press. */
  #takeUntil(atMs: number): Change[] {
    const presses: Change[] = [];
    while (this.#pending.length > 0 && this.#pending[0].atMs <= atMs) {
      const [change] = this.#pending.splice(0, 1);
      if (change.level > 0 && this.#held.get(change.source)?.action !== change.action) presses.push(change);
      if (change.level > 0) this.#held.set(change.source, change);
      else this.#held.delete(change.source);
    }
    return presses;
  }
}
