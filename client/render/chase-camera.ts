import { MathUtils, PerspectiveCamera } from 'three';
import { clamp, lerp, wrapAngle } from '../../shared/math/scalar.ts';
import type { Pose } from '../../shared/racing/sim/pose.ts';
import { BOOSTING } from '../../shared/racing/sim/state.ts';
import { createSurface, surfaceAt } from '../../shared/racing/track/surface.ts';
import type { Track } from '../../shared/racing/track/track.ts';
import { ease, ramp } from './easing.ts';
import { speedOf, TOP_SPEED_MPS } from './handling.ts';

/** A tall screen gets a higher, steeper view: it spends its height on the road, and keeps the car above the thumbs. */
const WIDE = { aspect: 1.5, behindM: 7.8, heightM: 2.8, aimAheadM: 11, aimHeightM: 0.45, fovDeg: 50 };
const TALL = { aspect: 0.5, behindM: 8.4, heightM: 5.4, aimAheadM: 6.5, aimHeightM: 0, fovDeg: 76 };

const SPEED_FOV_DEG = 17;
const BOOST_FOV_DEG = 7;
/** The view swings after the car by this long, which shows the car's flank in a corner. */
const SWING_S = 0.13;
const MAX_SWING_RAD = 0.9;
/** The opening sweep round the car ends this long before the lights go out. */
const SWEEP_FROM_MS = -5000;
const SWEEP_UNTIL_MS = -3000;
const SWEEP_RAD = 2.3;
const SPEED_SHAKE_RAD = 0.0011;
const JOLT_RAD = 0.014;
/** Time constants: how fast the view follows speed and nitro, and how fast a jolt dies away. */
const ZOOM_S = 0.3;
const JOLT_S = 0.16;
/** The view leans by this share of the road's bank: enough to feel it, while the horizon still shows it. */
const BANK_SHARE = 0.55;
/** It pitches this much less than the road, so that a climb rises up the screen and a descent falls away. */
const PITCH_LAG = { share: 0.3, most: 0.04 };
/** However sharp the dip, the camera keeps this share of its height above the road. */
const LEAST_HEIGHT_SHARE = 0.7;

/**
 * Follows a car. The camera is tied to the drawn car's position, and only its bearing, distance and zoom lag behind,
 * so that uneven frames can never shake the car against the screen.
 */
export class ChaseCamera {
  readonly lens = new PerspectiveCamera(WIDE.fovDeg, 1, 0.6, 9000);
  reducedMotion = false;
  readonly #track: Track;
  readonly #surface = createSurface();
  #headingRad: number | null = null;
  #swingRad = 0;
  #pace = 0;
  #boost = 0;
  #jolt = 0;

  constructor(track: Track) {
    this.#track = track;
  }

  /** The next frame starts afresh, as after a respawn or a change of car. */
  cut(): void {
    this.#headingRad = null;
  }

  /** A knock, from 0 to 1, that dies away. */
  jolt(strength: number): void {
    this.#jolt = Math.max(this.#jolt, strength);
  }

  follow(pose: Pose, raceTimeMs: number, elapsedS: number): void {
    this.#settle(pose, elapsedS);
    const { lens } = this;
    const motion = this.reducedMotion ? 0 : 1;
    const tall = ramp(lens.aspect, WIDE.aspect, TALL.aspect);
    const sweep = motion * MathUtils.smootherstep(-raceTimeMs, -SWEEP_UNTIL_MS, -SWEEP_FROM_MS);
    const bearingRad = pose.headingRad - this.#swingRad + sweep * SWEEP_RAD;
    const cos = Math.cos(bearingRad);
    const sin = Math.sin(bearingRad);
    // As the field of view widens the camera closes in, so that the road stretches and the car keeps its size.
    const rush = motion * this.#pace;
    const behindM = lerp(WIDE.behindM, TALL.behindM, tall) - 1.1 * rush - sweep;
    const heightM = lerp(WIDE.heightM, TALL.heightM, tall) * (1 - 0.14 * rush - 0.4 * sweep);
    const aheadM = lerp(WIDE.aimAheadM, TALL.aimAheadM, tall) * (1 - sweep);
    // The camera stands on the plane that touches the road under the car, so it tips over a crest as the car does.
    const { heightM: carM, slopeX, slopeY } = this.#surfaceAt(pose.x, pose.y, pose);
    const rise = slopeX * cos + slopeY * sin;
    const lean = motion * BANK_SHARE * (slopeY * cos - slopeX * sin);
    const { up, position } = lens;
    up.set(sin * lean - cos * rise, -cos * lean - sin * rise, 1).normalize();
    position.set(pose.x - cos * behindM, pose.y - sin * behindM, carM - rise * behindM).addScaledVector(up, heightM);
    const floorM = this.#surfaceAt(position.x, position.y, pose).heightM + LEAST_HEIGHT_SHARE * heightM;
    position.z = Math.max(position.z, floorM);
    const lag = clamp(PITCH_LAG.share * rise, -PITCH_LAG.most, PITCH_LAG.most);
    const aimM = carM + rise * aheadM - lag * (aheadM + behindM) + lerp(WIDE.aimHeightM, TALL.aimHeightM, tall);
    lens.lookAt(pose.x + cos * aheadM, pose.y + sin * aheadM, aimM);

    const shakeRad = motion * (SPEED_SHAKE_RAD * (this.#pace ** 3 + this.#boost) + JOLT_RAD * this.#jolt);
    lens.rotateX(shakeRad * Math.sin(raceTimeMs / 17) * Math.sin(raceTimeMs / 71));
    lens.rotateZ(shakeRad * Math.sin(raceTimeMs / 23) - 0.1 * rush * this.#swingRad);
    lens.fov = lerp(WIDE.fovDeg, TALL.fovDeg, tall) + SPEED_FOV_DEG * rush + BOOST_FOV_DEG * motion * this.#boost;
    lens.updateProjectionMatrix();
    lens.updateMatrixWorld();
  }

  #surfaceAt(x: number, y: number, { segment }: Pose) {
    return surfaceAt(this.#track, x, y, segment, this.#surface);
  }

  #settle(pose: Pose, elapsedS: number): void {
    const pace = Math.min(speedOf(pose) / TOP_SPEED_MPS, 1);
    if (this.#headingRad === null) {
      this.#swingRad = this.#jolt = 0;
      this.#pace = pace;
    } else if (elapsedS > 0) {
      // Exact for a steady turn, whatever the frame's length.
      const turnRadS = wrapAngle(pose.headingRad - this.#headingRad) / elapsedS;
      const swingRad = ease(this.#swingRad, turnRadS * SWING_S, SWING_S, elapsedS);
      this.#swingRad = clamp(swingRad, -MAX_SWING_RAD, MAX_SWING_RAD);
    }
    this.#headingRad = pose.headingRad;
    this.#pace = ease(this.#pace, pace, ZOOM_S, elapsedS);
    this.#boost = ease(this.#boost, pose.flags & BOOSTING ? 1 : 0, ZOOM_S, elapsedS);
    this.#jolt = ease(this.#jolt, 0, JOLT_S, elapsedS);
  }
}
