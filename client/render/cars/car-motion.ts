import { clamp, length, TAU } from '../../../shared/math/scalar.ts';
import type { Pose } from '../../../shared/racing/sim/pose.ts';
import { DRS_OPEN } from '../../../shared/racing/sim/state.ts';
import { ease } from '../easing.ts';
import { forwardSpeedOf, speedOf } from '../handling.ts';
import { WHEEL_RADIUS_M } from './model.ts';

/** More than a real formula car leans, so that it shows from behind. */
const ROLL_RAD_PER_MPS2 = 0.0016;
const PITCH_RAD_PER_MPS2 = 0.0005;
/** Caps the lean, since a crash or a correction is a far greater acceleration than driving gives. */
const MAX_ACCELERATION_MPS2 = 42;
const SPRING_S = 0.1;
const FLAP_S = 0.06;
/** Further than this from where its speed could have taken it, a car has teleported. */
const JUMP_M = 6;

/** The parts of a car's movement that are only for show, worked out from one pose after another. */
export class CarMotion {
  /** Positive leans to the right, as in a left turn. */
  rollRad = 0;
  /** Positive dips the nose. */
  pitchRad = 0;
  wheelRad = 0;
  /** From 0 (shut) to 1 (open). */
  flap = 0;
  /** Whether the car came to this frame by a respawn, a seek or a resync. */
  jumped = true;
  #x = Number.POSITIVE_INFINITY;
  #y = 0;
  #vx = 0;
  #vy = 0;

  update(pose: Pose, elapsedS: number): void {
    this.jumped = length(pose.x - this.#x, pose.y - this.#y) > JUMP_M + speedOf(pose) * elapsedS;
    if (this.jumped) this.rollRad = this.pitchRad = 0;
    else if (elapsedS > 0) this.#lean(pose, elapsedS);
    this.wheelRad = (this.wheelRad + (forwardSpeedOf(pose) * elapsedS) / WHEEL_RADIUS_M) % TAU;
    this.flap = ease(this.flap, pose.flags & DRS_OPEN ? 1 : 0, FLAP_S, elapsedS);
    this.#x = pose.x;
    this.#y = pose.y;
    this.#vx = pose.vx;
    this.#vy = pose.vy;
  }

  #lean(pose: Pose, elapsedS: number): void {
    const ax = (pose.vx - this.#vx) / elapsedS;
    const ay = (pose.vy - this.#vy) / elapsedS;
    const cos = Math.cos(pose.headingRad);
    const sin = Math.sin(pose.headingRad);
    const forward = clamp(ax * cos + ay * sin, -MAX_ACCELERATION_MPS2, MAX_ACCELERATION_MPS2);
    const leftward = clamp(ay * cos - ax * sin, -MAX_ACCELERATION_MPS2, MAX_ACCELERATION_MPS2);
    this.rollRad = ease(this.rollRad, leftward * ROLL_RAD_PER_MPS2, SPRING_S, elapsedS);
    this.pitchRad = ease(this.pitchRad, -forward * PITCH_RAD_PER_MPS2, SPRING_S, elapsedS);
  }
}
