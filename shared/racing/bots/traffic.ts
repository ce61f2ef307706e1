// The limits that nearby cars set on a bot: a strip of road to aim within, and a speed that will not ram the one ahead.
import { wrapAround } from '../../math/scalar.ts';
import { CAR } from '../sim/car.ts';
import type { Pose } from '../sim/pose.ts';
import { GHOST, GONE, LAGGING } from '../sim/state.ts';
import { createPlace, locate, segmentsAhead } from '../track/place.ts';
import type { Place, Track } from '../track/track.ts';
import { brakingMps2, type RacingLine } from './racing-line.ts';

/** Cars further ahead than this, in time at the own speed, are not yet a concern. */
const SIGHT_S = 1.6;
/** A pass begins this long before the car ahead would be reached. */
const PULL_OUT_S = 1.1;
/** A much slower car gets a wider berth: a metre more for every 40 m/s. */
const BERTH_S = 0.025;
/** Cars nearer than this along the road are side by side. */
const ALONGSIDE_M = CAR.lengthM + 1;
/** A car ahead is in the way when it is nearer than this across the road. */
const IN_THE_WAY_M = CAR.widthM + 0.2;
/** The car ahead may brake too, so only this share of the brakes is counted on for closing up to it. */
const CLOSING_BRAKE_SHARE = 0.3;
/** A driver who is blocked keeps rolling at this speed, in order to steer round. */
const CREEP_MPS = 4;

const own = createPlace();
const their = createPlace();

export class Traffic {
  /** The offsets from the centre line between which to aim. They cross when there is no room. */
  leftmostM = 0;
  rightmostM = 0;
  speedLimitMps = 0;
  /** Whether there is a car just ahead to attack. */
  chasing = false;

  readonly #track: Track;
  readonly #line: RacingLine;
  readonly #elbowRoomM: number;

  /** `elbowRoomM` is the gap that this driver tries to leave beside another car. */
  constructor(track: Track, line: RacingLine, elbowRoomM: number) {
    this.#track = track;
    this.#line = line;
    this.#elbowRoomM = elbowRoomM;
  }

  /** `delayS` is how long a decision takes to reach the car. */
  look(cars: readonly Pose[], slot: number, delayS: number): void {
    const track = this.#track;
    const me = cars[slot];
    this.leftmostM = Infinity;
    this.rightmostM = -Infinity;
    this.speedLimitMps = Infinity;
    this.chasing = false;
    if (me.flags & GHOST) return;
    locate(track, me.x, me.y, me.segment, own);
    const speedMps = speedAlong(track, me, own);
    const ignored = GONE | GHOST | (me.flags & LAGGING ? 0 : LAGGING);
    for (let otherSlot = 0; otherSlot < cars.length; otherSlot++) {
      const other = cars[otherSlot];
      if (otherSlot === slot || other.flags & ignored) continue;
      const roughGapM = segmentsAhead(track, own.segment, other.segment) * track.segmentM;
      if (roughGapM < -2 * ALONGSIDE_M || roughGapM > 3 * ALONGSIDE_M + speedMps * SIGHT_S) continue;
      locate(track, other.x, other.y, other.segment, their);
      this.#avoid(speedMps, speedAlong(track, other, their), delayS);
    }
  }

  #avoid(speedMps: number, theirSpeedMps: number, delayS: number): void {
    const closingMps = speedMps - theirSpeedMps;
    const gapM = wrapAround(their.distanceM - own.distanceM, this.#track.lengthM);
    if (gapM < -ALONGSIDE_M) return;
    const toLeftM = their.offsetM - own.offsetM;
    const clearM = CAR.widthM + this.#elbowRoomM + Math.max(closingMps, 0) * BERTH_S;
    const freeM = gapM - ALONGSIDE_M - closingMps * delayS;
    this.chasing ||= gapM > 0 && freeM < speedMps / 2;

    if (freeM < Math.max(closingMps * PULL_OUT_S, 0) || gapM < ALONGSIDE_M) {
      const fitsLeft = their.offsetM + clearM < this.#line.leftmostM[their.segment];
      const fitsRight = their.offsetM - clearM > this.#line.rightmostM[their.segment];
      const committed = gapM < CAR.lengthM || Math.abs(toLeftM) > CAR.widthM || fitsLeft === fitsRight;
      if (committed ? toLeftM < 0 : fitsLeft) this.rightmostM = Math.max(this.rightmostM, their.offsetM + clearM);
      else this.leftmostM = Math.min(this.leftmostM, their.offsetM - clearM);
    }
    if (gapM > CAR.lengthM / 2 && Math.abs(toLeftM) < IN_THE_WAY_M) {
      const slowingMps2 = CLOSING_BRAKE_SHARE * brakingMps2(speedMps);
      const marginMps = freeM > 0 ? Math.sqrt(2 * slowingMps2 * freeM) : freeM;
      this.speedLimitMps = Math.min(this.speedLimitMps, Math.max(theirSpeedMps + marginMps, CREEP_MPS));
    }
  }
}

function speedAlong(track: Track, pose: Pose, { segment }: Place): number {
  return pose.vx * track.tangentX[segment] + pose.vy * track.tangentY[segment];
}
