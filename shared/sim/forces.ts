// One car on two axles: steering, engine, brakes, air, tyres and stability help. In the car's frame, "ahead" is where
// its nose points and "aside" is to its left.
import { clamp } from '../math/scalar.ts';
import type { Track } from '../track/track.ts';
import type { Body } from './bodies.ts';
import { CAR, DOWNFORCE, DRAG, lockCurvature, turnRack, WEIGHT_N, WHEELBASE_M } from './car.ts';
import { brakeOf, steerOf, throttleOf } from './input.ts';
import {
  BOOSTING,
  DRS_OPEN,
  FLAGS,
  HOLD,
  INPUT,
  type SimState,
  SLIPSTREAM,
  STEER,
  STUN,
  VX,
  VY,
  YAW_RATE,
} from './state.ts';
import { STEP_S } from './time.ts';
import { gripPerSlip, pedalSlip } from './tyre.ts';

const DRS_DRAG = 0.83;
/** The price of DRS: with the flap open the car runs wide in a fast corner. */
const DRS_DOWNFORCE = 0.7;
const SLIPSTREAM_DRAG = 0.65;
const ROLLING_N = 220;

/** A car's middle may be this far past the tarmac's edge, on the kerb, before it loses anything. */
const KERB_M = 0.6;
/** Off the road the tyres keep this much grip, and the ground drags at the car for each m/s: slow, but steerable. */
const RUN_OFF_GRIP = 0.7;
const RUN_OFF_N_PER_MPS = 130;

const REVERSE_N = 6000;
const REVERSE_MPS = 12;
/** Below this speed brakes fade to nothing, or they would rock the car to and fro; and the brake pedal reverses. */
const STANDSTILL_MPS = 0.5;
/** Slip is a speed over a speed. Below this one it is taken over this one, or the tyres would chatter. */
const CREEP_MPS = 5;

/** Stability help closes the gap between the yaw rate and the one that the driver asks for at this rate, in 1/s. */
const YAW_HELP = 14;
/** Past this sideslip it also turns the nose back to where the car is going, in rad/s for each unit of sideslip. */
const FREE_SIDESLIP = 0.07;
const SIDESLIP_HELP = 5;
/** It works through the brakes, so it has a limit, and a heavy crash can still turn a car round. */
const MAX_HELP_RAD_S2 = 40;

const FRONT_SHARE = CAR.rearAxleM / WHEELBASE_M;
const PER_KG = STEP_S / CAR.massKg;

const limit = (value: number, most: number): number => clamp(value, -most, most);

