import { lerp, wrapAngle } from '../../math/scalar.ts';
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
  return readPoseBetween(state, state, 1, slot, out);
}

/** The pose `share` of the way from one tick's state to the next. What cannot be blended comes from the later. */
export function readPoseBetween(from: Car.SimState, to: Car.SimState, share: number, slot: number, out: Pose): Pose {
  const car = slot * Car.STRIDE;
  out.x = lerp(from[car + Car.X], to[car + Car.X], share);
  out.y = lerp(from[car + Car.Y], to[car + Car.Y], share);
  out.vx = lerp(from[car + Car.VX], to[car + Car.VX], share);
  out.vy = lerp(from[car + Car.VY], to[car + Car.VY], share);
  out.headingRad = from[car + Car.HEADING] + wrapAngle(to[car + Car.HEADING] - from[car + Car.HEADING]) * share;
  out.yawRateRadS = lerp(from[car + Car.YAW_RATE], to[car + Car.YAW_RATE], share);
  out.steerRad = lerp(from[car + Car.STEER], to[car + Car.STEER], share);
  out.throttle = throttleOf(to[car + Car.INPUT]);
  out.brake = brakeOf(to[car + Car.INPUT]);
  out.nitro = to[car + Car.NITRO];
  out.flags = to[car + Car.FLAGS];
  out.stunned = to[car + Car.STUN] > 0;
  out.segment = to[car + Car.SEGMENT];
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
