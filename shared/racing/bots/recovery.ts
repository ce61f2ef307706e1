// Getting going again: back away from whatever is in front, and if that does not help, ask for a respawn.
import { length, wrapAround } from '../../math/scalar.ts';
import { cos, sin } from '../../math/trig.ts';
import { type Input, NO_INPUT, packInput } from '../sim/input.ts';
import type { Pose } from '../sim/pose.ts';
import { TICKS_PER_S } from '../sim/time.ts';
import type { Place, Track } from '../track/track.ts';

const STALLED_MPS = 1.5;
const STALLED_TICKS = 0.6 * TICKS_PER_S;
const REVERSE_TICKS = 1.3 * TICKS_PER_S;
/** A car that gains less than this much road in this long asks for a respawn. */
const PROGRESS_M = 15;
const GIVE_UP_TICKS = 7 * TICKS_PER_S;
/** Held for a while, as a finger would, so that one lost packet does not lose the request. */
const ASK_TICKS = 0.25 * TICKS_PER_S;
/** A respawned car may be held for a moment, which is no reason to reverse. */
const RESPAWN_WAIT_TICKS = 1.5 * TICKS_PER_S;
/** A car that is still and points within about 18° of the road (the cosine) is taken to be waiting on the grid. */
const LINED_UP = 0.95;

export class Recovery {
  readonly #track: Track;
  #started = false;
  #markM = 0;
  #ticksSinceMark = 0;
  #stalledTicks = 0;
  #reverseTicks = 0;

  constructor(track: Track) {
    this.#track = track;
  }

  /** The input that gets the car out of trouble, or `NO_INPUT` while it is in none. */
  rescue(pose: Pose, place: Place): Input {
    const stalled = length(pose.vx, pose.vy) < STALLED_MPS;
    this.#started ||= !stalled || this.#facing(pose, place).along < LINED_UP;
    if (!this.#started || pose.stunned) return NO_INPUT;

    const gainedM = wrapAround(place.distanceM - this.#markM, this.#track.lengthM);
    const asked = this.#ticksSinceMark > GIVE_UP_TICKS + ASK_TICKS;
    if (asked || gainedM > PROGRESS_M || gainedM < -3 * PROGRESS_M) {
      this.#markM = place.distanceM;
      this.#ticksSinceMark = 0;
    }
    if (++this.#ticksSinceMark > GIVE_UP_TICKS) {
      this.#reverseTicks = 0;
      this.#stalledTicks = -RESPAWN_WAIT_TICKS;
      return packInput({ respawn: true });
    }

    const waiting = this.#stalledTicks < 0 || (stalled && this.#reverseTicks === 0);
    this.#stalledTicks = waiting ? this.#stalledTicks + 1 : 0;
    if (this.#stalledTicks > STALLED_TICKS) this.#reverseTicks = REVERSE_TICKS;
    if (this.#reverseTicks === 0) return NO_INPUT;
    this.#reverseTicks--;
    // In reverse, steering left swings the nose to the right.
    return packInput({ brake: 1, steer: Math.sign(this.#facing(pose, place).toLeft) });
  }

  /** Where the nose points, against the road. */
  #facing({ headingRad }: Pose, { segment }: Place): { along: number; toLeft: number } {
    const [x, y] = [this.#track.tangentX[segment], this.#track.tangentY[segment]];
    return { along: cos(headingRad) * x + sin(headingRad) * y, toLeft: sin(headingRad) * x - cos(headingRad) * y };
  }
}
