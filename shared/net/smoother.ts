import { length, wrapAngle } from '../math/scalar.ts';
import { exp } from '../math/trig.ts';

/** A small error fades with this time constant: slowly enough not to shimmer. */
const SLOW_MS = 70;
/** A large one would mislead, and fades with this. */
const FAST_MS = 35;
/** In multiples of the error that players would notice: a large error, and the fastest slide a second that goes unseen. */
const LARGE = 0.5;
const MAX_SLIDE = 40;
/** A slower fade would look stranger than a jump. */
const MAX_FADE_MS = 500;
/** After this many time constants, nothing visible is left of an offset. */
const MAX_FADES = 20;

export interface Placed {
  x: number;
  y: number;
  headingRad: number;
}

/** Hides a correction: the error becomes an offset on the drawn pose alone, and fades. */
export class Smoother {
  #x = 0;
  #y = 0;
  #headingRad = 0;
  #sinceMs = 0;
  #fadeMs = SLOW_MS;
  readonly #largeM: number;
  readonly #maxSlideMps: number;

  /** The offset never shrinks faster than `maxSlideMps`, however large it is. */
  constructor(toleranceM: number, maxSlideMps = MAX_SLIDE * toleranceM) {
    this.#largeM = LARGE * toleranceM;
    this.#maxSlideMps = maxSlideMps;
  }

  /** What was about to be drawn at `before` turns out to belong at `after`. */
  absorb(before: Placed, after: Placed, nowMs: number): void {
    const left = this.#left(nowMs);
    this.#x = this.#x * left + before.x - after.x;
    this.#y = this.#y * left + before.y - after.y;
    this.#headingRad = wrapAngle(this.#headingRad * left + before.headingRad - after.headingRad);
    this.#sinceMs = nowMs;
    const offsetM = length(this.#x, this.#y);
    const bySizeMs = SLOW_MS + (FAST_MS - SLOW_MS) * Math.min(offsetM / this.#largeM, 1);
    this.#fadeMs = Math.max(bySizeMs, (1000 * offsetM) / this.#maxSlideMps);
    if (this.#fadeMs > MAX_FADE_MS) this.reset();
  }

  apply(pose: Placed, nowMs: number): void {
    const left = this.#left(nowMs);
    pose.x += this.#x * left;
    pose.y += this.#y * left;
    pose.headingRad += this.#headingRad * left;
  }

  /** The next pose is drawn where it is. */
  reset(): void {
    this.#x = 0;
    this.#y = 0;
    this.#headingRad = 0;
  }

  #left(nowMs: number): number {
    const fades = Math.max(nowMs - this.#sinceMs, 0) / this.#fadeMs;
    return fades > MAX_FADES ? 0 : exp(-fades);
  }
}
