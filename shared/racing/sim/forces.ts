// One car on two axles: steering, engine, brakes, air, tyres and stability help. In the car's frame, "ahead" is where
// its nose points and "aside" is to its left.
import { clamp, length } from '../../math/scalar.ts';
import { createSurface, readSurface } from '../track/surface.ts';
import type { Relief, Track } from '../track/track.ts';
import type { Body } from './bodies.ts';
import {
  CAR,
  DOWNFORCE,
  DRAG,
  GRAVITY_MPS2,
  lockCurvature,
  MIN_LOAD_N,
  turnRack,
  WEIGHT_N,
  WHEELBASE_M,
} from './car.ts';
import { brakeOf, steerOf, throttleOf } from './input.ts';
import type { SimState } from './state.ts';
import * as Car from './state.ts';
import { STEP_S } from './time.ts';
import { Tyre } from './tyre.ts';

// V8 folds a module's own constants into its code, but loads an imported one at each use, which costs a tenth of a step.
const { BOOSTING, DRS_OPEN, FLAGS, HOLD, INPUT, SLIPSTREAM, STEER, STUN, VX, VY, YAW_RATE } = Car;

const DRS_DRAG = 0.83;
/** The price of DRS: with the flap open the car runs wide in a fast corner. */
const DRS_DOWNFORCE = 0.7;
const SLIPSTREAM_DRAG = 0.65;
const ROLLING_N = 220;

/** A car's middle may be this far past the tarmac's edge, on the kerb, before it loses anything. */
const KERB_M = 0.6;
/** Off the road the tyres keep this much grip, and the ground drags at the car for each m/s: slow, but steerable. */
const RUN_OFF_GRIP = 0.7;
const RUN_OFF_N_PER_MPS = 260;

const REVERSE_N = 6000;
const REVERSE_MPS = 12;
/** Below this speed brakes fade to nothing, or they would rock the car to and fro; and the brake pedal reverses. */
const STANDSTILL_MPS = 0.5;
/** Slip is sideways speed over rolling speed. The divisor is at least this, or slow tyres would chatter. */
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
const PER_KG_M2 = STEP_S / CAR.yawInertiaKgM2;

const tyre = new Tyre();
const road = createSurface();

const limit = (value: number, most: number): number => clamp(value, -most, most);

/**
 * What the stages below hand on to each other. It is one object, and not arguments and results, because V8
 * allocates a heap number for each non-integer that crosses a call that it has not inlined.
 */
const car = {
  aheadMps: 0,
  asideMps: 0,
  speedMps: 0,
  /** The direction of travel, from -1 to 1, fading through a standstill. */
  rolling: 0,
  /** From 0 on the tarmac to 1 with all wheels off it. */
  offRoad: 0,
  /** The road's, as in `Relief`. */
  sag: 0,
  /** What presses the car onto the road, but for downforce. */
  weightN: 0,
  driveN: 0,
  brakeN: 0,
  rearSideslip: 0,
  /** The tyres' forces, and their moment about the centre of mass. */
  aheadN: 0,
  asideN: 0,
  turningNm: 0,
};

/** Changes the car's steering angle and velocities by one step of all the forces on it but contacts. */
export function applyForces(state: SimState, track: Track, body: Body): void {
  readRoad(state, track, body);
  if (track.relief) readRelief(state, track, track.relief, body);
  turnWheels(state, body.at);
  if (state[body.at + HOLD] > 0) return;
  applyPedals(state, body.at);
  applyTyres(state, body.at);
  accelerate(state, body);
  if (track.relief) rollDownhill(state, track, track.relief, body);
  stabilise(state, body.at);
}

function readRoad(state: SimState, track: Track, { at, q, place }: Body): void {
  car.aheadMps = state[at + VX] * q.c + state[at + VY] * q.s;
  car.asideMps = state[at + VY] * q.c - state[at + VX] * q.s;
  car.speedMps = length(car.aheadMps, car.asideMps);
  car.rolling = limit(car.aheadMps * (1 / STANDSTILL_MPS), 1);
  const pastEdgeM = Math.max(place.offsetM - track.leftM[place.segment], -place.offsetM - track.rightM[place.segment]);
  car.offRoad = pastEdgeM > KERB_M ? Math.min((pastEdgeM - KERB_M) / CAR.widthM, 1) : 0;
  car.sag = 0;
  car.weightN = WEIGHT_N;
}

/** A slope bears only part of the car's weight. Dips and banked turns add to it with speed, and crests take from it. */
function readRelief(state: SimState, track: Track, relief: Relief, { at, place }: Body): void {
  const { segment } = place;
  const alongMps = state[at + VX] * track.tangentX[segment] + state[at + VY] * track.tangentY[segment];
  car.sag = relief.sag[segment];
  car.weightN = WEIGHT_N * relief.tiltCosine[segment] + CAR.massKg * car.sag * alongMps * alongMps;
}

/** Gravity's pull along the slope. A car at a standstill is held, so that it can wait on a hill. */
function rollDownhill(state: SimState, track: Track, relief: Relief, { at, place }: Body): void {
  if (car.speedMps < STANDSTILL_MPS) return;
  readSurface(track, relief, place, road);
  state[at + VX] -= road.slopeX * (GRAVITY_MPS2 * STEP_S);
  state[at + VY] -= road.slopeY * (GRAVITY_MPS2 * STEP_S);
}

