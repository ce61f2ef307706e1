// Converts between a car's state and the 32-byte telemetry packet.
import { clamp, length } from '../../math/scalar.ts';
import { atan, atan2, cos, sin } from '../../math/trig.ts';
import { decodeTelemetry, type Quaternion, type Telemetry } from '../../protocol/telemetry.ts';
import { packInput } from '../sim/input.ts';
import type { Pose } from '../sim/pose.ts';
import * as Car from '../sim/state.ts';
import { TICK_MS } from '../sim/time.ts';
import { createPlace, locate } from '../track/place.ts';
import { createSurface, surfaceAt } from '../track/surface.ts';
import type { Track } from '../track/track.ts';

/** A stiff car leans about a degree for every 2 g, and no further than its bump stops. */
const LEAN_RAD_PER_MPS2 = 0.001;
const MAX_LEAN_RAD = 0.05;
const MAX_SPEED_MPS = 200;
/** A car is never this far beyond a wall: it has been followed to the wrong piece of road, or is nowhere near one. */
const ASTRAY_M = 10;

const place = createPlace();
const surface = createSurface();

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

/** The car stands on the road's surface. `gainMps2` is how fast it is gaining speed, which pitches its body. */
export function telemetryOf(
  track: Track,
  pose: Pose,
  gainMps2: number,
  stamp: Pick<Telemetry, 'sequence' | 'timeMs' | 'slot'>,
): Telemetry {
  const { heightM, slopeX, slopeY } = surfaceAt(track, pose.x, pose.y, pose.segment, surface);
  const [aheadX, aheadY] = [cos(pose.headingRad), sin(pose.headingRad)];
  const riseAhead = slopeX * aheadX + slopeY * aheadY;
  const riseLeft = slopeY * aheadX - slopeX * aheadY;
  const pitchRad = lean(-gainMps2) - atan(riseAhead);
  const rollRad = lean(length(pose.vx, pose.vy) * pose.yawRateRadS) + atan(riseLeft / length(1, riseAhead));
  return {
    sequence: stamp.sequence,
    timeMs: stamp.timeMs,
    position: [pose.x, pose.y, heightM],
    velocity: [pose.vx, pose.vy, slopeX * pose.vx + slopeY * pose.vy],
    orientation: orientationOf(pose.headingRad, pitchRad, rollRad),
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

/** Follows a car from where it was. After a gap it may be anywhere, so the whole lap is searched. Null if it is astray. */
function segmentAt(track: Track, x: number, y: number, lastSegment: number): number | null {
  const rangeM = (node: number) => length(x - track.x[node], y - track.y[node]);
  const isOnRoad = (near: number) => {
    const { segment, offsetM } = locate(track, x, y, near, place);
    return rangeM(segment) < (offsetM > 0 ? track.leftWallM : track.rightWallM)[segment] + track.segmentM + ASTRAY_M;
  };
  if (isOnRoad(lastSegment)) return place.segment;
  let nearest = 0;
  for (let node = 1; node < track.segments; node++) if (rangeM(node) < rangeM(nearest)) nearest = node;
  return isOnRoad(nearest) ? place.segment : null;
}

/** Writes a car into `state`, unless the packet cannot be that car's. It says nothing of the nitro tank. */
export function readCarTelemetry(track: Track, slot: number, bytes: Uint8Array, state: Car.SimState) {
  const telemetry = decodeTelemetry(bytes);
  if (telemetry?.slot !== slot) return null;
  const { position, velocity, throttle, brake, nitro, drs, slipstream, ghost } = telemetry;
  const car = slot * Car.STRIDE;
  const segment = segmentAt(track, position[0], position[1], state[car + Car.SEGMENT]);
  if (segment === null || length(velocity[0], velocity[1]) > MAX_SPEED_MPS) return null;

  const [x, y, z, w] = telemetry.orientation;
  state[car + Car.X] = position[0];
  state[car + Car.Y] = position[1];
  state[car + Car.VX] = velocity[0];
  state[car + Car.VY] = velocity[1];
  state[car + Car.HEADING] = atan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z));
  state[car + Car.YAW_RATE] = telemetry.yawRateRadS;
  state[car + Car.STEER] = telemetry.steerRad;
  state[car + Car.INPUT] = packInput({ throttle, brake: Number(brake) });
  state[car + Car.SEGMENT] = segment;
  state[car + Car.NITRO] = 0;
  state[car + Car.FLAGS] =
    (nitro ? Car.BOOSTING : 0) | (drs ? Car.DRS_OPEN : 0) | (slipstream ? Car.SLIPSTREAM : 0) | (ghost ? Car.GHOST : 0);
  // States fall on ticks. Half a millisecond of rounding would be 6 cm at top speed.
  return { sequence: telemetry.sequence, tick: Math.round(telemetry.timeMs / TICK_MS) };
}
