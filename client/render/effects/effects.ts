import type { Frame } from '../../../shared/racing/frame.ts';
import type { CarMotion } from '../cars/car-motion.ts';
import type { Models } from '../cars/model.ts';
import { isGone } from '../handling.ts';
import type { Point } from '../shape.ts';
import type { Stage } from '../stage.ts';
import { lightsOn } from '../start-lights.ts';
import { startLightPoints } from '../world/buildings.ts';
import type { Site } from '../world/site.ts';
import { Arcade } from './arcade.ts';
import { CarEffects } from './car-effects.ts';
import { showImpacts } from './impacts.ts';
import { Particles } from './particles.ts';
import { SkidMarks } from './skid-marks.ts';
import { Sprites } from './sprites.ts';

/** Cars further than this from the followed one get no effects. */
const RANGE_M = 220;

/** Particles, sprites, skid marks, rockets and drones, and the start lights. */
export class Effects {
  readonly particles: Particles;
  readonly #sprites: Sprites;
  readonly #skidMarks: SkidMarks;
  readonly #arcade: Arcade;
  readonly #cars: readonly CarEffects[];
  readonly #startLights: readonly Point[];

  constructor(stage: Stage, site: Site, models: Models, paints: readonly number[]) {
    const particles = new Particles(site.track);
    const sprites = new Sprites(stage);
    const skidMarks = new SkidMarks(stage);
    this.particles = particles;
    this.#sprites = sprites;
    this.#skidMarks = skidMarks;
    this.#arcade = new Arcade(site.track, models, paints);
    this.#cars = paints.map(
      () => new CarEffects({ track: site.track, mood: stage.mood, sprites, particles, skidMarks }),
    );
    this.#startLights = startLightPoints(site);
  }

  /** Removes particles and skid marks, for when a replay is wound back. */
  clear(): void {
    this.particles.clear();
    this.#skidMarks.clear();
  }

  draw(frame: Frame, focusSlot: number, motions: readonly CarMotion[], elapsedS: number, reducedMotion: boolean): void {
    const focus = frame.cars[focusSlot];
    this.particles.move(elapsedS);
    this.#drawStartLights(frame.raceTimeMs);
    for (let slot = 0; slot < frame.cars.length; slot++) {
      const pose = frame.cars[slot];
      const shown = !isGone(pose) && Math.abs(pose.x - focus.x) < RANGE_M && Math.abs(pose.y - focus.y) < RANGE_M;
      if (!shown || motions[slot].jumped) this.#cars[slot].endSkidMarks();
      if (shown) this.#cars[slot].draw(pose, elapsedS);
    }
    if (!reducedMotion && !isGone(focus)) this.#cars[focusSlot].drawAirStreaks(focus, elapsedS);
    this.#arcade.draw(frame, this.#sprites, this.particles, elapsedS);
    showImpacts(frame, this.particles);
    this.particles.draw(this.#sprites, focus.vx, focus.vy);
    this.#sprites.show();
    this.#skidMarks.draw(focus.x, focus.y);
  }

  #drawStartLights(raceTimeMs: number): void {
    const lit = lightsOn(raceTimeMs);
    for (let light = 0; light < this.#startLights.length; light++) {
      const [x, y, z] = this.#startLights[light];
      if (light >= lit) this.#sprites.at(x, y, z, 0.62).puff(0x33282a, 1);
      else {
        this.#sprites.at(x, y, z, 1.3).glow(0xff1408, 0.7);
        this.#sprites.at(x, y, z, 0.62).glow(0xff1a10, 5);
      }
    }
  }
}
