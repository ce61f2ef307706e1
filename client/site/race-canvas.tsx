import type { RefObject } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Entrant, RaceSetup } from '../../shared/racing/rules/setup.ts';
import { buildTrack } from '../../shared/racing/track/build.ts';
import { RaceView, WebGlMissing } from '../render/race-view.ts';
import { loadPreferences } from '../ui/preferences.ts';
import './race-canvas.css';

interface Props {
  setup: RaceSetup;
  /** Where they differ from the setup's. */
  entrants?: readonly Entrant[];
  /** Gets the view to draw with, or null where there is no WebGL. */
  view: RefObject<RaceView | null>;
  /** Says what still works then. */
  withoutGraphics: string;
}

/** Fills its parent with a race that the caller draws, at the quality that the visitor chose in the game. */
export function RaceCanvas({ setup, entrants = setup.entrants, view, withoutGraphics }: Props) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const [missing, setMissing] = useState<WebGlMissing | null>(null);

  useLayoutEffect(() => {
    if (!canvas.current) return undefined;
    try {
      view.current = new RaceView(canvas.current, { track: buildTrack(setup.track), entrants, timed: setup.timed });
    } catch (error) {
      if (!(error instanceof WebGlMissing)) throw error;
      setMissing(error);
      return undefined;
    }
    const { quality, nameTags } = loadPreferences();
    const reducedMotion = matchMedia('(prefers-reduced-motion: reduce)').matches;
    view.current.options = { quality, nameTags, reducedMotion, racingLine: false };
    return () => {
      view.current?.dispose();
      view.current = null;
    };
  }, [setup]);

  if (!missing) return <canvas ref={canvas} class="race-canvas" />;
  return (
    <p class="no-graphics hint" role="alert">
      {missing.message} {withoutGraphics}
    </p>
  );
}
