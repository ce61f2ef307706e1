// Between a pose and the packet's terms.
import { clamp, length } from '../../math/scalar.ts';
import { atan2, cos, sin } from '../../math/trig.ts';
import type { Quaternion, Telemetry } from '../../protocol/telemetry.ts';
import type { Pose } from '../sim/pose.ts';
import * as Car from '../sim/state.ts';

/** A stiff car leans about a degree for every 2 g, and no further than its bump stops. */
const LEAN_RAD_PER_MPS2 = 0.001;
const MAX_LEAN_RAD = 0.05;

const lean = (accelerationMps2: number) => clamp(accelerationMps2 * LEAN_RAD_PER_MPS2, -MAX_LEAN_RAD, MAX_LEAN_RAD);

/** Heading about z, then pitch about y, then roll about x. */
function orientationOf(headingRad: number, pitchRad: number, rollRad: number): Quaternion {
  const [ch, cp, cr] = [cos(headingRad / 2), cos(pitchRad / 2), cos(rollRad / 2)];
  const [sh, sp, sr] = [sin(headingRad / 2), sin(pitchRad / 2), sin(rollRad / 2)];
  return [
    ch * cp * sr - sh * sp * cr,
    ch * sp * cr + sh * cp * sr,
    sh * cp * cr - ch * sp * sr,
    ch * cp * cr + sh * sp * sr,
  ];
}

/** `gainMps2` is how fast the car is gaining speed, which pitches its body. */
export function telemetryOf(
  pose: Pose,
  gainMps2: number,
  stamp: Pick<Telemetry, 'sequence' | 'timeMs' | 'slot'>,
): Telemetry {
  return {
    sequence: stamp.sequence,
    timeMs: stamp.timeMs,
    position: [pose.x, pose.y, 0],
    velocity: [pose.vx, pose.vy, 0],
    orientation: orientationOf(pose.headingRad, lean(-gainMps2), lean(length(pose.vx, pose.vy) * pose.yawRateRadS)),
    yawRateRadS: pose.yawRateRadS,
    steerRad: pose.steerRad,
    throttle: pose.throttle,
    nitro: (pose.flags & Car.BOOSTING) !== 0,
    drs: (pose.flags & Car.DRS_OPEN) !== 0,
    brake: pose.brake > 0,
    slipstream: (pose.flags & Car.SLIPSTREAM) !== 0,
    ghost: (pose.flags & Car.GHOST) !== 0,
    slot: stamp.slot,
  };
}

/** The packet says nothing of the nitro tank or the track segment. */
export function poseOf(telemetry: Telemetry, segment: number): Pose {
  const { position, velocity, nitro, drs, slipstream, ghost } = telemetry;
  const [x, y, z, w] = telemetry.orientation;
  return {
    x: position[0],
    y: position[1],
    vx: velocity[0],
    vy: velocity[1],
    headingRad: atan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z)),
    yawRateRadS: telemetry.yawRateRadS,
    steerRad: telemetry.steerRad,
    throttle: telemetry.throttle,
    brake: telemetry.brake ? 1 : 0,
    nitro: 0,
    flags:
      (nitro ? Car.BOOSTING : 0) |
      (drs ? Car.DRS_OPEN : 0) |
      (slipstream ? Car.SLIPSTREAM : 0) |
      (ghost ? Car.GHOST : 0),
    stunned: false,
    segment,
  };
}
