import { useEffect, useRef, useState } from 'preact/hooks';
import type { ReplayPlayer } from '../../shared/racing/replay/replay-player.ts';
import { TICK_MS } from '../../shared/racing/sim/time.ts';
import type { RaceView } from '../render/race-view.ts';
import { RaceSound } from '../sound/race-sound.ts';
import { HUD_INTERVAL_MS } from '../ui/hud/shown-race.ts';
import type { Playhead } from './playhead.ts';

const SKIP_MS = 5000;
/** After the last change the camera needs this long to settle. Then a paused replay costs nothing. */
const SETTLE_MS = 1500;

const PRESSED_BY_SPACE = 'button, select, [type="file"]';

function step(playhead: Playhead, byMs: number): void {
  playhead.playing = false;
  playhead.seek(playhead.timeMs + byMs);
}

/** As in most video players. */
const KEYS: Partial<Record<string, (playhead: Playhead) => void>> = {
  Space: (playhead) => playhead.toggle(),
  KeyK: (playhead) => playhead.toggle(),
  KeyJ: (playhead) => playhead.seek(playhead.timeMs - SKIP_MS),
  KeyL: (playhead) => playhead.seek(playhead.timeMs + SKIP_MS),
  Comma: (playhead) => step(playhead, -TICK_MS),
  Period: (playhead) => step(playhead, TICK_MS),
};

/**
 * Plays, draws and sounds a replay for as long as the caller is mounted, and renders the caller at the HUD's rate.
 * Call `refresh` after changing the playhead, and `direct` with the car to follow.
 */
export function useScreening(player: ReplayPlayer, playhead: Playhead, muted: boolean) {
  const view = useRef<RaceView | null>(null);
  const direction = useRef({ focus: 0, muted, changedAtMs: performance.now() }).current;
  direction.muted = muted;
  const [frame, setFrame] = useState(() => player.frame(playhead.timeMs));
  const wake = () => {
    direction.changedAtMs = performance.now();
  };
  const refresh = () => {
    wake();
    setFrame(player.frame(playhead.timeMs));
  };
  const direct = (focus: number) => {
    if (focus !== direction.focus) wake();
    direction.focus = focus;
  };

  useEffect(() => {
    const sound = new RaceSound();
    let lastAtMs = performance.now();
    let hudDueAtMs = 0;
    const draw = (nowMs: number) => {
      request = requestAnimationFrame(draw);
      if (playhead.playing) wake();
      playhead.advance(nowMs - lastAtMs);
      lastAtMs = nowMs;
      sound.muted = direction.muted || !playhead.playing;
      if (nowMs - direction.changedAtMs > SETTLE_MS) return;
      const frame = player.frame(playhead.timeMs);
      view.current?.draw(frame, direction.focus, nowMs);
      sound.update(frame, direction.focus);
      if (nowMs < hudDueAtMs && playhead.playing) return;
      hudDueAtMs = nowMs + HUD_INTERVAL_MS;
      setFrame(frame);
    };
    let request = requestAnimationFrame(draw);

    const onKey = (event: KeyboardEvent) => {
      const action = KEYS[event.code];
      const isForControl = event.code === 'Space' && document.activeElement?.matches(PRESSED_BY_SPACE);
      if (!action || isForControl || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      action(playhead);
      refresh();
    };
    const listening = new AbortController();
    const { signal } = listening;
    window.addEventListener('keydown', onKey, { signal });
    window.addEventListener('resize', wake, { signal });
    for (const type of ['pointerup', 'keydown']) window.addEventListener(type, () => sound.resume(), { signal });
    return () => {
      listening.abort();
      cancelAnimationFrame(request);
      sound.dispose();
    };
  }, [player, playhead]);

  return { view, frame, refresh, direct };
}
