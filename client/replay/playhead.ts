import { clamp } from '../../shared/math/scalar.ts';

/** A replay opens on the last seconds of the countdown. */
const OPENING_MS = -3000;
/** A longer gap between frames is a hidden tab, and is not played through. */
const LONGEST_FRAME_MS = 250;

/** Where a replay stands, in race time, and how it moves. */
export class Playhead {
  playing = true;
  speed = 1;
  readonly startMs: number;
  readonly endMs: number;
  #timeMs: number;

  constructor({ startMs, endMs }: { startMs: number; endMs: number }) {
    // A race that was called off on the grid ends before the lights.
    this.startMs = endMs > 0 ? Math.max(startMs, OPENING_MS) : startMs;
    this.endMs = endMs;
    this.#timeMs = this.startMs;
  }

  get timeMs(): number {
    return this.#timeMs;
  }

  advance(wallMs: number): void {
    if (this.playing) this.seek(this.#timeMs + clamp(wallMs, 0, LONGEST_FRAME_MS) * this.speed);
  }

  /** At the end it stops. */
  seek(timeMs: number): void {
    this.#timeMs = clamp(timeMs, this.startMs, this.endMs);
    if (this.#timeMs === this.endMs) this.playing = false;
  }

  /** From the end, it plays again from the start. */
  toggle(): void {
    if (this.#timeMs === this.endMs) this.#timeMs = this.startMs;
    this.playing = !this.playing;
  }
}
