import { useEffect, useRef, useState } from 'preact/hooks';
import type { ReplayPlayer } from '../../shared/racing/replay/replay-player.ts';
import type { RaceView } from '../render/race-view.ts';
import { RaceSound } from '../sound/race-sound.ts';
import { HUD_INTERVAL_MS } from '../ui/hud/shown-race.ts';
import type { Playhead } from './playhead.ts';

/** After the last change the camera needs this long to settle. Then a paused replay costs nothing. */
const SETTLE_MS = 1500;

/**
 * Plays a replay's picture and sound for as long as the caller is mounted, and renders the caller at the HUD's rate.
 * Call `refresh` after changing the playhead, and `follow` with the car to follow.
 */
export function usePlayback(player: ReplayPlayer, playhead: Playhead, muted: boolean) {
  const view = useRef<RaceView | null>(null);
  const playback = useRef({ focus: 0, muted, changedAtMs: performance.now() }).current;
  playback.muted = muted;
  const [frame, setFrame] = useState(() => player.frame(playhead.timeMs));
  const wake = () => {
    playback.changedAtMs = performance.now();
  };
  const refresh = () => {
    wake();
    setFrame(player.frame(playhead.timeMs));
  };
  const follow = (focus: number) => {
    if (focus !== playback.focus) wake();
    playback.focus = focus;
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
      sound.muted = playback.muted || !playhead.playing;
      if (nowMs - playback.changedAtMs > SETTLE_MS) return;
      const frame = player.frame(playhead.timeMs);
      view.current?.draw(frame, playback.focus, nowMs);
      sound.update(frame, playback.focus);
      if (nowMs < hudDueAtMs && playhead.playing) return;
      hudDueAtMs = nowMs + HUD_INTERVAL_MS;
      setFrame(frame);
    };
    let request = requestAnimationFrame(draw);

    const listening = new AbortController();
    const { signal } = listening;
    window.addEventListener('resize', wake, { signal });
    for (const type of ['pointerup', 'keydown'])
      window.addEventListener(type, () => sound.resume(), { signal, capture: true });
    return () => {
      listening.abort();
      cancelAnimationFrame(request);
      sound.dispose();
    };
  }, [player, playhead]);

  return { view, frame, refresh, follow };
}
