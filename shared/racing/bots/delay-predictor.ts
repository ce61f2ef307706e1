// Predicts where a bot's car will be when its next input takes effect. The pose on the screen may be old, and the bot
// has a reaction time, so the total delay is estimated from how long the drawn wheels take to follow the steering.
import { length } from '../../math/scalar.ts';
import { cos, sin } from '../../math/trig.ts';
import { CAR, DRAG, lockCurvature, turnRack, WHEELBASE_M } from '../sim/car.ts';
import { brakeOf, type Input, steerOf, throttleOf } from '../sim/input.ts';
import type { Pose } from '../sim/pose.ts';
import { TICKS_PER_S } from '../sim/time.ts';
import { sagAt } from '../track/surface.ts';
import type { Track } from '../track/track.ts';
import { brakingMps2 } from './racing-line.ts';

const TICK_S = 1 / TICKS_PER_S;
/** The longest delay that can be learnt: about a second. A power of two. */
const HISTORY_TICKS = 64;
/** The delay is estimated every few ticks, and older errors decay each time, so it adapts within two seconds. */
const ESTIMATE_EVERY_TICKS = 6;
const MISFIT_DECAY = 0.95;
/** The path lags the front wheels by about this, while the tyres take up their slip. */
const TYRE_LAG_S = 0.05;
/** Slower than this, a car goes where it points. */
const ROLLING_MPS = 5;

export class DelayPredictor {
  x = 0;
  y = 0;
  /** The unit vector along which the car will be moving. */
  courseX = 1;
  courseY = 0;
  speedMps = 0;
  /** The steering rack, as a share of full lock, once every decision so far has reached it. */
  rack = 0;
  /** How far past the pose on the screen all this lies. */
  aheadS = 0;

  readonly #track: Track;
  #tick = 0;
  #delayTicks: number;
  readonly #racks = new Float64Array(HISTORY_TICKS);
  readonly #inputs = new Int32Array(HISTORY_TICKS);
  /** For each possible delay, the decayed sum of its errors in predicting the drawn steering angle. */
  readonly #misfit = new Float64Array(HISTORY_TICKS);

  constructor(track: Track, expectedDelayTicks: number) {
    this.#track = track;
    this.#delayTicks = Math.min(expectedDelayTicks, HISTORY_TICKS - 1);
  }

  remember(input: Input): void {
    this.rack = turnRack(this.rack, steerOf(input), TICK_S);
    this.#tick++;
    this.#racks[this.#ago(0)] = this.rack;
    this.#inputs[this.#ago(0)] = input;
  }

  /** Carries the pose forward through the decisions that it does not show yet. */
  predict(pose: Pose): void {
    let speedMps = length(pose.vx, pose.vy);
    const sag = sagAt(this.#track, pose.segment);
    if (this.#tick % ESTIMATE_EVERY_TICKS === 0)
      this.#estimateDelay(pose.steerRad / WHEELBASE_M / lockCurvature(speedMps, sag));
    const rolling = speedMps > ROLLING_MPS;
    let courseX = rolling ? pose.vx / speedMps : cos(pose.headingRad);
    let courseY = rolling ? pose.vy / speedMps : sin(pose.headingRad);
    let { x, y } = pose;
    for (let ago = this.#delayTicks - 1; ago >= -1; ago--) {
      const at = this.#ago(Math.max(ago, 0));
      const elapsedS = ago < 0 ? TYRE_LAG_S : TICK_S;
      const turn = this.#racks[at] * lockCurvature(speedMps, sag) * speedMps * elapsedS;
      const shrink = 1 / Math.sqrt(1 + turn * turn);
      x += (courseX - (courseY * turn) / 2) * speedMps * elapsedS;
      y += (courseY + (courseX * turn) / 2) * speedMps * elapsedS;
      const turnedX = (courseX - courseY * turn) * shrink;
      courseY = (courseY + courseX * turn) * shrink;
      courseX = turnedX;
      if (ago >= 0) speedMps = Math.max(speedMps + accelerationMps2(this.#inputs[at], speedMps) * TICK_S, 0);
    }
    this.x = x;
    this.y = y;
    this.courseX = courseX;
    this.courseY = courseY;
    this.speedMps = speedMps;
    this.aheadS = this.#delayTicks * TICK_S + TYRE_LAG_S;
  }

  #ago(ticks: number): number {
    return (this.#tick - ticks) & (HISTORY_TICKS - 1);
  }

  #estimateDelay(seenRack: number): void {
    const misfit = this.#misfit;
    let best = this.#delayTicks;
    for (let delay = 0; delay < HISTORY_TICKS; delay++) {
      misfit[delay] = misfit[delay] * MISFIT_DECAY + Math.abs(this.#racks[this.#ago(delay)] - seenRack);
    }
    for (let delay = 0; delay < HISTORY_TICKS; delay++) if (misfit[delay] < misfit[best]) best = delay;
    this.#delayTicks = best;
  }
}

function accelerationMps2(input: Input, speedMps: number): number {
  const brake = brakeOf(input);
  if (brake > 0) return -Math.min((brake * CAR.maxBrakeN) / CAR.massKg, brakingMps2(speedMps));
  const driveN = throttleOf(input) * Math.min(CAR.maxDriveN, CAR.powerW / (speedMps + 1));
  return (driveN - DRAG * speedMps * speedMps) / CAR.massKg;
}
