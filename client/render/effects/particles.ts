import { lerp } from '../../../shared/math/scalar.ts';
import { createSurface, surfaceAt } from '../../../shared/racing/track/surface.ts';
import type { Track } from '../../../shared/racing/track/track.ts';
import type { Sprites } from './sprites.ts';

export interface ParticleKind {
  look: 'puff' | 'glow' | 'spark';
  colour: number;
  strength: number;
  lifeS: number;
  fromRadiusM: number;
  toRadiusM: number;
  /** The most that it is thrown in any direction, on top of the speed it is given. */
  scatterMps: number;
  /** Negative falls. */
  liftMps2: number;
  /** The air takes about two thirds of its speed in this time. */
  dragS: number;
}

const CAPACITY = 600;
/** A spark is drawn as far as it flies in this time. */
const SPARK_EXPOSURE_S = 0.035;
const BOUNCE = -0.4;

const scatter = () => 2 * Math.random() - 1;

/** A fixed pool, in which a new particle takes the place of the oldest. A particle's `z` is its height above the road. */
export class Particles {
  /** The share of what is emitted that is really made. */
  density = 1;
  readonly #pool = Array.from({ length: CAPACITY }, () => ({
    kind: null as ParticleKind | null,
    ageS: 0,
    segment: 0,
    x: 0,
    y: 0,
    z: 0,
    vx: 0,
    vy: 0,
    vz: 0,
  }));
  readonly #track: Track;
  readonly #surface = createSurface();
  #next = 0;
  #segment = 0;

  constructor(track: Track) {
    this.#track = track;
  }

  /** Says which stretch of road the next particles are emitted over, since at a bridge there are two. */
  over(segment: number): void {
    this.#segment = segment;
  }

  /** A fraction of a particle is made by chance, so that a rate times a frame's length is a fair `count`. */
  emit(kind: ParticleKind, count: number, x: number, y: number, z: number, vx: number, vy: number): void {
    for (let left = count * this.density - Math.random(); left > 0; left--) {
      const particle = this.#pool[this.#next];
      this.#next = (this.#next + 1) % CAPACITY;
      particle.kind = kind;
      particle.ageS = 0;
      particle.segment = this.#segment;
      particle.x = x;
      particle.y = y;
      particle.z = z;
      particle.vx = vx + kind.scatterMps * scatter();
      particle.vy = vy + kind.scatterMps * scatter();
      particle.vz = kind.scatterMps * 0.7 * Math.random();
    }
  }

  clear(): void {
    for (const particle of this.#pool) particle.kind = null;
  }

  move(elapsedS: number): void {
    for (const particle of this.#pool) {
      const { kind } = particle;
      if (!kind) continue;
      particle.ageS += elapsedS;
      if (particle.ageS >= kind.lifeS) particle.kind = null;
      const kept = Math.exp(-elapsedS / kind.dragS);
      const flightS = kind.dragS * (1 - kept);
      particle.x += particle.vx * flightS;
      particle.y += particle.vy * flightS;
      particle.z += particle.vz * flightS;
      particle.vx *= kept;
      particle.vy *= kept;
      particle.vz = particle.vz * kept + kind.liftMps2 * elapsedS;
      if (particle.z >= 0) continue;
      particle.z = 0;
      particle.vz *= BOUNCE;
    }
  }

  /** Sparks streak along their path as seen by a camera that moves at the given velocity. */
  draw(sprites: Sprites, cameraVx: number, cameraVy: number): void {
    for (const { kind, ageS, segment, x, y, z, vx, vy, vz } of this.#pool) {
      if (!kind) continue;
      const spent = ageS / kind.lifeS;
      const strength = kind.strength * (1 - spent);
      const radiusM = lerp(kind.fromRadiusM, kind.toRadiusM, Math.sqrt(spent));
      const { heightM, slopeX, slopeY } = surfaceAt(this.#track, x, y, segment, this.#surface);
      // Raised as it grows, or the ground's edge would show through its lower half.
      sprites.at(x, y, heightM + z + 0.4 * radiusM, radiusM);
      if (kind.look === 'puff') sprites.puff(kind.colour, strength);
      else if (kind.look === 'glow') sprites.glow(kind.colour, strength);
      else {
        const backS = -Math.min(SPARK_EXPOSURE_S, ageS);
        const backX = (vx - cameraVx) * backS;
        const backY = (vy - cameraVy) * backS;
        sprites.streak(backX, backY, vz * backS + slopeX * backX + slopeY * backY, kind.colour, strength);
      }
    }
  }
}
