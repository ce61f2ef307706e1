import { createRef, render } from 'preact';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { labSetup } from '../../shared/racing/lab/virtual-race.ts';
import { createPose } from '../../shared/racing/sim/pose.ts';
import { Devices } from '../input/devices.ts';
import type { RaceView } from '../render/race-view.ts';
import { Frame, Problem } from '../site/frame.tsx';
import { loadPreferences } from '../ui/preferences.ts';
import { TouchPad } from '../ui/race/touch-pad.tsx';
import { Charts, extended, NO_HISTORY } from './charts.tsx';
import { Notes } from './notes.tsx';
import { Pane } from './pane.tsx';
import { fromQuery, LAPS, type LabSettings, OWN_SLOT, PLAYERS, toQuery, trackNamed } from './settings.ts';
import { SettingsPanel } from './settings-panel.tsx';
import { type DriverChoice, Toolbar } from './toolbar.tsx';
import { useExperiment } from './use-experiment.ts';
import { useInputFocus } from './use-input-focus.ts';
import './lab.css';
import './pane.css';

/** Safari refuses a page that rewrites its address at the rate of a slider. */
const ADDRESS_DELAY_MS = 300;
/** A fresh pose has the `GONE` flag, so no outline is drawn for it. */
const NO_OUTLINE = createPose();

const linked = fromQuery(location.search);
const devices = new Devices();
const { units, bindings } = loadPreferences();
devices.bindings = bindings;
const canvases = [createRef<RaceView>(), createRef<RaceView>()];

function Lab() {
  const [settings, setSettings] = useState(linked.settings);
  const [driver, setDriver] = useState<DriverChoice>('bot');
  const [restarts, setRestarts] = useState(0);
  const [paused, setPaused] = useState(false);
  const [history, setHistory] = useState(NO_HISTORY);
  /** The pane in which a touch of the controls takes over. */
  const chosenSide = useRef<0 | 1>(0);
  const setup = useMemo(() => labSetup(trackNamed(settings.track), PLAYERS, LAPS), [settings.track]);
  const driven = [driver === 0 || driver === 'both', driver === 1 || driver === 'both'] as const;
  const query = toQuery(settings);

  const change = (changes: Partial<LabSettings>) => {
    setSettings((before) => ({ ...before, ...changes }));
    if (changes.network) return;
    setHistory(NO_HISTORY);
    setPaused(false);
  };
  const restart = () => {
    setRestarts(restarts + 1);
    setPaused(false);
  };
  const chooseDriver = (wanted: DriverChoice) => {
    setDriver(wanted);
    // One set of controls can follow two races only while they are still alike.
    if (wanted === 'both') restart();
    else if (wanted !== 'bot') chosenSide.current = wanted;
  };
  const choose = (side: 0 | 1) => {
    chosenSide.current = side;
    if (typeof driver === 'number') setDriver(side);
  };

  const keysDrive = useInputFocus(devices, paused, {
    Escape: () => chooseDriver('bot'),
    KeyC: () => choose(chosenSide.current === 0 ? 1 : 0),
    KeyP: () => setPaused(!paused),
  });
  const { views, pace, failure } = useExperiment({ settings, restarts, driven }, paused, devices.controls, {
    onControl: () => driver === 'bot' && setDriver(chosenSide.current),
    onReadings: (readings) => setHistory((before) => extended(before, readings)),
    onViews: (views, nowMs) => {
      for (const [side, view] of views.entries()) {
        const canvas = canvases[side].current;
        if (!view || !canvas) continue;
        canvas.outlines = view.outlines.map((outline) => outline ?? NO_OUTLINE);
        canvas.options.racingLine = driven[side];
        canvas.draw(view.frame, OWN_SLOT, nowMs);
      }
    },
  });
  useEffect(() => {
    if (settings === linked.settings) return undefined;
    const timer = setTimeout(() => window.history.replaceState(null, '', query), ADDRESS_DELAY_MS);
    return () => clearTimeout(timer);
  }, [settings]);

  // The page is rendered at the HUD's rate, and these change far less often.
  const settingsPanel = useMemo(() => <SettingsPanel settings={settings} onChange={change} />, [settings]);
  const charts = useMemo(() => <Charts history={history} />, [history]);
  return (
    <Frame title="Lab">
      <p class="subtitle muted">
        <span class="tag warn">Simulated</span> The game’s own netcode, twice, over a modelled network in this tab.
      </p>
      <Problem error={failure} />
      {settings === linked.settings && linked.problems.length > 0 && (
        <Problem error={new Error(`Part of this link could not be used. ${linked.problems.join(' ')}`)} />
      )}
      <div class="panes" data-device={devices.latest}>
        {([0, 1] as const).map((side) => (
          <Pane
            key={side}
            {...{ side, setup, units }}
            arm={settings.arms[side]}
            host={settings.host}
            canvas={canvases[side]}
            view={views[side]}
            metrics={history.readings.at(-1)?.[side].steady}
            driven={driven[side]}
            onArm={(arm) => change({ arms: side === 0 ? [arm, settings.arms[1]] : [settings.arms[0], arm] })}
            onFocus={() => choose(side)}
          />
        ))}
        {devices.latest === 'touch' && (
          <div class="touch-controls">
            <button type="button" disabled={driver === 'bot'} onClick={() => devices.controls.click('respawn')}>
              Respawn
            </button>
            <TouchPad controls={devices.controls} rules={setup.rules} />
          </div>
        )}
      </div>
      <Toolbar
        {...{ driver, keysDrive, paused, pace }}
        device={devices.latest}
        link={new URL(query, location.href).href}
        onDriver={chooseDriver}
        onPause={() => setPaused(!paused)}
        onRestart={restart}
      />
      <div class="lower-panels">
        {settingsPanel}
        {charts}
      </div>
      <Notes settings={settings} />
    </Frame>
  );
}

render(<Lab />, document.body);
