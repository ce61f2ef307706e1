import { useLayoutEffect, useMemo, useReducer, useRef, useState } from 'preact/hooks';
import { BotDriver } from '../../shared/racing/bots/driver.ts';
import type { Driver, Frame } from '../../shared/racing/frame.ts';
import { buildTrack } from '../../shared/racing/track/build.ts';
import type { TrackSource } from '../../shared/racing/track/track.ts';
import type { Action } from '../input/controls.ts';
import type { Devices } from '../input/devices.ts';
import type { RaceView } from '../render/race-view.ts';
import { RaceCanvas } from '../site/race-canvas.tsx';
import type { RaceSound } from '../sound/race-sound.ts';
import { keyName } from '../ui/control-names.ts';
import { Banner } from '../ui/hud/banner.tsx';
import { LapTimes } from '../ui/hud/lap-board.tsx';
import { Minimap } from '../ui/hud/minimap.tsx';
import { HUD_INTERVAL_MS } from '../ui/hud/shown-race.ts';
import { Speedometer } from '../ui/hud/speedometer.tsx';
import { loadPreferences } from '../ui/preferences.ts';
import { TouchPad } from '../ui/race/touch-pad.tsx';
import { useShortcuts } from '../ui/shortcuts.ts';
import { SoloRace } from './solo-race.ts';
import '../ui/race/race.css';
import '../ui/race/small-screens.css';

interface Props {
  source: TrackSource;
  byBot: boolean;
  devices: Devices;
  sound: RaceSound;
  onClose(): void;
}

const DRIVING_ACTIONS: Action[] = ['throttle', 'brake', 'left', 'right'];

/** The draft from the car, with the visitor's own controls and settings, or with the bot whose lap the report gives. */
export function TestDrive({ source, byBot, devices, sound, onClose }: Props) {
  const preferences = useMemo(() => loadPreferences(), []);
  const [run, restart] = useReducer<number, void>((runs) => runs + 1, 0);
  const solo = useMemo(() => {
    const entrant = { name: preferences.name, colour: preferences.colour, bot: byBot };
    return new SoloRace(source, entrant, byBot ? bestBot(source) : devices.controls.driver);
  }, [run]);
  const { race } = solo;
  // A restart keeps the picture, which takes a while to build.
  const setup = useMemo(() => race.setup, []);
  const view = useRef<RaceView | null>(null);
  const [frame, setFrame] = useState<Frame | null>(null);

  useShortcuts({ Escape: onClose });
  useLayoutEffect(() => {
    devices.bindings = preferences.bindings;
    devices.onCommand = (command) => command === 'menu' && onClose();
    sound.muted = preferences.muted;
    const stopDriving = devices.drive();
    return () => {
      stopDriving();
      devices.onCommand = null;
      sound.stop();
    };
  }, []);
  useLayoutEffect(() => {
    let hudDueAtMs = 0;
    let request = requestAnimationFrame(function draw() {
      // The rules retire a car that is left standing.
      if (race.board.ended) return restart();
      request = requestAnimationFrame(draw);
      const nowMs = performance.now();
      const latest = solo.frame(nowMs);
      view.current?.draw(latest, 0, nowMs);
      sound.update(latest, 0);
      if (nowMs < hudDueAtMs) return;
      hudDueAtMs = nowMs + HUD_INTERVAL_MS;
      setFrame(latest);
    });
    return () => cancelAnimationFrame(request);
  }, [solo]);

  const shown = frame && { race, frame, focus: 0 };
  const isNew = !byBot && race.board.scores[0].splitsMs.length === 0;
  return (
    <main class="race test-drive" data-device={devices.latest} data-driving={!byBot}>
      <RaceCanvas setup={setup} view={view} withoutGraphics="The map still shows the car." />
      <div class="hud overlay">
        <div class="toolbar">
          {!byBot && (
            <button type="button" onClick={() => devices.controls.click('respawn')}>
              Respawn
            </button>
          )}
          <button type="button" onClick={() => restart()}>
            Restart
          </button>
          <button type="button" onClick={onClose}>
            Back to the map
          </button>
        </div>
        {shown && (
          <>
            <LapTimes {...shown} />
            <Minimap {...shown} />
            <div class="dashboard">
              <Speedometer car={frame.cars[0]} units={preferences.units} />
            </div>
            <div class="news">
              <Banner {...shown} />
            </div>
          </>
        )}
        {isNew && devices.latest === 'keyboard' && (
          <div class="prompt">
            <p>
              Drive with{' '}
              {DRIVING_ACTIONS.flatMap((action) =>
                preferences.bindings.keys[action].slice(0, 1).map((code) => keyName(code)),
              ).join(' ')}
              . Esc goes back.
            </p>
          </div>
        )}
        {!byBot && devices.latest === 'touch' && <TouchPad controls={devices.controls} rules="classic" />}
      </div>
    </main>
  );
}

function bestBot(source: TrackSource): Driver {
  const bot = new BotDriver(buildTrack(source), { seed: 1, skill: 1 });
  return (_atMs, cars, slot) => bot.drive(cars, slot);
}
