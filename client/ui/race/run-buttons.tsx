import type { ComponentChildren } from 'preact';
import { useControlNames } from '../control-names.ts';
import { useGame } from '../game.ts';
import type { HudProps } from '../hud/shown-race.ts';
import { useShortcuts } from '../shortcuts.ts';

function isBeforeFlag({ race, frame }: Omit<HudProps, 'focus'>): boolean {
  const { timed } = race.setup;
  return timed !== undefined && frame.raceTimeMs < 1000 * timed.seconds;
}

/** Whether a player who is not driving may go out in a timed session: in their own slot, or else in a spare one. */
export function mayEnter(shown: HudProps, slot: number | null): boolean {
  return isBeforeFlag(shown) && (slot !== null || shown.race.board.entrants.some(({ spare }) => spare));
}

interface Props extends HudProps {
  driving: boolean;
  /** Only while the player may go out on the track. */
  onEnter?: () => void;
  onRestart(): void;
  children?: ComponentChildren;
}

/** In a timed session, until the flag: starts a new run, or takes a player who is watching out on the track. */
export function RunButtons({ race, frame, driving, onEnter, onRestart, children }: Props) {
  const { devices, preferences } = useGame();
  const [control] = useControlNames()(devices.latest, 'respawn');
  useShortcuts(onEnter ? Object.fromEntries(preferences.bindings.keys.respawn.map((code) => [code, onEnter])) : {});
  const hint = (shown: boolean) => (shown && control ? ` (${control})` : '');
  return (
    <div class="run-buttons">
      {driving && isBeforeFlag({ race, frame }) && (
        <button type="button" tabIndex={-1} onPointerDown={onRestart}>
          Restart{hint(devices.latest !== 'touch')}
        </button>
      )}
      {onEnter && (
        <button type="button" class="primary" onClick={onEnter}>
          Drive{hint(devices.latest === 'keyboard')}
        </button>
      )}
      {children}
    </div>
  );
}
