import type { RefObject } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Session } from '../../../shared/connection/session.ts';
import type { Frame } from '../../../shared/racing/frame.ts';
import type { RaceClient } from '../../../shared/racing/race-client.ts';
import type { Entrant } from '../../../shared/racing/rules/setup.ts';
import { RaceView, WebGlMissing } from '../../render/race-view.ts';
import { useGame } from '../game.ts';
import { HUD_INTERVAL_MS } from '../hud/shown-race.ts';
import { type Preferences, showsRacingLine } from '../preferences.ts';
import { type GhostCar, NO_GHOST, withGhost } from '../trial/ghost-car.ts';

interface StageOptions {
  /** The slot of the car to follow. */
  focus: number;
  driving: boolean;
  /** The picture stands still and the engines stop. */
  over: boolean;
  preferences: Preferences;
  /** In a time trial. It is drawn in a slot after the last. */
  ghost: GhostCar | null;
}

interface Stage {
  canvas: RefObject<HTMLCanvasElement | null>;
  /** Null until the race's first state is known. The caller is rendered again at the HUD's rate. */
  frame: Frame | null;
  /** Why there is no picture. */
  missing: WebGlMissing | null;
}

/**
 * Draws one race at the display's rate and plays its sound, while the caller is mounted. A reconnection replaces
 * the race's client, and the same view goes on with the new one.
 */
export function useStage(session: Session, race: RaceClient, options: StageOptions): Stage {
  const { sound } = useGame();
  const canvas = useRef<HTMLCanvasElement>(null);
  const latest = useRef({ race, ...options });
  latest.current = { race, ...options };
  const [frame, setFrame] = useState<Frame | null>(null);
  const [missing, setMissing] = useState<WebGlMissing | null>(null);

  useLayoutEffect(() => {
    const surface = canvas.current;
    let view: RaceView | null = null;
    const { timed } = race.setup;
    const hasGhostSlot = timed?.kind === 'trial';
    let painted: [cars: readonly Entrant[], ghost: Entrant] = [race.setup.entrants, NO_GHOST];
    const entrants = () => (hasGhostSlot ? painted.flat() : painted[0]);
    try {
      if (surface) view = new RaceView(surface, { track: race.track, entrants: entrants(), timed });
    } catch (error) {
      if (!(error instanceof WebGlMissing)) throw error;
      setMissing(error);
    }
    const reducedMotion = matchMedia('(prefers-reduced-motion: reduce)');
    let hudDueAtMs = 0;

    const draw = () => {
      const { race, focus, driving, over, preferences, ghost } = latest.current;
      sound.muted = preferences.muted || over;
      if (over) return;
      request = requestAnimationFrame(draw);
      session.pump();
      const nowMs = performance.now();
      const frame = race.frame(nowMs);
      if (!frame) return;
      if (view) {
        view.options.quality = preferences.quality;
        view.options.nameTags = preferences.nameTags;
        view.options.racingLine = driving && showsRacingLine(preferences);
        view.options.reducedMotion = reducedMotion.matches;
        const ghostEntrant = ghost?.entrant ?? NO_GHOST;
        if (race.board.entrants !== painted[0] || ghostEntrant !== painted[1]) {
          painted = [race.board.entrants, ghostEntrant];
          view.setEntrants(entrants());
        }
        view.draw(hasGhostSlot ? withGhost({ race, frame, focus }, ghost) : frame, focus, nowMs);
      }
      sound.update(frame, focus);
      if (nowMs < hudDueAtMs) return;
      hudDueAtMs = nowMs + HUD_INTERVAL_MS;
      setFrame(frame);
    };
    let request = requestAnimationFrame(draw);

    // For a player who came here by gamepad alone, which some browsers count as a gesture.
    sound.resume();
    return () => {
      cancelAnimationFrame(request);
      sound.stop();
      view?.dispose();
      // Each race has a canvas of its own, and a phone can't wait for the collector to free its memory.
      if (view) surface?.getContext('webgl2')?.getExtension('WEBGL_lose_context')?.loseContext();
    };
  }, []);

  return { canvas, frame, missing };
}
