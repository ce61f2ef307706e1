import { clamp, length } from '../../shared/math/scalar.ts';
import type { Frame, Impact } from '../../shared/racing/frame.ts';
import type { Pose } from '../../shared/racing/sim/pose.ts';
import { BOOSTING, MAX_CARS } from '../../shared/racing/sim/state.ts';
import { isGone, scrubOf, speedOf, TOP_SPEED_MPS } from '../render/handling.ts';
import { lightsOn } from '../render/start-lights.ts';
import { Engine } from './engine.ts';
import { type Burst, type Hiss, Synth } from './synth.ts';

const LIGHT: Burst[] = [{ wave: 'triangle', fromHz: 660, toHz: 660, lengthS: 0.3, volume: 0.5 }];
const GO: Burst[] = [{ wave: 'triangle', fromHz: 1320, toHz: 1320, lengthS: 0.9, volume: 0.5 }];
const LAUNCH: Burst[] = [
  { wave: 'noise', fromHz: 6000, toHz: 500, lengthS: 0.6, volume: 0.6 },
  { wave: 'square', fromHz: 700, toHz: 110, lengthS: 0.25, volume: 0.12 },
];
const IMPACTS: Record<Impact['kind'], Burst[]> = {
  car: [
    { wave: 'noise', fromHz: 2500, toHz: 300, lengthS: 0.18, volume: 0.8 },
    { wave: 'sine', fromHz: 150, toHz: 55, lengthS: 0.2, volume: 0.8 },
  ],
  wall: [
    { wave: 'noise', fromHz: 7000, toHz: 700, lengthS: 0.35, volume: 0.7 },
    { wave: 'sine', fromHz: 110, toHz: 40, lengthS: 0.3, volume: 0.9 },
  ],
  blast: [
    { wave: 'noise', fromHz: 3000, toHz: 90, lengthS: 1.1, volume: 1 },
    { wave: 'sine', fromHz: 120, toHz: 28, lengthS: 0.8, volume: 1 },
  ],
};

const OWN_VOLUME = 0.26;
/** More engines than this blur into one. */
const RIVALS = 3;
const EARSHOT_M = 140;
/** A sound is half as loud at this distance. A blast carries further. */
const HALF_VOLUME_M = 12;
const BLAST_HALF_VOLUME_M = 90;
const SOUND_MPS = 343;
/** Engines, wind, tyres and nitro are updated this often, whatever the display's rate. */
const UPDATE_EVERY_S = 0.025;
/** A pile-up is heard as a few knocks, not as one for each pair of cars. */
const IMPACT_GAP_S = 0.07;
/** A gap in race time this long is a seek or a late arrival, which must not set off what was passed over. */
const SKIP_MS = 900;

const distanceM = (from: Pose, to: { x: number; y: number }) => length(to.x - from.x, to.y - from.y);
const attenuation = (awayM: number, halfVolumeM: number) => halfVolumeM / (halfVolumeM + awayM);

/** The race as the followed car's driver hears it. */
export class Soundscape {
  readonly #context: BaseAudioContext;
  readonly #synth: Synth;
  readonly #engine: Engine;
  readonly #rivals: { engine: Engine; slot: number }[];
  readonly #wind: Hiss;
  readonly #squeal: Hiss;
  readonly #nitro: Hiss;
  readonly #awayM = new Float64Array(MAX_CARS);
  #rockets = new Set<number>();
  #earlierRockets = new Set<number>();
  #raceTimeMs = Number.NEGATIVE_INFINITY;
  #updatedS = Number.NEGATIVE_INFINITY;
  #impactS = Number.NEGATIVE_INFINITY;

  constructor(output: AudioNode) {
    this.#context = output.context;
    this.#synth = new Synth(output);
    this.#engine = new Engine(output);
    this.#rivals = Array.from({ length: RIVALS }, () => ({ engine: new Engine(output), slot: -1 }));
    this.#wind = this.#synth.hiss(0.5);
    this.#squeal = this.#synth.hiss(22);
    this.#nitro = this.#synth.hiss(1.2);
  }

