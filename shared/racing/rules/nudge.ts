import { length } from '../../math/scalar.ts';
import { CAR } from '../sim/car.ts';
import type { Pose } from '../sim/pose.ts';
import type { Overlap } from './footprint.ts';

const RESTITUTION = 0.1;
/** Overlapping cars part at this many times their depth a second, up to a walking pace. */
const PARTING_PER_S = 8;
const MAX_PARTING_MPS = 3;
/** The share of the blow that is also lost as speed, when the cars meet side on. */
const SCRUB = 0.3;

interface Nudge {
  dvx: number;
  dvy: number;
}

/**
 * The change of velocity that a peer gives its own car on touching an opponent's drawn body: its share, by mass, of
 * what would part them. The opponent does the same from its own screen, and may have seen another impact or none.
 */
export function ghostNudge(own: Pose, other: Pose, contact: Overlap, otherMassKg: number = CAR.massKg): Nudge | null {
  const { normalX, normalY, depthM } = contact;
  const closingMps = (other.vx - own.vx) * normalX + (other.vy - own.vy) * normalY;
  const partingMps = Math.max(RESTITUTION * closingMps, Math.min(PARTING_PER_S * depthM, MAX_PARTING_MPS));
  const blowMps = ((closingMps + partingMps) * otherMassKg) / (CAR.massKg + otherMassKg);
  if (blowMps <= 0) return null;

  const speedMps = Math.max(length(own.vx, own.vy), 1);
  const sideOn = Math.abs(own.vx * normalY - own.vy * normalX) / speedMps;
  const lostShare = Math.min((SCRUB * sideOn * blowMps) / speedMps, 1);
  return { dvx: blowMps * normalX - lostShare * own.vx, dvy: blowMps * normalY - lostShare * own.vy };
}
