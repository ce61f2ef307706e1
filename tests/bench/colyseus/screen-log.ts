// The one meter for both sides: what every screen drew, to be held against the server's states when the race is over.
import { createMotion } from '../../../shared/engine/interpolation/motion.ts';
import { Layout } from '../../../shared/engine/layout.ts';
import { count, percentiles } from '../../../shared/lab/histogram.ts';
import { Truth } from '../../../shared/lab/truth.ts';
import { STRIDE, X, Y } from '../../../shared/racing/sim/state.ts';
import { GAME, PLAYERS } from './stock-game.ts';

export const FRAME_HZ = 120;
/** Well above what rounding to either side's wire grid causes. */
const LARGE_CORRECTION_M = 0.1;

export class ScreenLog {
  readonly truth = new Truth(new Layout(GAME));
  /** The newest moment drawn, from tick 0. */
  timeMs = 0;
  #window = null;

  /** What is noted from now on goes into a new window, which is returned. */
  openWindow() {
    this.#window = { frames: [], corrections: [] };
    return this.#window;
  }

  closeWindow() {
    this.#window = null;
  }

  noteFrame(viewer, { timeMs, state }) {
    this.timeMs = timeMs;
    if (!this.#window) return;
    const places = [];
    for (let at = 0; at < state.length; at += STRIDE) places.push(state[at + X], state[at + Y]);
    this.#window.frames.push({ viewer, timeMs, places });
  }

  noteCorrection(slot, timeMs, distanceM) {
    this.#window?.corrections.push({ slot, timeMs, distanceM });
  }

  /** Respawns are left out, as in the lab. */
  judge({ frames, corrections }, seconds) {
    const { truth } = this;
    const [errorsM, correctionsM] = [new Map(), new Map()];
    const actual = createMotion();
    const speeds = { sumMps: 0, samples: 0 };
    for (const { viewer, timeMs, places } of frames) {
      for (let slot = 0; slot < PLAYERS; slot++) {
        if (slot === viewer || truth.isRespawning(slot, timeMs) || !truth.locate(slot, timeMs, actual)) continue;
        count(errorsM, Math.hypot(places[2 * slot] - actual.x, places[2 * slot + 1] - actual.y));
        speeds.sumMps += Math.hypot(actual.vx, actual.vy);
        speeds.samples++;
      }
    }
    const counted = corrections.filter(({ slot, timeMs }) => !truth.isRespawning(slot, timeMs));
    for (const { distanceM } of counted) count(correctionsM, distanceM);
    const large = counted.filter(({ distanceM }) => distanceM > LARGE_CORRECTION_M);
    return {
      opponentErrorM: percentiles(errorsM),
      correctionM: percentiles(correctionsM),
      largeCorrectionsPerMinute: (60 * large.length) / PLAYERS / seconds,
      meanSpeedMps: speeds.sumMps / speeds.samples,
      framesPerS: frames.length / PLAYERS / seconds,
    };
  }
}
