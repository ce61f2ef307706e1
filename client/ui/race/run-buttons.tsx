import type { ComponentChildren } from 'preact';
import { mayDrive } from '../../../shared/connection/lobby.ts';
import { useControlNames } from '../control-names.ts';
import { useGame } from '../game.ts';
import type { HudProps } from '../hud/shown-race.ts';
import { useShortcuts } from '../shortcuts.ts';

interface Props extends HudProps {
  driving: boolean;
  /** Whether the player has a car in this session, even if it is in the pits. */
  hasSlot: boolean;
  onRestart(): void;
  children?: ComponentChildren;
}

/** In a timed session, until the flag: starts a new run, or takes a player who is watching out on the track. */
export function RunButtons({ race: { setup, board }, frame, driving, hasSlot, onRestart, children }: Props) {
  const { devices, preferences, joinFlow } = useGame();
  const [control] = useControlNames()(devices.latest, 'respawn');
  const isOpen = frame.raceTimeMs < 1000 * (setup.timed?.seconds ?? 0);
  const lobby = joinFlow.session?.lobby;
  const mayEnter =
    lobby !== undefined &&
    mayDrive(lobby) &&
    isOpen &&
    !driving &&
    (hasSlot || board.entrants.some(({ spare }) => spare));
  const enter = () => joinFlow.session?.enterSession();
  useShortcuts(mayEnter ? Object.fromEntries(preferences.bindings.keys.respawn.map((code) => [code, enter])) : {});
  const hint = (shown: boolean) => (shown && control ? ` (${control})` : '');
  return (
    <div class="run-buttons">
      {driving && isOpen && (
        <button type="button" tabIndex={-1} onPointerDown={onRestart}>
          Restart{hint(devices.latest !== 'touch')}
        </button>
      )}
      {mayEnter && (
        <button type="button" class="primary" onClick={enter}>
          Drive{hint(devices.latest === 'keyboard')}
        </button>
      )}
      {children}
    </div>
  );
}
