import { length } from '../../../shared/math/scalar.ts';
import type { Pose } from '../../../shared/racing/sim/pose.ts';
import { BOOSTING, SLIPSTREAM } from '../../../shared/racing/sim/state.ts';
import { createPlace, locate } from '../../../shared/racing/track/place.ts';
import { createSurface, surfaceAt } from '../../../shared/racing/track/surface.ts';
import type { Track } from '../../../shared/racing/track/track.ts';
import { REAR_AXLE_X, TAIL_X, WHEEL_Y } from '../cars/model.ts';
import { mixColours } from '../colour.ts';
import { ramp } from '../easing.ts';
import { scrubOf, speedOf } from '../handling.ts';
import type { Mood } from '../mood.ts';
import { SIDES } from '../shape.ts';
import type { ParticleKind, Particles } from './particles.ts';
import type { SkidMarks } from './skid-marks.ts';
import type { Sprites } from './sprites.ts';

export const SMOKE: ParticleKind = {
  look: 'puff',
  colour: 0xe4e4e8,
  strength: 0.36,
  lifeS: 0.9,
  fromRadiusM: 0.3,
  toRadiusM: 1.4,
  scatterMps: 1.2,
  liftMps2: 1,
  dragS: 0.45,
};

export const SPARK: ParticleKind = {
  look: 'spark',
  colour: 0xffa83c,
  strength: 3.5,
  lifeS: 0.55,
  fromRadiusM: 0.05,
  toRadiusM: 0.025,
  scatterMps: 8,
  liftMps2: -12,
  dragS: 1.2,
};

const FLOOR_SPARK: ParticleKind = { ...SPARK, lifeS: 0.3, fromRadiusM: 0.03, scatterMps: 2.6 };
const STUN_SPARK: ParticleKind = { ...SPARK, colour: 0x66d0ff, lifeS: 0.3, scatterMps: 9 };
const RUSHING_AIR: ParticleKind = { ...SPARK, colour: 0xffffff, strength: 0.4, liftMps2: 0, scatterMps: 0, lifeS: 0.5 };

const PUFFS_PER_S = 26;
/** Downforce presses the floor onto the road above this speed. */
const BOTTOMING_MPS = 92;
/** A wheel this far past the tarmac has left the kerb too. */
const KERB_M = 1.2;
const MARK_M = 1.2;

/** Where a rear tyre's mark ends, while it is making one. */
interface Tyre {
  side: number;
  marking: boolean;
  x: number;
  y: number;
}

interface EffectTools {
  track: Track;
  mood: Mood;
  sprites: Sprites;
  particles: Particles;
  skidMarks: SkidMarks;
}

/** What one car gives off: marks, smoke and dust from its tyres, flame, sparks, and the glow of its brake light. */
export class CarEffects {
  readonly #tools: EffectTools;
  readonly #dust: ParticleKind;
  readonly #place = createPlace();
  readonly #surface = createSurface();
  readonly #tyres: Tyre[] = SIDES.map((side) => ({ side, marking: false, x: 0, y: 0 }));

  constructor(tools: EffectTools) {
    this.#tools = tools;
    this.#dust = { ...SMOKE, colour: mixColours(tools.mood.gravel, tools.mood.ground[1], 0.25), strength: 0.5 };
  }