function turnWheels(state: SimState, at: number): void {
  const lockRad = lockCurvature(car.speedMps, car.sag) * WHEELBASE_M;
  // A shunt from behind can shrink the lock faster than the rack centres.
  const rack = limit(state[at + STEER] / lockRad, 1);
  state[at + STEER] = lockRad * turnRack(rack, steerOf(state[at + INPUT] | 0), STEP_S);
}

function applyPedals(state: SimState, at: number): void {
  const { aheadMps } = car;
  const input = state[at + INPUT] | 0;
  const powered = state[at + STUN] === 0;
  const brake = brakeOf(input);
  const throttle = throttleOf(input);
  if (powered && brake > throttle && aheadMps < STANDSTILL_MPS && aheadMps > -REVERSE_MPS) {
    car.driveN = -brake * REVERSE_N * (1 + aheadMps / REVERSE_MPS);
    car.brakeN = 0;
    return;
  }
  // The brake overrides the throttle: a thumb that never leaves one pedal can still stop with the other.
  car.driveN = powered ? throttle * (1 - brake) * Math.min(CAR.maxDriveN, CAR.powerW / Math.max(aheadMps, 1)) : 0;
  car.brakeN = brake * CAR.maxBrakeN * car.rolling;
}

function applyTyres(state: SimState, at: number): void {
  const { aheadMps, asideMps, driveN, brakeN } = car;
  const surface = 1 - car.offRoad * (1 - RUN_OFF_GRIP);
  const downforceN = DOWNFORCE * aheadMps * aheadMps * (state[at + FLAGS] & DRS_OPEN ? DRS_DOWNFORCE : 1);
  const loadN = Math.max(car.weightN + downforceN, MIN_LOAD_N);
  const transferN = limit(driveN - brakeN, loadN * CAR.frontFriction) * (CAR.centreHeightM / WHEELBASE_M);
  const frontPeakN = (loadN * FRONT_SHARE - transferN) * CAR.frontFriction * surface;
  const rearPeakN = (loadN * (1 - FRONT_SHARE) + transferN) * CAR.rearFriction * surface;
  // The brakes are balanced to the load, so that both axles use the same share of their grip.
  const brakeShare = brakeN / (frontPeakN + rearPeakN);

  // The wheels' angle is taken as its own tangent, so that a rolling car's curvature is exactly angle / wheelbase.
  const steerCos = 1 / length(1, state[at + STEER]);
  const steerSin = state[at + STEER] * steerCos;
  const perMps = 1 / Math.max(Math.abs(aheadMps), CREEP_MPS);
  const frontSideslip = (aheadMps * steerSin - (asideMps + state[at + YAW_RATE] * CAR.frontAxleM) * steerCos) * perMps;
  car.rearSideslip = (state[at + YAW_RATE] * CAR.rearAxleM - asideMps) * perMps;

  tyre.pedal = -brakeShare;
  tyre.sideslip = frontSideslip;
  tyre.grip();
  const frontAheadN = frontPeakN * (tyre.along * steerCos - tyre.across * steerSin);
  const frontAsideN = frontPeakN * (tyre.across * steerCos + tyre.along * steerSin);
  tyre.pedal = driveN / rearPeakN - brakeShare;
  tyre.sideslip = car.rearSideslip;
  tyre.grip();
  car.aheadN = frontAheadN + rearPeakN * tyre.along;
  car.asideN = frontAsideN + rearPeakN * tyre.across;
  car.turningNm = frontAsideN * CAR.frontAxleM - rearPeakN * tyre.across * CAR.rearAxleM;
}

function accelerate(state: SimState, { at, q }: Body): void {
  const flags = state[at + FLAGS] | 0;
  const airDrag = DRAG * (flags & DRS_OPEN ? DRS_DRAG : 1) * (flags & SLIPSTREAM ? SLIPSTREAM_DRAG : 1);
  const dragPerMps = airDrag * car.speedMps + car.offRoad * RUN_OFF_N_PER_MPS;
  const thrustN = flags & BOOSTING ? CAR.nitroThrustN : 0;
  const aheadN = car.aheadN + thrustN - ROLLING_N * car.rolling - dragPerMps * car.aheadMps;
  const asideN = car.asideN - dragPerMps * car.asideMps;
  state[at + VX] += (aheadN * q.c - asideN * q.s) * PER_KG;
  state[at + VY] += (aheadN * q.s + asideN * q.c) * PER_KG;
  state[at + YAW_RATE] += car.turningNm * PER_KG_M2;
}

function stabilise(state: SimState, at: number): void {
  const excessSideslip = limit(limit(car.rearSideslip, FREE_SIDESLIP) - car.rearSideslip, 1);
  const askedRadS = (car.aheadMps * state[at + STEER]) / WHEELBASE_M + excessSideslip * SIDESLIP_HELP * car.rolling;
  state[at + YAW_RATE] += limit((askedRadS - state[at + YAW_RATE]) * YAW_HELP, MAX_HELP_RAD_S2) * STEP_S;
}