/** Changes the car's steering angle and velocities by one step of all the forces on it but contacts. */
export function applyForces(state: SimState, track: Track, body: Body): void {
  const { at, q, place } = body;
  const input = state[at + INPUT] | 0;
  const flags = state[at + FLAGS] | 0;
  const aheadMps = state[at + VX] * q.c + state[at + VY] * q.s;
  const asideMps = state[at + VY] * q.c - state[at + VX] * q.s;
  const yawRateRadS = state[at + YAW_RATE];
  const speedMps = Math.sqrt(aheadMps * aheadMps + asideMps * asideMps);

  const lockRad = lockCurvature(speedMps) * WHEELBASE_M;
  const steerRad = lockRad * turnRack(state[at + STEER] / lockRad, steerOf(input), STEP_S);
  state[at + STEER] = steerRad;
  if (state[at + HOLD] > 0) return;

  const pastEdgeM = Math.max(place.offsetM - track.leftM[place.segment], -place.offsetM - track.rightM[place.segment]);
  const offRoad = pastEdgeM > KERB_M ? Math.min((pastEdgeM - KERB_M) / CAR.widthM, 1) : 0;
  const surface = 1 - offRoad * (1 - RUN_OFF_GRIP);

  const powered = state[at + STUN] === 0;
  const throttle = powered ? throttleOf(input) : 0;
  const brake = brakeOf(input);
  const rolling = limit(aheadMps * (1 / STANDSTILL_MPS), 1);
  // The brake overrides the throttle: a thumb that never leaves one pedal can still stop with the other.
  let driveN = throttle * (1 - brake) * Math.min(CAR.maxDriveN, CAR.powerW / Math.max(aheadMps, 1));
  let brakeN = brake * CAR.maxBrakeN * rolling;
  if (powered && brake > throttle && aheadMps < STANDSTILL_MPS && aheadMps > -REVERSE_MPS) {
    driveN = -brake * REVERSE_N * (1 + aheadMps / REVERSE_MPS);
    brakeN = 0;
  }

  const drsOpen = (flags & DRS_OPEN) !== 0;
  const loadN = WEIGHT_N + DOWNFORCE * aheadMps * aheadMps * (drsOpen ? DRS_DOWNFORCE : 1);
  const transferN = limit(driveN - brakeN, loadN * CAR.frontFriction) * (CAR.centreHeightM / WHEELBASE_M);
  const frontPeakN = (loadN * FRONT_SHARE - transferN) * CAR.frontFriction * surface;
  const rearPeakN = (loadN * (1 - FRONT_SHARE) + transferN) * CAR.rearFriction * surface;

  // The wheels' angle is taken as its own tangent, so that a rolling car's curvature is exactly angle / wheelbase.
  const steerCos = 1 / Math.sqrt(1 + steerRad * steerRad);
  const steerSin = steerRad * steerCos;
  const perRollingMps = 1 / Math.max(Math.abs(aheadMps), CREEP_MPS);
  const frontSide = (aheadMps * steerSin - (asideMps + yawRateRadS * CAR.frontAxleM) * steerCos) * perRollingMps;
  const rearSide = (yawRateRadS * CAR.rearAxleM - asideMps) * perRollingMps;
  // The brakes are balanced to the load, so that both axles use the same share of their grip.
  const brakeShare = brakeN / (frontPeakN + rearPeakN);
  const frontAlong = pedalSlip(-brakeShare);
  const rearAlong = pedalSlip(driveN / rearPeakN - brakeShare);
  const frontN = frontPeakN * gripPerSlip(Math.sqrt(frontAlong * frontAlong + frontSide * frontSide));
  const rearN = rearPeakN * gripPerSlip(Math.sqrt(rearAlong * rearAlong + rearSide * rearSide));
  const frontAsideN = frontN * (frontSide * steerCos + frontAlong * steerSin);
  const rearAsideN = rearN * rearSide;
  const tyresAheadN = frontN * (frontAlong * steerCos - frontSide * steerSin) + rearN * rearAlong;

  const airDrag = DRAG * (drsOpen ? DRS_DRAG : 1) * (flags & SLIPSTREAM ? SLIPSTREAM_DRAG : 1);
  const dragPerMps = airDrag * speedMps + offRoad * RUN_OFF_N_PER_MPS;
  const aheadN = tyresAheadN + (flags & BOOSTING ? CAR.nitroThrustN : 0) - ROLLING_N * rolling - dragPerMps * aheadMps;
  const asideN = frontAsideN + rearAsideN - dragPerMps * asideMps;
  state[at + VX] += (aheadN * q.c - asideN * q.s) * PER_KG;
  state[at + VY] += (aheadN * q.s + asideN * q.c) * PER_KG;

  const excessSideslip = limit(limit(rearSide, FREE_SIDESLIP) - rearSide, 1);
  const askedRadS = aheadMps * steerRad * (1 / WHEELBASE_M) + excessSideslip * SIDESLIP_HELP * rolling;
  const helpRadS2 = limit((askedRadS - yawRateRadS) * YAW_HELP, MAX_HELP_RAD_S2);
  const tyresRadS2 = (frontAsideN * CAR.frontAxleM - rearAsideN * CAR.rearAxleM) * (1 / CAR.yawInertiaKgM2);
  state[at + YAW_RATE] += (tyresRadS2 + helpRadS2) * STEP_S;
}