  update(frame: Frame, focusSlot: number): void {
    const own = frame.cars[focusSlot];
    const continuous = Math.abs(frame.raceTimeMs - this.#raceTimeMs) < SKIP_MS;
    if (continuous) this.#countDown(frame.raceTimeMs);
    this.#raceTimeMs = frame.raceTimeMs;
    this.#launch(frame, own, continuous);
    this.#collide(frame, own);
    if (this.#context.currentTime - this.#updatedS < UPDATE_EVERY_S) return;
    this.#updatedS = this.#context.currentTime;
    this.#playOwn(own);
    this.#chooseRivals(frame.cars, focusSlot);
    this.#playRivals(frame.cars, own);
  }

  #countDown(raceTimeMs: number): void {
    if (this.#raceTimeMs < 0 && raceTimeMs >= 0) this.#synth.play(GO);
    else if (raceTimeMs > this.#raceTimeMs && lightsOn(raceTimeMs) > lightsOn(this.#raceTimeMs))
      this.#synth.play(LIGHT);
  }

  #launch({ rockets }: Frame, own: Pose, audible: boolean): void {
    const known = this.#rockets;
    this.#rockets = this.#earlierRockets;
    this.#earlierRockets = known;
    if (this.#rockets.size > 0) this.#rockets.clear();
    for (const rocket of rockets) {
      this.#rockets.add(rocket.key);
      if (audible && !known.has(rocket.key))
        this.#synth.play(LAUNCH, attenuation(distanceM(own, rocket), 2 * HALF_VOLUME_M));
    }
  }

  #collide({ impacts }: Frame, own: Pose): void {
    for (const impact of impacts) {
      const awayM = distanceM(own, impact);
      if (impact.kind === 'blast') this.#synth.play(IMPACTS.blast, attenuation(awayM, BLAST_HALF_VOLUME_M));
      else if (awayM < EARSHOT_M && this.#context.currentTime - this.#impactS > IMPACT_GAP_S) {
        this.#impactS = this.#context.currentTime;
        this.#synth.play(IMPACTS[impact.kind], (0.25 + 0.75 * impact.strength) * attenuation(awayM, HALF_VOLUME_M));
      }
    }
  }

  #playOwn(own: Pose): void {
    const present = isGone(own) ? 0 : 1;
    const pace = speedOf(own) / TOP_SPEED_MPS;
    const scrub = scrubOf(own);
    this.#engine.play(own, present * OWN_VOLUME, 0, 1);
    this.#wind(300 + 700 * pace, present * 0.5 * pace * pace);
    this.#squeal(1050 + 350 * scrub, present * 1.6 * scrub);
    this.#nitro(2600, own.flags & BOOSTING ? present * 0.3 : 0);
  }

  /** Gives the nearest cars a voice. A car keeps the one it has, or its pitch would leap. */
  #chooseRivals(cars: readonly Pose[], focusSlot: number): void {
    const awayM = this.#awayM;
    for (let slot = 0; slot < cars.length; slot++) {
      awayM[slot] = slot === focusSlot || isGone(cars[slot]) ? EARSHOT_M : distanceM(cars[focusSlot], cars[slot]);
    }
    let furthest = this.#rivals[0];
    let furthestM = 0;
    for (const rival of this.#rivals) {
      if (rival.slot >= cars.length || awayM[rival.slot] >= EARSHOT_M) rival.slot = -1;
      const rivalM = rival.slot < 0 ? EARSHOT_M : awayM[rival.slot];
      if (rival.slot >= 0) awayM[rival.slot] = EARSHOT_M;
      if (rivalM <= furthestM) continue;
      furthest = rival;
      furthestM = rivalM;
    }
    for (let slot = 0; slot < cars.length; slot++) {
      if (awayM[slot] >= furthestM) continue;
      furthest.slot = slot;
      furthestM = awayM[slot];
    }
  }

  #playRivals(cars: readonly Pose[], own: Pose): void {
    for (const { engine, slot } of this.#rivals) {
      if (slot < 0) {
        engine.silence();
        continue;
      }
      const rival = cars[slot];
      const awayM = Math.max(distanceM(own, rival), 1);
      const towardX = (rival.x - own.x) / awayM;
      const towardY = (rival.y - own.y) / awayM;
      const partingMps = (rival.vx - own.vx) * towardX + (rival.vy - own.vy) * towardY;
      const rightward = towardX * Math.sin(own.headingRad) - towardY * Math.cos(own.headingRad);
      const doppler = clamp(1 - partingMps / SOUND_MPS, 0.6, 1.5);
      engine.play(rival, 0.7 * OWN_VOLUME * attenuation(awayM, HALF_VOLUME_M), 0.85 * rightward, doppler);
    }
  }
}