  /** The next mark doesn't join the last. */
  endSkidMarks(): void {
    for (const tyre of this.#tyres) tyre.marking = false;
  }

  draw(pose: Pose, elapsedS: number): void {
    const { track, particles } = this.#tools;
    const { x, y, vx, vy } = pose;
    const cos = Math.cos(pose.headingRad);
    const sin = Math.sin(pose.headingRad);
    const tailX = x + cos * TAIL_X;
    const tailY = y + sin * TAIL_X;
    particles.over(pose.segment);
    this.#scrub(pose, cos, sin, elapsedS);
    const { slopeX, slopeY } = surfaceAt(track, tailX, tailY, pose.segment, this.#surface);
    if (pose.brake > 0) this.#spriteAbove(tailX - 0.1 * cos, tailY - 0.1 * sin, 0.33, 0.3).glow(0xff2010, 0.9);
    if (pose.flags & BOOSTING) {
      const flameM = 0.9 + 0.5 * Math.random();
      const riseM = -(slopeX * cos + slopeY * sin) * flameM;
      this.#spriteAbove(tailX, tailY, 0.56, 0.32).streak(-cos * flameM, -sin * flameM, riseM, 0x2f6bff, 1.3);
      this.#spriteAbove(tailX, tailY, 0.56, 0.13).streak(
        -0.6 * cos * flameM,
        -0.6 * sin * flameM,
        0.6 * riseM,
        0xc8f0ff,
        2.2,
      );
    }
    const bottoming = ramp(speedOf(pose), BOTTOMING_MPS, BOTTOMING_MPS + 25);
    particles.emit(FLOOR_SPARK, 70 * bottoming * elapsedS, tailX, tailY, 0.05, 0.88 * vx, 0.88 * vy);
    if (pose.stunned) {
      particles.emit(STUN_SPARK, 120 * elapsedS, x, y, 0.6, vx, vy);
      particles.emit(SMOKE, PUFFS_PER_S * elapsedS, x, y, 0.8, 0.9 * vx, 0.9 * vy);
    }
  }

  /** Streaks of air past the followed car, which tell its driver that the slipstream or the nitro is working. */
  drawAirStreaks(pose: Pose, elapsedS: number): void {
    if (!(pose.flags & (SLIPSTREAM | BOOSTING)) || speedOf(pose) < 30) return;
    const aroundRad = Math.PI * Math.random();
    const leftM = 3.4 * Math.cos(aroundRad);
    const x = pose.x + 0.22 * pose.vx - Math.sin(pose.headingRad) * leftM;
    const y = pose.y + 0.22 * pose.vy + Math.cos(pose.headingRad) * leftM;
    this.#tools.particles.over(pose.segment);
    this.#tools.particles.emit(RUSHING_AIR, 50 * elapsedS, x, y, 0.4 + 3.6 * Math.sin(aroundRad), 0, 0);
  }

  /** Begins a sprite `upM` out of the surface that was last read, so that it tilts with the car. */
  #spriteAbove(x: number, y: number, upM: number, radiusM: number): Sprites {
    const { heightM, slopeX, slopeY } = this.#surface;
    return this.#tools.sprites.at(x - slopeX * upM, y - slopeY * upM, heightM + upM, radiusM);
  }

  #scrub(pose: Pose, cos: number, sin: number, elapsedS: number): void {
    const { track, particles, skidMarks } = this.#tools;
    const scrub = scrubOf(pose);
    for (const tyre of this.#tyres) {
      const x = pose.x + cos * REAR_AXLE_X - sin * tyre.side * WHEEL_Y;
      const y = pose.y + sin * REAR_AXLE_X + cos * tyre.side * WHEEL_Y;
      const { segment, offsetM } = locate(track, x, y, pose.segment, this.#place);
      const offRoad = offsetM > track.leftM[segment] + KERB_M || -offsetM > track.rightM[segment] + KERB_M;
      const strength = offRoad ? 0.7 * ramp(speedOf(pose), 2, 20) : scrub;
      const puffs = PUFFS_PER_S * elapsedS * ramp(strength, 0.25, 0.9);
      particles.emit(offRoad ? this.#dust : SMOKE, puffs, x, y, 0.15, 0.7 * pose.vx, 0.7 * pose.vy);

      if (tyre.marking && strength > 0) {
        if (length(x - tyre.x, y - tyre.y) < MARK_M) continue;
        skidMarks.lay(tyre.x, tyre.y, x, y, 0.6 * strength, surfaceAt(track, x, y, segment, this.#surface));
      }
      tyre.marking = strength > 0;
      tyre.x = x;
      tyre.y = y;
    }
  }
}
