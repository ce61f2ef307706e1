import type { Frame } from '../../../shared/racing/frame.ts';
import { SMOKE, SPARK } from './car-effects.ts';
import type { ParticleKind, Particles } from './particles.ts';

const FLASH: ParticleKind = { ...SMOKE, look: 'glow', colour: 0xffd890, strength: 1.6, lifeS: 0.14, toRadiusM: 1.3 };
const FIRE: ParticleKind = {
  look: 'glow',
  colour: 0xff6a14,
  strength: 1.7,
  lifeS: 0.55,
  fromRadiusM: 1.1,
  toRadiusM: 2.8,
  scatterMps: 13,
  liftMps2: 5,
  dragS: 0.2,
};
const SOOT: ParticleKind = { ...FIRE, look: 'puff', colour: 0x2c2a2a, strength: 0.7, lifeS: 1.3, toRadiusM: 3.2 };
const SHRAPNEL: ParticleKind = { ...SPARK, lifeS: 0.9, fromRadiusM: 0.12, scatterMps: 24 };

/** Sparks keep most of the car's speed, and so stay in its driver's view. */
const CARRIED = 0.85;

/** Sets off the sparks and blasts of the impacts that began in this frame. */
export function showImpacts({ impacts, cars }: Frame, particles: Particles): void {
  for (const { kind, slot, x, y, strength, segment = 0 } of impacts) {
    particles.over(slot < 0 ? segment : cars[slot].segment);
    if (kind === 'blast') {
      particles.emit(SOOT, 8, x, y, 0.8, 0, 0);
      particles.emit(FIRE, 14, x, y, 0.6, 0, 0);
      particles.emit(SHRAPNEL, 36, x, y, 1, 0, 0);
      continue;
    }
    const vx = slot < 0 ? 0 : CARRIED * cars[slot].vx;
    const vy = slot < 0 ? 0 : CARRIED * cars[slot].vy;
    particles.emit(SPARK, 10 + 50 * strength, x, y, 0.3, vx, vy);
    particles.emit(SMOKE, 5 * strength, x, y, 0.3, vx, vy);
    particles.emit(FLASH, 3 * strength, x, y, 0.2, vx, vy);
  }
}
