import { lerp } from '../../shared/math/scalar.ts';

/** The speed at which each gear reaches the red line. */
const GEAR_TOPS_MPS = [24, 36, 49, 63, 78, 94, 111, 134];
/** A lower gear is taken only well under its top, so that a steady speed never hunts between two. */
const DOWNSHIFT_SHARE = 0.88;
const IDLE_REVS = 0.27;
/** Below this speed the clutch slips, and the throttle sets the revs. */
const CLUTCH_MPS = 16;
const FREE_REVS = 0.72;

/** The simulated car has no gears. This gearbox only sets the engine's pitch. */
export class Gearbox {
  /** From 0. */
  gear = 0;

  /** Shifts as needed, and returns the revs as a share of the red line. */
  revsAt(speedMps: number, throttle: number): number {
    while (this.gear < GEAR_TOPS_MPS.length - 1 && speedMps > GEAR_TOPS_MPS[this.gear]) this.gear++;
    while (this.gear > 0 && speedMps < GEAR_TOPS_MPS[this.gear - 1] * DOWNSHIFT_SHARE) this.gear--;
    const slipping = lerp(IDLE_REVS, FREE_REVS, speedMps < CLUTCH_MPS ? throttle : 0);
    return Math.max(speedMps / GEAR_TOPS_MPS[this.gear], slipping);
  }
}
