import type { BufferGeometry } from 'three';
import type { Frame } from '../../../shared/racing/frame.ts';
import { createSurface, type Surface, surfaceAt } from '../../../shared/racing/track/surface.ts';
import type { Track } from '../../../shared/racing/track/track.ts';
import type { Batch } from '../batch.ts';
import { Finish, type Models, Part } from '../cars/model.ts';
import { ORIGIN, ring, Shape } from '../shape.ts';
import { SMOKE } from './car-effects.ts';
import type { ParticleKind, Particles } from './particles.ts';
import type { Sprites } from './sprites.ts';

const CAPACITY = 64;
const ROCKET_Z = 0.75;
const DRONE_Z = 1.4;
/** Larger than life, as it must be aimed at with a whole car. */
const DRONE_SCALE = 1.3;
const HALO_M = 4;
/** Nothing else in any landscape has this colour. */
const TARGET = 0xff2bd0;
const BEACON_M = 26;

const TRAIL: ParticleKind = { ...SMOKE, strength: 0.55, lifeS: 0.8, fromRadiusM: 0.35, toRadiusM: 1, scatterMps: 0.5 };
const TRAIL_PUFFS_PER_S = 90;
/** Puffs are strewn along this much of the path, so that a slow display shows no gaps. */
const TRAIL_M = 6;

function rocketShape(): BufferGeometry {
  const hoop = (x: number, radiusM: number) => ring(8, (y, z) => [x, radiusM * y, radiusM * z]);
  const shape = new Shape().paint(0xf2f2f2, Part.fixed, Finish.gloss);
  shape.loft([hoop(-0.8, 0.15), hoop(0.4, 0.17)], { smooth: true });
  shape.paint(0xffffff, Part.fixed, Finish.livery).loft([hoop(0.4, 0.17), hoop(0.7, 0.12), hoop(0.95, 0.01)]);
  return shape
    .box([-0.85, -0.42, -0.02], [-0.45, 0.42, 0.02])
    .box([-0.85, -0.02, -0.42], [-0.45, 0.02, 0.42])
    .geometry();
}

function droneShape(): BufferGeometry {
  const disc = (radiusM: number, z: number) => ring(10, (x, y) => [radiusM * x, radiusM * y, z]);
  const shape = new Shape().at(ORIGIN, 0, DRONE_SCALE).paint(0x23252e, Part.fixed, Finish.gloss);
  shape.loft([disc(0.2, -0.75), disc(0.62, -0.5), disc(0.8, 0), disc(0.62, 0.5), disc(0.2, 0.75)], { smooth: true });
  shape.paint(TARGET, Part.fixed, Finish.lamp).loft([disc(0.84, -0.16), disc(0.84, 0.16)]);
  for (const [x, y] of ring(4, (cos, sin) => [cos * 1.1, sin * 1.1, 0])) {
    shape.at(ORIGIN, 0, DRONE_SCALE).paint(0x23252e, Part.fixed).strut([0, 0, 0], [x, y, 0.35], 0.12);
    shape
      .at([DRONE_SCALE * x, DRONE_SCALE * y, 0], 0, DRONE_SCALE)
      .paint(0xffd21f, Part.fixed, Finish.lamp)
      .loft([disc(0.42, 0.35), disc(0.42, 0.5)]);
  }
  return shape.geometry();
}

/** Rockets and drones. */
export class Arcade {
  readonly #track: Track;
  readonly #surface = createSurface();
  readonly #paints: readonly number[];
  readonly #rockets: Batch;
  readonly #drones: Batch;
  readonly #droneShadows: Batch;

  constructor(track: Track, models: Models, paints: readonly number[]) {
    this.#track = track;
    this.#paints = paints;
    const drone = droneShape();
    this.#rockets = models.batch('models', rocketShape(), CAPACITY);
    this.#drones = models.batch('models', drone, CAPACITY);
    this.#droneShadows = models.batch('shadows', drone, CAPACITY);
  }

  draw({ rockets, drones, raceTimeMs }: Frame, sprites: Sprites, particles: Particles, elapsedS: number): void {
    for (const { x, y, headingRad, slot, segment } of rockets) {
      const ground = surfaceAt(this.#track, x, y, segment, this.#surface);
      const backX = -Math.cos(headingRad);
      const backY = -Math.sin(headingRad);
      const backZ = ground.slopeX * backX + ground.slopeY * backY;
      const flameZ = ground.heightM + backZ + ROCKET_Z;
      put(this.#rockets, ground, x, y, ROCKET_Z, headingRad, this.#paints[slot]);
      particles.over(segment);
      sprites.at(x + backX, y + backY, flameZ, 0.7).streak(5 * backX, 5 * backY, 5 * backZ, 0xff7a1a, 1.6);
      sprites.at(x + backX, y + backY, flameZ, 0.35).glow(0xfff0c0, 2.5);
      for (let third = 0; third < 3; third++) {
        const behindM = 1 + TRAIL_M * Math.random();
        particles.emit(TRAIL, (TRAIL_PUFFS_PER_S * elapsedS) / 3, x + behindM * backX, y + behindM * backY, 0.5, 0, 0);
      }
    }
    for (const { x, y, key, segment } of drones) {
      const ground = surfaceAt(this.#track, x, y, segment, this.#surface);
      const phaseRad = raceTimeMs / 260 + key;
      const z = DRONE_Z + 0.12 * Math.sin(phaseRad);
      put(this.#drones, ground, x, y, z, phaseRad, TARGET);
      put(this.#droneShadows, ground, x, y, z, phaseRad, TARGET);
      // A hilly road hides what is under it, and the beacon must not hang beneath a bridge.
      const below = this.#track.relief ? 0 : 0.3;
      // At 100 m/s the drone itself is in sight for a second. Its halo and beacon show from several seconds away.
      sprites.at(x, y, ground.heightM + z, HALO_M).glow(TARGET, 0.75 + 0.2 * Math.sin(2 * phaseRad));
      sprites.at(x, y, ground.heightM - below * BEACON_M, 0.8).streak(0, 0, (1 + below) * BEACON_M, TARGET, 1);
    }
    this.#rockets.show();
    this.#drones.show();
    this.#droneShadows.show();
  }
}

function put(batch: Batch, ground: Surface, x: number, y: number, z: number, headingRad: number, paint: number): void {
  batch.put(x, y, headingRad, 0).put(0, 0, 0, 0).putColour(paint, 1).put(0, 0, 0, z).putSurface(ground);
}
