import { brakeOf, throttleOf } from './input.ts';
import * as Car from './state.ts';

/** A car as a screen shows it. Bots drive from poses too, so they know no more than a player does. */
export interface Pose {
  x: number;
  y: number;
  vx: number;
  vy: number;
  headingRad: number;
  yawRateRadS: number;
  steerRad: number;
  throttle: number;
  brake: number;
  /** How full the tank is, from 0 to 1. */
  nitro: number;
  /** The bits of the state's `FLAGS`. */
  flags: number;
  stunned: boolean;
  /** A track segment at or near the car, from which to look up its place. */
  segment: number;
}

export function createPose(): Pose {
  return {
    x: 0,
    y: 0,
    vx: 0,
    vy: 0,
    headingRad: 0,
    yawRateRadS: 0,
    steerRad: 0,
    throttle: 0,
    brake: 0,
    nitro: 0,
    flags: Car.GONE,
    stunned: false,
    segment: 0,
  };
}

export function readPose(state: Car.SimState, slot: number, out: Pose): Pose {
  const car = slot * Car.STRIDE;
  out.x = state[car + Car.X];
  out.y = state[car + Car.Y];
  out.vx = state[car + Car.VX];
  out.vy = state[car + Car.VY];
  out.headingRad = state[car + Car.HEADING];
  out.yawRateRadS = state[car + Car.YAW_RATE];
  out.steerRad = state[car + Car.STEER];
  out.throttle = throttleOf(state[car + Car.INPUT]);
  out.brake = brakeOf(state[car + Car.INPUT]);
  out.nitro = state[car + Car.NITRO];
  out.flags = state[car + Car.FLAGS];
  out.stunned = state[car + Car.STUN] > 0;
  out.segment = state[car + Car.SEGMENT];
  return out;
}

export function copyPose(from: Pose, out: Pose): Pose {
  out.x = from.x;
  out.y = from.y;
  out.vx = from.vx;
  out.vy = from.vy;
  out.headingRad = from.headingRad;
  out.yawRateRadS = from.yawRateRadS;
  out.steerRad = from.steerRad;
  out.throttle = from.throttle;
  out.brake = from.brake;
  out.nitro = from.nitro;
  out.flags = from.flags;
  out.stunned = from.stunned;
  out.segment = from.segment;
  return out;
}
