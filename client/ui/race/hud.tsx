import { useRef } from 'preact/hooks';
import { playersAreOut } from '../../../shared/racing/rules/deadline.ts';
import { isWrongWay, raceDistanceM } from '../../../shared/racing/rules/places.ts';
import { GONE } from '../../../shared/racing/sim/state.ts';
import { useControlNames } from '../control-names.ts';
import { ControlsGuide } from '../controls-guide.tsx';
import { useGame } from '../game.ts';
import { Banner } from '../hud/banner.tsx';
import { CarPicker } from '../hud/car-picker.tsx';
import { LapTimes, PlaceAndLap } from '../hud/lap-board.tsx';
import { Minimap } from '../hud/minimap.tsx';
import { RocketGauge } from '../hud/rocket-gauge.tsx';
import type { HudProps } from '../hud/shown-race.ts';
import { Speedometer } from '../hud/speedometer.tsx';
import { Standings } from '../hud/standings.tsx';
import { gapToGhostMs } from '../trial/ghost-car.ts';
import { Targets } from '../trial/targets.tsx';
import type { Trial } from '../trial/use-trial.ts';
import { RunButtons } from './run-buttons.tsx';
import { TouchPad } from './touch-pad.tsx';
import './race.css';

/** A car that has been slower than this for this long is taken to be stuck. */
const STUCK = { speedMps: 4, forMs: 2000 };

interface Props extends HudProps {
  driving: boolean;
  /** Only while the player may go out in a timed session. */
  onEnter?: () => void;
  trial: Trial | null;
  /** Opens a time trial's choice of ghost and track. */
  onTrialMenu(): void;
  /** With it, the player is watching and may choose a car. */
  onPick?: (slot: number) => void;
}

/** Lays the HUD's parts over the picture. */
export function Hud({ driving, onEnter, trial, onTrialMenu, onPick, ...shown }: Props) {
  const { preferences, devices, joinFlow } = useGame();
  const { race, frame, focus } = shown;
  const { rules, timed } = race.setup;
  const car = frame.cars[focus];
  const movedAtMs = useRef<number | null>(null);
  if (Math.hypot(car.vx, car.vy) > STUCK.speedMps) movedAtMs.current = frame.raceTimeMs;
  // A car that this page never saw move is either still on the grid, or was found after a reload.
  const stuck =
    movedAtMs.current === null
      ? raceDistanceM(race.board, race.track, car, focus) > 0
      : frame.raceTimeMs - movedAtMs.current > STUCK.forMs;
  const respawn = () => devices.controls.click('respawn');
  const touch = devices.latest === 'touch';
  const [respawnControl] = useControlNames()(devices.latest, 'respawn');
  return (
    <>
      <div class="field-order">
        {trial ? <Targets trial={trial} /> : <PlaceAndLap {...shown} />}
        {(!trial || race.board.order().length > 1) && <Standings {...shown} onPick={onPick} />}
        {timed && (
          <RunButtons {...shown} driving={driving} onEnter={onEnter} onRestart={respawn}>
            {trial && (
              <button type="button" onClick={onTrialMenu}>
                Options
              </button>
            )}
          </RunButtons>
        )}
      </div>
      <LapTimes {...shown} gapMs={gapToGhostMs(shown, trial?.ghost ?? null)} />
      <Minimap {...shown} />
      <div class="dashboard">
        {rules === 'arcade' && <RocketGauge {...shown} />}
        <Speedometer car={car} units={preferences.units} />
      </div>
      <div class="news">
        <Banner {...shown} />
        {driving && !timed && (stuck || isWrongWay(race.track, car)) && (
          <button type="button" onPointerDown={respawn}>
            {touch || !respawnControl ? 'Respawn' : `Respawn (${respawnControl})`}
          </button>
        )}
      </div>
      <div class="prompt">
        {onPick && !(car.flags & GONE) && <CarPicker {...shown} onPick={onPick} />}
        {onPick && !timed && joinFlow.session?.lobby.me.spectating === false && !joinFlow.session.lobby.round && (
          <p>You are in the next race.</p>
        )}
        {onPick && !trial && playersAreOut(race.setup, race.board.scores) && (
          <button type="button" onClick={() => joinFlow.session?.skipToResults()}>
            Skip to the results
          </button>
        )}
        {driving && !touch && movedAtMs.current === null && <ControlsGuide device={devices.latest} rules={rules} />}
      </div>
      {driving && touch && <TouchPad controls={devices.controls} rules={rules} />}
    </>
  );
}
