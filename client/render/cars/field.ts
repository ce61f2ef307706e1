import type { Vector3 } from 'three';
import { clamp, length } from '../../../shared/math/scalar.ts';
import type { Frame } from '../../../shared/racing/frame.ts';
import { lockCurvature, WHEELBASE_M } from '../../../shared/racing/sim/car.ts';
import type { Pose } from '../../../shared/racing/sim/pose.ts';
import { createSurface, type Surface, sagAt, surfaceAt } from '../../../shared/racing/track/surface.ts';
import type { Track } from '../../../shared/racing/track/track.ts';
import type { Batch } from '../batch.ts';
import { ramp } from '../easing.ts';
import { isGhost, isGone, speedOf } from '../handling.ts';
import { CarMotion } from './car-motion.ts';
import { formulaCar } from './formula-car.ts';
import type { Models } from './model.ts';

const GHOST_OPACITY = 0.38;
/** A rival this near the camera would hide the followed car, so it fades. */
const FADE_FROM_M = 4.2;
const FADED_AT_M = 1.5;
/** Shadows reach this many times as far as a car's small parts. */
const SHADOW_REACH = 4;
/** True steering angles at speed are too small to see, so full lock is never drawn as less than this. */
const SHOWN_LOCK_RAD = 0.26;

/** Draws every car. */
export class Field {
  readonly motions: readonly CarMotion[];
  /** For a session in which every car is a ghost: the followed one is drawn solid all the same. */
  solidFocus = false;
  /** The road under each car. */
  readonly surfaces: readonly Surface[];
  readonly #track: Track;
  readonly #paints: readonly number[];
  readonly #near: Batch;
  readonly #far: Batch;
  readonly #ghosts: Batch;
  readonly #shadows: Batch;

  constructor(track: Track, models: Models, paints: readonly number[]) {
    this.#track = track;
    this.surfaces = paints.map(createSurface);
    this.motions = paints.map(() => new CarMotion());
    this.#paints = paints;
    const [near, far] = [formulaCar('near'), formulaCar('far')];
    this.#near = models.batch('models', near, paints.length);
    this.#far = models.batch('models', far, paints.length);
    this.#ghosts = models.batch('ghosts', near, paints.length);
    this.#shadows = models.batch('shadows', far, paints.length);
  }

  move(cars: readonly Pose[], elapsedS: number): void {
    for (let slot = 0; slot < cars.length; slot++) {
      const pose = cars[slot];
      this.motions[slot].update(pose, elapsedS);
      surfaceAt(this.#track, pose.x, pose.y, pose.segment, this.surfaces[slot]);
    }
  }

  draw({ cars, raceTimeMs }: Frame, focusSlot: number, eye: Vector3, forward: Vector3, detailM: number): void {
    for (let slot = 0; slot < cars.length; slot++) {
      const pose = cars[slot];
      const dx = pose.x - eye.x;
      const dy = pose.y - eye.y;
      if (isGone(pose) || dx * forward.x + dy * forward.y < -FADE_FROM_M) continue;
      const awayM = length(dx, dy);
      const clear = slot === focusSlot ? 1 : ramp(awayM, FADED_AT_M, FADE_FROM_M);
      const opacity = clear * (isGhost(pose) && !(this.solidFocus && slot === focusSlot) ? GHOST_OPACITY : 1);
      if (opacity === 0) continue;
      const solid = awayM < detailM ? this.#near : this.#far;
      this.#put(opacity < 1 ? this.#ghosts : solid, pose, slot, opacity, raceTimeMs);
      if (awayM < SHADOW_REACH * detailM) this.#put(this.#shadows, pose, slot, opacity, raceTimeMs);
    }
    this.#near.show();
    this.#far.show();
    this.#ghosts.show();
    this.#shadows.show();
  }

  #put(batch: Batch, pose: Pose, slot: number, opacity: number, raceTimeMs: number): void {
    const { rollRad, pitchRad, wheelRad, flap } = this.motions[slot];
    const lockRad = lockCurvature(speedOf(pose), sagAt(this.#track, pose.segment)) * WHEELBASE_M;
    const steerRad = clamp(pose.steerRad / lockRad, -1, 1) * Math.max(lockRad, SHOWN_LOCK_RAD);
    const stun = pose.stunned ? 0.3 + 0.15 * Math.sin(raceTimeMs / 60) : 0;
    batch
      .put(pose.x, pose.y, pose.headingRad, steerRad)
      .put(rollRad, pitchRad, wheelRad, flap)
      .putColour(this.#paints[slot], opacity)
      .put(ramp(pose.brake, 0, 0.2), stun, ramp(speedOf(pose), 8, 22), 0)
      .putSurface(this.surfaces[slot]);
  }
}
