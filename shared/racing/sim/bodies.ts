// Values that a step computes once for each car and reads several times. Nothing here outlives the step.
import { cos, sin } from '../../math/trig.ts';
import { createPlace, locatePoint } from '../track/place.ts';
import type { Place, Track } from '../track/track.ts';
import { HEADING, MAX_CARS, SEGMENT, type SimState, STRIDE, X, Y } from './state.ts';

export interface Body {
  readonly slot: number;
  /** Where the car's numbers start in the state. */
  readonly at: number;
  /** Position and heading, in the form of a planck transform. */
  readonly p: { x: number; y: number };
  readonly q: { s: number; c: number };
  readonly place: Place;
}

const BODIES: readonly Body[] = Array.from({ length: MAX_CARS }, (_, slot) => ({
  slot,
  at: slot * STRIDE,
  p: { x: 0, y: 0 },
  q: { s: 0, c: 1 },
  place: createPlace(),
}));

/** The car's body as it stands in `state`, good until the same slot's is next read. */
export function readBody(state: SimState, track: Track, slot: number): Body {
  const body = BODIES[slot];
  const { at, p, q } = body;
  p.x = state[at + X];
  p.y = state[at + Y];
  q.s = sin(state[at + HEADING]);
  q.c = cos(state[at + HEADING]);
  locatePoint(track, p, state[at + SEGMENT] | 0, body.place);
  return body;
}
