import { useEffect, useLayoutEffect, useState } from 'preact/hooks';
import { mayDrive } from '../../../shared/connection/lobby.ts';
import type { Session } from '../../../shared/connection/session.ts';
import type { RaceClient } from '../../../shared/racing/race-client.ts';
import { kindOfSession } from '../../../shared/racing/rules/setup.ts';
import { GONE } from '../../../shared/racing/sim/state.ts';
import type { MenuCommand } from '../../input/gamepad.ts';
import { useGame } from '../game.ts';
import { carBehind } from '../hud/car-picker.tsx';
import { SESSION_NAMES } from '../session-words.ts';
import { MuteButton } from '../settings.tsx';
import { useShortcuts } from '../shortcuts.ts';
import { TrialDialog } from '../trial/trial-dialog.tsx';
import { useTrial } from '../trial/use-trial.ts';
import { Dialog } from '../widgets/dialog.tsx';
import { IconButton } from '../widgets/icon.tsx';
import { ScreenTitle } from '../widgets/screen-title.tsx';
import { Hud } from './hud.tsx';
import { LazyNetworkPanel } from './lazy-network-panel.tsx';
import { LinkAlert, LinkFigures } from './link-status.tsx';
import { RaceMenu } from './race-menu.tsx';
import { mayEnter } from './run-buttons.tsx';
import { useStage } from './stage.ts';
import './race.css';
import './small-screens.css';

/** After the flag or a retirement the camera stays this long, before it turns to those still racing. */
const CAMERA_HOLD_MS = 3000;

const PLACES_BY_COMMAND: Partial<Record<MenuCommand, number>> = { left: -1, right: 1 };

/** Where the browser tests find the cars, to steer by. */
const RACE_KEY = Symbol.for('chicane.race');

export function RaceScreen({ session, race, over }: { session: Session; race: RaceClient; over: boolean }) {
  const { preferences, prefer, devices, joinFlow } = useGame();
  const own = race.slot === null ? null : race.board.scores[race.slot];
  const driving = own?.status === 'racing' && !over;
  const [watching, setWatching] = useState(own === null);
  const [focus, setFocus] = useState(race.slot ?? session.lobby.standings[0] ?? 0);
  const [menuOpen, setMenuOpen] = useState(false);
  const [panelOpen, setPanelOpen] = useState(false);
  const [warned, setWarned] = useState(false);
  const [trialOpen, setTrialOpen] = useState(false);
  const trial = useTrial(race);
  const ghost = trial?.ghost ?? null;
  const { canvas, frame, missing } = useStage(session, race, { focus, driving, over, preferences, ghost });
  const shown = frame && { race, frame, focus };
  const canEnter = !driving && shown && mayDrive(session.lobby) && mayEnter(shown, race.slot);
  const onEnter = canEnter ? () => session.enterSession() : undefined;
  const askedAboutPeers = session.lobby.mode === 'p2p' && !joinFlow.peerRoute;
  const warning = warned || askedAboutPeers ? null : missing;
  const inDialog = menuOpen || trialOpen || askedAboutPeers || warning !== null;

  useLayoutEffect(() => (driving && !inDialog ? devices.drive() : undefined), [driving, inDialog]);
  useEffect(() => {
    // In a timed session, one who was watching may go out on the track.
    if (driving && race.slot !== null) {
      setWatching(false);
      setFocus(race.slot);
    }
    const timer = driving ? undefined : setTimeout(() => setWatching(true), CAMERA_HOLD_MS);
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

  const listening = !over && !inDialog;
  const openMenu = () => setMenuOpen(true);
  const togglePanel = () => setPanelOpen(!panelOpen);
  const toggleMute = () => prefer({ muted: !preferences.muted });
  useShortcuts(listening ? { Escape: openMenu, KeyM: toggleMute, KeyN: togglePanel } : {});
  const onPadCommand = (command: MenuCommand) => {
    const places = PLACES_BY_COMMAND[command];
    if (command === 'menu') openMenu();
    else if (places && watching && shown) setFocus(carBehind(shown, places));
  };
  useLayoutEffect(() => {
    devices.onCommand = listening ? onPadCommand : null;
    return () => {
      devices.onCommand = null;
    };
  });

  return (
    <div class="race" data-device={devices.latest} data-driving={driving} data-blind={missing !== null}>
      <canvas ref={canvas} aria-hidden="true" tabIndex={-1} />
      {!over && (
        <main class="hud">
          <ScreenTitle look="unseen">
            {SESSION_NAMES[kindOfSession(race.setup)]} at {race.setup.track.title}
          </ScreenTitle>
          {shown ? (
            <Hud
              {...shown}
              driving={driving}
              onEnter={onEnter}
              trial={trial}
              onTrialMenu={() => setTrialOpen(true)}
              onPick={watching ? setFocus : undefined}
            />
          ) : (
            <Loading race={race} />
          )}
          <div class="toolbar">
            <LinkFigures session={session} race={race} onClick={togglePanel} />
            <MuteButton />
            <IconButton icon="menu" label="Menu" onClick={openMenu} />
          </div>
          <LinkAlert session={session} race={race} started={frame !== null && frame.raceTimeMs > 0} />
          {panelOpen && <LazyNetworkPanel session={session} race={race} onClose={() => setPanelOpen(false)} />}
          {menuOpen && (
            <RaceMenu
              session={session}
              race={race}
              driving={driving}
              onNetwork={togglePanel}
              onEnter={onEnter}
              onTrialMenu={trial ? () => setTrialOpen(true) : undefined}
              onClose={() => setMenuOpen(false)}
            />
          )}
          {trial && trialOpen && (
            <TrialDialog trial={trial} track={race.setup.track.name} onClose={() => setTrialOpen(false)} />
          )}
          {warning && <NoGraphics message={warning.message} onClose={() => setWarned(true)} />}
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

function NoGraphics({ message, onClose }: { message: string; onClose: () => void }) {
  const { joinFlow } = useGame();
  return (
    <Dialog title="No 3D graphics" urgent onClose={onClose}>
      <p>{message}</p>
      <div class="actions">
        <button type="button" class="primary" onClick={onClose}>
          Go on with the map
        </button>
        <button type="button" onClick={() => joinFlow.leave()}>
          Leave
        </button>
      </div>
    </Dialog>
  );
}
