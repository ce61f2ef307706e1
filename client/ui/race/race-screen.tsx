import { useEffect, useLayoutEffect, useState } from 'preact/hooks';
import type { Session } from '../../../shared/connection/session.ts';
import type { RaceClient } from '../../../shared/netcode/race-client.ts';
import { GONE } from '../../../shared/sim/state.ts';
import type { MenuCommand } from '../../input/gamepad.ts';
import { isTakenElsewhere } from '../../input/keyboard.ts';
import { useGame } from '../game.ts';
import { carBehind } from '../hud/car-picker.tsx';
import { MuteButton } from '../settings.tsx';
import { Dialog } from '../widgets/dialog.tsx';
import { IconButton } from '../widgets/icon.tsx';
import { ScreenTitle } from '../widgets/screen-title.tsx';
import { Hud } from './hud.tsx';
import { LazyNetworkPanel } from './lazy-network-panel.tsx';
import { LinkAlert, LinkFigures } from './link-status.tsx';
import { RaceMenu } from './race-menu.tsx';
import { useStage } from './stage.ts';
import './race.css';

/** After the flag or a retirement the camera stays this long, before it turns to those still racing. */
const FAREWELL_MS = 3000;

/** Where the browser tests find the cars, to steer by. */
const RACE_KEY = Symbol.for('chicane.race');

export function RaceScreen({ session, race, over }: { session: Session; race: RaceClient; over: boolean }) {
  const { preferences, prefer, devices, visit } = useGame();
  const own = race.slot === null ? null : race.board.scores[race.slot];
  const driving = own?.status === 'racing' && !over;
  const [watching, setWatching] = useState(own === null);
  const [focus, setFocus] = useState(race.slot ?? session.lobby.standings[0] ?? 0);
  const [menuOpen, setMenuOpen] = useState(false);
  const [panelOpen, setPanelOpen] = useState(false);
  const [warned, setWarned] = useState(false);
  const { canvas, frame, missing } = useStage(session, race, { focus, driving, over, preferences });
  const shown = frame && { race, frame, focus };
  const inDialog = menuOpen || (missing !== null && !warned) || (session.lobby.mode === 'p2p' && !visit.peerRoute);

  useLayoutEffect(() => (driving && !inDialog ? devices.drive() : undefined), [driving, inDialog]);
  useEffect(() => {
    const timer = driving ? undefined : setTimeout(() => setWatching(true), FAREWELL_MS);
    return () => clearTimeout(timer);
  }, [driving]);
  const focusLeft = watching && frame !== null && (frame.cars[focus].flags & GONE) !== 0;
  useEffect(() => {
    if (focusLeft && shown) setFocus(carBehind(shown, 1));
  }, [focusLeft]);
  const lapped = (own?.lapsMs.length ?? 0) > 0;
  useEffect(() => {
    if (lapped) prefer({ hasLapped: true });
  }, [lapped]);
  useEffect(() => {
    Reflect.set(window, RACE_KEY, race);
    return () => void Reflect.deleteProperty(window, RACE_KEY);
  }, [race]);

  useShortcuts(!over && !inDialog, {
    Escape: () => setMenuOpen(true),
    KeyM: () => prefer({ muted: !preferences.muted }),
    KeyN: () => setPanelOpen(!panelOpen),
    menu: () => setMenuOpen(true),
    ...(watching &&
      shown && { left: () => setFocus(carBehind(shown, -1)), right: () => setFocus(carBehind(shown, 1)) }),
  });

  return (
    <div class="race" data-device={devices.latest} data-driving={driving} data-blind={missing !== null}>
      <canvas ref={canvas} />
      {!over && (
        <main class="hud">
          <ScreenTitle look="unseen">Race at {race.setup.track.title}</ScreenTitle>
          {shown ? (
            <Hud {...shown} driving={driving} onPick={watching ? setFocus : undefined} />
          ) : (
            <Loading race={race} />
          )}
          <div class="toolbar">
            <LinkFigures session={session} race={race} onClick={() => setPanelOpen(!panelOpen)} />
            <MuteButton />
            <IconButton icon="menu" label="Menu" onClick={() => setMenuOpen(true)} />
          </div>
          <LinkAlert session={session} race={race} />
          {panelOpen && <LazyNetworkPanel session={session} race={race} onClose={() => setPanelOpen(false)} />}
          {menuOpen && (
            <RaceMenu
              session={session}
              rules={race.setup.rules}
              driving={driving}
              onNetwork={() => setPanelOpen(!panelOpen)}
              onClose={() => setMenuOpen(false)}
            />
          )}
          {missing && !warned && (
            <Dialog title="No 3D graphics" urgent onClose={() => setWarned(true)}>
              <p>{missing.message}</p>
              <div class="actions">
                <button type="button" class="primary" onClick={() => setWarned(true)}>
                  Go on with the map
                </button>
                <button type="button" onClick={() => visit.leave()}>
                  Leave
                </button>
              </div>
            </Dialog>
          )}
        </main>
      )}
    </div>
  );
}

function Loading({ race }: { race: RaceClient }) {
  return (
    <div class="loading stack">
      <h2>{race.setup.track.title}</h2>
      <div class="kerb busy" />
    </div>
  );
}

/** Runs an action for a key, named by its position, or for a gamepad's command. */
function useShortcuts(active: boolean, actions: Partial<Record<string, () => void>>): void {
  const { devices } = useGame();
  useLayoutEffect(() => {
    if (!active) return undefined;
    const onKey = (event: KeyboardEvent) => {
      const action = actions[event.code];
      if (!action || event.repeat || isTakenElsewhere(event)) return;
      // Or the Escape that opens the menu would close it too.
      event.preventDefault();
      action();
    };
    window.addEventListener('keydown', onKey);
    devices.onCommand = (command: MenuCommand) => actions[command]?.();
    return () => {
      window.removeEventListener('keydown', onKey);
      devices.onCommand = null;
    };
  }, [active, actions]);
}
