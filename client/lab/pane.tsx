import type { RefObject } from 'preact';
import { useMemo } from 'preact/hooks';
import { ARM_NAMES, ARMS, type ArmName } from '../../shared/lab/arms.ts';
import type { Metrics } from '../../shared/lab/tally.ts';
import { Scoreboard } from '../../shared/racing/rules/scoreboard.ts';
import type { RaceSetup } from '../../shared/racing/rules/setup.ts';
import { buildTrack } from '../../shared/racing/track/build.ts';
import type { RaceView } from '../render/race-view.ts';
import { RaceCanvas } from '../site/race-canvas.tsx';
import type { SpeedUnit } from '../ui/format.ts';
import { Banner } from '../ui/hud/banner.tsx';
import { PlaceAndLap } from '../ui/hud/lap-board.tsx';
import { Minimap } from '../ui/hud/minimap.tsx';
import { Speedometer } from '../ui/hud/speedometer.tsx';
import { Select } from '../ui/widgets/fields.tsx';
import type { PaneView } from './arm-runner.ts';
import { Figures } from './figures.tsx';
import { type LabSettings, OWN_SLOT } from './settings.ts';
import { SIDES } from './sides.ts';

const ARM_OPTIONS = ARM_NAMES.map((name) => [name, name] as const);
const HOSTED_ABOUT = {
  you: 'your machine is the server',
  rival: 'a rival’s machine is the server, and you are a guest',
};
/** An outline that is at most a frame or two old is as good as the truth, and its label should not flicker. */
const FRESH_MS = 40;

interface Props {
  side: number;
  arm: ArmName;
  host: LabSettings['host'];
  setup: RaceSetup;
  canvas: RefObject<RaceView | null>;
  view: PaneView | null | undefined;
  metrics: Metrics | undefined;
  driven: boolean;
  units: SpeedUnit;
  onArm(arm: ArmName): void;
  /** The viewport was clicked, or reached by the keyboard. */
  onFocus(): void;
}

/** One arm: its chooser, the race as the own car's screen shows it, and its figures. */
export function Pane({ side, arm, host, setup, canvas, view, metrics, driven, units, onArm, onFocus }: Props) {
  const { letter, colour } = SIDES[side];
  const board = useMemo(() => {
    const board = new Scoreboard(setup);
    for (const event of view?.log ?? []) board.apply(event);
    return board;
  }, [setup, view]);
  const shown = view && { race: { setup, track: buildTrack(setup.track), board }, frame: view.frame, focus: OWN_SLOT };
  return (
    <section class="panel pane" style={{ '--side': colour }} data-driven={driven} aria-label={`Pane ${letter}: ${arm}`}>
      <header>
        <b aria-hidden="true">{letter}</b>
        <Select label={`Arm ${letter}`} options={ARM_OPTIONS} value={arm} onChange={onArm} />
        <p class="hint">{arm === 'hosted' ? HOSTED_ABOUT[host] : ARMS[arm].about}</p>
      </header>
      <div
        class="viewport"
        role="application"
        aria-label={`Race ${letter}. The arrow keys drive here.`}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: an application takes keys, so it must take the focus.
        tabIndex={0}
        onFocus={onFocus}
      >
        <RaceCanvas
          setup={setup}
          view={canvas}
          withoutGraphics="The map, the figures and the charts work without it."
        />
        {shown && (
          <div class="overlay" aria-hidden={!driven}>
            <PlaceAndLap {...shown} />
            <span class="who">{driven ? 'You drive' : 'Bot drives'}</span>
            <Minimap {...shown} />
            <Banner {...shown} />
            <Speedometer car={view.frame.cars[OWN_SLOT]} units={units} />
            <span class="legend">{legendOf(view)}</span>
          </div>
        )}
      </div>
      <Figures metrics={metrics} />
    </section>
  );
}

function legendOf({ outlineAgeMs }: PaneView): string {
  if (outlineAgeMs <= FRESH_MS) return 'Outlines: where rivals truly are';
  return `Outlines: rivals’ true offset ${(Math.ceil(outlineAgeMs / 100) / 10).toFixed(1)} s ago`;
}
