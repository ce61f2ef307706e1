// The one car that everybody drives: a Formula 1 chassis with a hypercar's engine and a newcomer's driver aids.
import { clamp } from '../../math/scalar.ts';

export const CAR = {
  massKg: 733,
  /** Twice a real car's, so that a tap on a rear corner is a wobble and not a spin. */
  yawInertiaKgM2: 2200,
  /** The body is centred on the centre of mass. */
  lengthM: 5.2,
  widthM: 2,
  /** From the centre of mass. */
  frontAxleM: 1.97,
  rearAxleM: 1.63,
  centreHeightM: 0.3,
  frontFriction: 1.85,
  rearFriction: 2.15,
  dragAreaM2: 1.56,
  liftAreaM2: 4.9,
  /** Good for 97 m/s. In clean air it takes DRS and a tank of nitro to pass 127.4. */
  powerW: 900_000,
  /** What the lowest gear can push. */
  maxDriveN: 11_000,
  /** 4.2 g. The tyres can take that only with the downforce of high speed. */
  maxBrakeN: 30_000,
  nitroThrustN: 9_500,
  /** The front wheels' angle at a standstill: a turning radius of 6 m. */
  fullLockRad: 0.6,
} as const;

export const WHEELBASE_M = CAR.frontAxleM + CAR.rearAxleM;
export const GRAVITY_MPS2 = 9.81;
export const WEIGHT_N = CAR.massKg * GRAVITY_MPS2;
/** Cars never leave the road: over any crest the tyres keep this much load. */
export const MIN_LOAD_N = WEIGHT_N / 4;

const HALF_AIR_DENSITY = 1.225 / 2;
/** Times the speed squared, these are newtons. */
export const DRAG = HALF_AIR_DENSITY * CAR.dragAreaM2;
export const DOWNFORCE = HALF_AIR_DENSITY * CAR.liftAreaM2;

/** Downforce would allow 10 g, at which a tap on a key would throw the car across the road. */
const MAX_CORNERING_MPS2 = 52;

/** The most that the tyres hold on tarmac, in m/s², going by the weaker axle. `sag` is the road's, as in `Relief`. */
export function gripMps2(speedMps: number, sag = 0): number {
  const loadN = WEIGHT_N + (DOWNFORCE + CAR.massKg * sag) * speedMps * speedMps;
  return (CAR.frontFriction * Math.max(loadN, MIN_LOAD_N)) / CAR.massKg;
}

/**
 * Speed-sensitive steering: the curvature, in 1/m, of the path that full lock asks for. It is what the tyres can hold
 * and no more, so a key held down is a fast corner and not a slide. Banking raises the cap by as much as it presses the
 * car down, so that it counts in the fastest corners too.
 */
export function lockCurvature(speedMps: number, sag = 0): number {
  const capMps2 = sag > 0 ? MAX_CORNERING_MPS2 + sag * speedMps * speedMps : MAX_CORNERING_MPS2;
  const corneringMps2 = Math.min(gripMps2(speedMps, sag), capMps2);
  return Math.min(corneringMps2 / (speedMps * speedMps), CAR.fullLockRad / WHEELBASE_M);
}

/** The rack takes this long from centre to full lock, which turns on/off keys into a wheel. */
const TURN_IN_S = 0.26;
/** It comes back faster, so that letting go feels prompt. */
const CENTRING_S = 0.15;

/** Where the rack is after `elapsedS` on its way to `wanted`. Both are shares of full lock, from -1 to 1. */
export function turnRack(rack: number, wanted: number, elapsedS: number): number {
  const toGo = wanted - rack;
  const most = elapsedS * (toGo * rack < 0 ? 1 / CENTRING_S : 1 / TURN_IN_S);
  return rack + clamp(toGo, -most, most);
}

/** Half a car's width: with a larger error in an opponent's drawn position, a seeming miss can be a hit. */
export const RACING_TOLERANCE_M = 1;
