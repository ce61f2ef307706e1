export type QualityLevel = 'low' | 'medium' | 'high';

export interface Quality {
  level: QualityLevel;
  /** The most pixels that are drawn. A larger canvas is drawn smaller and stretched. */
  pixels: number;
  /** The most pixels to a CSS pixel, each way. */
  pixelRatio: number;
}

export interface Detail {
  /** How far scenery is drawn. */
  rangeM: number;
  /** The shares of the plants and of the particles that are drawn. */
  plants: number;
  particles: number;
  /** Whether the scenery's shadows, and fences, are drawn. */
  shadowsAndFences: boolean;
  /** Beyond this a car loses its small parts. */
  carDetailM: number;
  /** How sharp a texture stays at a shallow angle. */
  anisotropy: number;
}

export const DETAIL: Record<QualityLevel, Detail> = {
  high: { rangeM: 1200, plants: 1, particles: 1, shadowsAndFences: true, carDetailM: 70, anisotropy: 8 },
  medium: { rangeM: 800, plants: 0.85, particles: 0.8, shadowsAndFences: true, carDetailM: 40, anisotropy: 4 },
  low: { rangeM: 480, plants: 0.7, particles: 0.5, shadowsAndFences: false, carDetailM: 14, anisotropy: 1 },
};

/** From best to cheapest. The first step down costs only sharpness, and once detail is at its lowest so do the rest. */
const LADDER: readonly Quality[] = [
  { level: 'high', pixels: 4_200_000, pixelRatio: 2 },
  { level: 'high', pixels: 2_100_000, pixelRatio: 1.5 },
  { level: 'medium', pixels: 1_400_000, pixelRatio: 1.25 },
  { level: 'low', pixels: 930_000, pixelRatio: 1 },
  { level: 'low', pixels: 590_000, pixelRatio: 1 },
  { level: 'low', pixels: 380_000, pixelRatio: 0.85 },
  { level: 'low', pixels: 240_000, pixelRatio: 0.7 },
  { level: 'low', pixels: 150_000, pixelRatio: 0.55 },
];
const CHEAPEST = LADDER.length - 1;

/** What a level means when the player chooses it. */
export const CHOSEN: Record<QualityLevel, Quality> = { high: LADDER[0], medium: LADDER[2], low: LADDER[5] };

/** Where each kind of renderer starts, how high it may climb, and the frame time that it must keep. */
const HARDWARE = { first: 1, best: 0, slowMs: 21 };
const SOFTWARE = { first: 5, best: 3, slowMs: 40 };

/** Frames are judged in batches of this long, and of enough frames that one hitch can't decide. */
const WINDOW_MS = 400;
const WINDOW_FRAMES = 4;
/** A longer gap is a hidden tab, not a slow frame. */
const PAUSE_MS = 1500;
/** A 60 Hz display's frame, with slack. */
const SMOOTH_MS = 18;
const FIRST_CLIMB_WINDOWS = 8;
/** A battery saver holds the display to 30 Hz, which no loss of quality can cure. */
const CAPPED_MS = 1000 / 30;
const CAPPED_SLACK_MS = 1.5;

export function pixelRatioFor(quality: Quality, cssPixels: number, deviceRatio: number): number {
  return Math.min(deviceRatio, quality.pixelRatio, Math.sqrt(quality.pixels / cssPixels));
}

/** Finds the best quality that keeps frames on time: quick to fall, slow to climb, slower after a failed climb. */
export class QualityGovernor {
  readonly #best: number;
  #slowMs: number;
  #rung: number;
  #lastMs = Number.NEGATIVE_INFINITY;
  #frames = 0;
  #elapsedMs = 0;
  #longestMs = 0;
  #smoothWindows = 0;
  #climbWindows = FIRST_CLIMB_WINDOWS;
  #climbed = false;
  /** The rung since which every window has run at 30 Hz. */
  #cappedSince: number | null = null;

  constructor(inSoftware: boolean) {
    const { first, best, slowMs } = inSoftware ? SOFTWARE : HARDWARE;
    this.#rung = first;
    this.#best = best;
    this.#slowMs = slowMs;
  }

  /** Call once a frame. */
  next(nowMs: number): Quality {
    const frameMs = nowMs - this.#lastMs;
    this.#lastMs = nowMs;
    if (frameMs > 0 && frameMs < PAUSE_MS) {
      this.#frames++;
      this.#elapsedMs += frameMs;
      this.#longestMs = Math.max(this.#longestMs, frameMs);
    }
    if (this.#elapsedMs >= WINDOW_MS && this.#frames >= WINDOW_FRAMES) {
      this.#judge((this.#elapsedMs - this.#longestMs) / (this.#frames - 1));
      this.#frames = this.#elapsedMs = this.#longestMs = 0;
    }
    return LADDER[this.#rung];
  }

  #judge(frameMs: number): void {
    const capped = Math.abs(frameMs - CAPPED_MS) < CAPPED_SLACK_MS;
    this.#cappedSince = capped ? (this.#cappedSince ?? this.#rung) : null;
    this.#smoothWindows = frameMs < SMOOTH_MS ? this.#smoothWindows + 1 : 0;
    if (frameMs > this.#slowMs) this.#fall(frameMs);
    else if (this.#smoothWindows >= this.#climbWindows && this.#rung > this.#best) {
      this.#rung--;
      this.#smoothWindows = 0;
      this.#climbed = true;
    }
  }

  #fall(frameMs: number): void {
    if (this.#climbed) this.#climbWindows *= 4;
    this.#climbed = false;
    if (this.#rung === CHEAPEST && this.#cappedSince !== null) {
      this.#rung = this.#cappedSince;
      this.#slowMs = CAPPED_MS + 2 * CAPPED_SLACK_MS;
    } else {
      this.#rung = Math.min(this.#rung + Math.floor(frameMs / this.#slowMs), CHEAPEST);
    }
  }
}
