// Nitro, DRS and the slipstream. They are settled once a tick and kept as flags, which the forces then read.
import { length } from '../../math/scalar.ts';
import { segmentsAhead } from '../track/place.ts';
import type { Track } from '../track/track.ts';
import { brakeOf, wantsDrs, wantsNitro } from './input.ts';
import {
  BOOSTING,
  CAR_FIELDS,
  DRS_OPEN,
  FLAGS,
  GHOST,
  GONE,
  HOLD,
  INPUT,
  NITRO,
  SEGMENT,
  type SimState,
  SLIPSTREAM,
  STRIDE,
  STUN,
  VX,
  VY,
  X,
  Y,
} from './state.ts';

/** Whole units of the wire grid a tick, so that rounding loses none: a tank burns for 4.9 s and fills in 34 s. */
const NITRO_BURN = 7 * CAR_FIELDS[NITRO].unit;
const NITRO_REFILL = CAR_FIELDS[NITRO].unit;
/** It takes this much to light, so that a button held on an empty tank does not stutter. */
const NITRO_TO_LIGHT = 0.1;

/** Slower than this, the air hardly matters. */
const MIN_AERO_MPS = 30;
const WAKE_LENGTH_M = 45;
const WAKE_HALF_WIDTH_M = 2.2;

/** Braking shuts both nitro and DRS, so that neither can be left on by mistake. */
export function settleBoosts(state: SimState, track: Track, at: number): void {
  const input = state[at + INPUT] | 0;
  const flags = state[at + FLAGS] | 0;
  const free = brakeOf(input) === 0 && state[at + HOLD] === 0 && state[at + STUN] === 0;
  const fast = length(state[at + VX], state[at + VY]) > MIN_AERO_MPS;
  const tank = state[at + NITRO];
  const boosting = free && wantsNitro(input) && tank >= (flags & BOOSTING ? NITRO_BURN : NITRO_TO_LIGHT);
  state[at + NITRO] = boosting ? tank - NITRO_BURN : Math.min(tank + NITRO_REFILL, 1);
  state[at + FLAGS] =
    (flags & ~(BOOSTING | DRS_OPEN | SLIPSTREAM)) |
    (boosting ? BOOSTING : 0) |
    (free && fast && wantsDrs(input) ? DRS_OPEN : 0) |
    (fast && !(flags & GHOST) && isInWake(state, track, at) ? SLIPSTREAM : 0);
}

function isInWake(state: SimState, track: Track, at: number): boolean {
  const segment = state[at + SEGMENT] | 0;
  for (let leader = 0; leader < state.length; leader += STRIDE) {
    const ahead = segmentsAhead(track, segment, state[leader + SEGMENT] | 0);
    if (ahead <= 0 || ahead * track.segmentM > WAKE_LENGTH_M || state[leader + FLAGS] & (GONE | GHOST)) continue;
    const speedMps = length(state[leader + VX], state[leader + VY]);
    const dx = state[leader + X] - state[at + X];
    const dy = state[leader + Y] - state[at + Y];
    const across = dx * state[leader + VY] - dy * state[leader + VX];
    const along = dx * state[leader + VX] + dy * state[leader + VY];
    if (speedMps > MIN_AERO_MPS && along > 0 && Math.abs(across) < WAKE_HALF_WIDTH_M * speedMps) return true;
  }
  return false;
}
